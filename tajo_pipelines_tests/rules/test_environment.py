import pytest

from tajo_pipelines.errors import BadInput
from tajo_pipelines.rules.environment import Environment

from .samples import save

KEY = "xkeysib-1-${HOME}"
URL = "postgresql+psycopg2://tajo:pw@127.0.0.1/tajo"


@pytest.fixture
def load(tmp_path):
    def load(dotenv):
        save(tmp_path / ".env", dotenv)
        return Environment.load(tmp_path / "tajo.yaml")

    return load


@pytest.mark.parametrize(
    "dotenv",
    [
        f"BREVO_API_KEY={KEY}",
        f"\ufeffBREVO_API_KEY={KEY}\r\nOTHER=1\r\n",
        f"# Café\n\nexport BREVO_API_KEY = {KEY}  # main\n",
        f'BREVO_API_KEY="{KEY} "\n',
        f"PASSED_THROUGH\nBREVO_API_KEY='{KEY}'\n",
    ],
)
def test_a_dotenv_as_people_save_it_gives_the_same_secret(load, dotenv):
    assert load(dotenv).secret("BREVO_API_KEY", "here") == KEY


@pytest.mark.parametrize(
    ("dotenv", "message"),
    [
        ("A=1\n\n\nTAJO_DATABASE_URL: postgres://u:hidden@h/d\n", ".env:4: not a variable. Write NAME=value"),
        ("A=1\nTAJO_DATABASE_URL:postgres://u:hidden@h/d\n", ".env:2: not a variable"),
        ('BREVO_API_KEY="hidden\nB=1\n', ".env:1: not a variable"),
        ("BREVO_API_KEY=hidden".encode("utf-16"), "Save it as UTF-8"),
        ("#" * 300_000, "over 256 KB"),
        ("BREVO_API_KEY=\u201chidden\u201d", "a curly quote"),
        ("BREVO_API_KEY=\n", "tajo.yaml: here: the variable BREVO_API_KEY is not set. Export it, or add"),
    ],
    ids=["colon", "colon, no space", "open quote", "UTF-16", "oversized", "curly quotes", "blank"],
)
def test_a_dotenv_that_cannot_be_read_is_refused_without_quoting_it(load, dotenv, message):
    with pytest.raises(BadInput) as caught:
        load(dotenv).secret("BREVO_API_KEY", "here")

    assert message in str(caught.value)
    assert "hidden" not in str(caught.value)


@pytest.mark.parametrize(("exported", "used"), [("exported", "exported"), ("", "saved")])
def test_an_exported_variable_wins_unless_it_is_blank(load, monkeypatch, exported, used):
    monkeypatch.setenv("BREVO_API_KEY", exported)

    assert load("BREVO_API_KEY=saved").secret("BREVO_API_KEY", "here") == used


def test_a_virtual_environment_called_dotenv_is_no_mistake(tmp_path):
    (tmp_path / ".env").mkdir()

    assert "BREVO_API_KEY" not in Environment.load(tmp_path / "tajo.yaml").variables


def test_a_tilde_without_its_slash_is_explained(load):
    with pytest.raises(BadInput, match="~tajo-state names no user's home"):
        _ = load("TAJO_HOME=~tajo-state").home


@pytest.mark.parametrize("scheme", ["postgres", "postgresql", "POSTGRES", "postgresql+psycopg"])
def test_every_spelling_of_a_postgresql_url_names_one_database(load, scheme):
    environment = load(f"TAJO_DATABASE_URL={scheme}://tajo:pw@127.0.0.1/tajo")

    assert environment.state_url == environment.dagster_database_url == URL


def test_state_can_live_apart_from_dagster(load):
    environment = load(f"TAJO_STATE_DATABASE_URL={URL}")

    assert (environment.state_url, environment.dagster_database_url) == (URL, None)


def test_another_kind_of_database_exits_2(live):
    live.variables["TAJO_DATABASE_URL"] = "mysql://tajo:hidden@127.0.0.1/tajo"

    ending = live.tajo("doctor")

    assert ending.code == 2
    assert "TAJO_DATABASE_URL is not a PostgreSQL URL" in ending.err
    assert "hidden" not in ending.text
