import json
import subprocess
import tomllib

import pytest
import yaml

from tajo_pipelines.operations.init.packaging import WORKFLOW_FILE, git_source, pyproject

GIT = {"vcs": "git", "commit_id": "abc123", "requested_revision": "main"}


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("https://git.example/us/tajo.git", "git+https://git.example/us/tajo.git@abc123"),
        (
            "https://me:s3cret@git.example:8443/tajo.git?token=s3cret",
            "git+https://git.example:8443/tajo.git@abc123",
        ),
        ("https://s3cret@git.example/tajo.git", "git+https://git.example/tajo.git@abc123"),
        ("https://${TOKEN}@git.example/tajo.git", "git+https://git.example/tajo.git@abc123"),
        ("ssh://git@git.example/tajo.git", "git+ssh://git@git.example/tajo.git@abc123"),
        ("file:///home/me/tajo", None),
    ],
)
def test_tajo_is_pinned_to_the_commit_that_it_came_from_without_credentials(url, expected):
    source = git_source(json.dumps({"url": url, "vcs_info": GIT}))
    [dependency] = tomllib.loads(pyproject(source))["project"]["dependencies"]
    assert source == expected
    assert dependency.endswith(expected or "@COMMIT")


@pytest.mark.parametrize("direct_url", [None, '{"url": "file:///home/me/tajo.whl", "archive_info": {}}'])
def test_a_wheel_has_no_git_source(direct_url):
    assert git_source(direct_url) is None


def test_the_version_is_printed(live):
    assert live.tajo("--version").out == "tajo 0.2.0\n"


@pytest.mark.slow
@pytest.mark.long
def test_the_workflows_own_commands_pass_in_a_fresh_project(live):
    urls = (live.rules["shops"]["acme"]["base_url"], live.rules["brevo_accounts"]["main"]["base_url"])
    live.shop.add_customer()
    made = live.tajo(
        "init", "fresh", "--shop", live.shop.domain, "--shopify-url", urls[0], "--brevo-url", urls[1]
    )
    folder = live.folder / "fresh"
    jobs = yaml.safe_load((folder / WORKFLOW_FILE).read_text())["jobs"]
    commands = [
        step["run"] for job in jobs.values() for step in job["steps"] if "tajo " in step.get("run", "")
    ]

    def run(command):
        return subprocess.run(
            command, shell=True, cwd=folder, env=live.environ, capture_output=True, text=True
        )

    digests = [each["digest"] for each in json.loads(run("tajo preview --all --json").stdout)]
    (folder / "tajo.digests").write_text("\n".join(digests))

    assert "put Tajo's git address" in made.out
    assert {"SHOPIFY_ACCESS_TOKEN", "BREVO_API_KEY"} < jobs["publish"]["env"].keys()
    assert [run(command).returncode for command in commands] == [0, 0, 0]
    assert run("tajo status").stdout.count("published") == 4
