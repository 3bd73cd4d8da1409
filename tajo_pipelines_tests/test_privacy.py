"""Nothing that we keep holds personal data or a secret, except staging after a failed run."""

import gzip
import re
import sqlite3
import zlib
from contextlib import closing, suppress
from datetime import timedelta
from urllib.parse import quote

import pytest

from tajo_pipelines.sandbox.faults import Status

from .live import LiveWorld
from .world import CONTACTS, ORDERS

# Too odd to turn up by chance in a hash or in Dagster's own text.
PEOPLE = {
    "Quillonette": {"phone": "+33612340001", "sms_consent": "SUBSCRIBED"},
    "Zybrandt": {"phone": "+33612340002", "sms_consent": "SUBSCRIBED"},
    "Vexworth": {"consent": "UNSUBSCRIBED"},
    "Ødegårdh": {},
    "Refusington": {},
}
LAST_NAME, STREET, DOMAIN = "Marrowgate", "Juniperhollow", "hushwhistle.example.com"
STATE_FILE = "state.db"


def stock(live):
    """Add the people and their orders, and return everything of theirs and ours that must not be kept."""
    live.rules["syncs"][CONTACTS]["attributes"]["STREET"] = "address1"
    live.account.attributes["STREET"] = "text"
    live.shop.access_token = live.variables["SHOPIFY_ACCESS_TOKEN"] = "shpat_not-a-real-token"
    live.account.api_key = live.variables["BREVO_API_KEY"] = "xkeysib-not-a-real-key"
    live.reload()
    at, address = live.clock.now() - timedelta(days=2), {"address1": f"1 {STREET}", "countryCodeV2": "FR"}
    for n, (name, fields) in enumerate(PEOPLE.items()):
        customer = live.shop.add_customer(
            f"person{n}@{DOMAIN}", first_name=name, last_name=LAST_NAME, address=address, at=at, **fields
        )
        live.shop.add_order(customer, at=at)
    # Brevo's errors may echo what it was sent.
    refusal = {"code": "invalid_parameter", "message": f"Bad contact person4@{DOMAIN} +33612340001"}
    live.sandbox.fail(
        "brevo", Status(400, refusal), times=None, method="POST", when=lambda c: "Refusington" in str(c.body)
    )
    numbers = [fields["phone"].lstrip("+") for fields in PEOPLE.values() if "phone" in fields]
    return [*PEOPLE, LAST_NAME, STREET, DOMAIN, *numbers], [live.shop.access_token, live.account.api_key]


def spellings(text):
    escaped = text.encode("ascii", "backslashreplace").decode().replace("\\x", "\\u00")
    return {
        form.encode().lower()
        for form in (text, escaped, escaped.replace("\\", "\\\\"), quote(text), text.encode().hex())
    }


def unpacked(content):
    """Dagster compresses its snapshots, and PostgreSQL dumps binary values as hex."""
    blobs = [bytes.fromhex(run.decode()) for run in re.findall(rb"\\x((?:[0-9a-f]{2})+)", content)]
    for blob in (content, *blobs):
        yield blob
        for start in re.finditer(rb"\x78[\x01\x9c\xda]|\x1f\x8b\x08", blob):
            with suppress(zlib.error):
                yield zlib.decompressobj(wbits=47).decompress(memoryview(blob)[start.start() :])


def leaks(places, needles):
    """For each place that holds any, the needles that it holds."""
    haystacks = {place: b"\0".join(unpacked(content)).lower() for place, content in places.items()}
    found = {
        place: {needle for needle in needles if any(form in haystack for form in spellings(needle))}
        for place, haystack in haystacks.items()
    }
    return {place: held for place, held in found.items() if held}


@pytest.fixture
def live(tmp_path, database_url):
    with LiveWorld.serving(tmp_path, database_url) as world:
        yield world


@pytest.fixture
def kept(live, database_url, request):
    """The bytes of every file under TAJO_HOME, and of each table in the PostgreSQL dump."""

    def read():
        home = live.folder / ".tajo"
        places = {
            str(path.relative_to(home)): path.read_bytes() for path in home.rglob("*") if path.is_file()
        }
        if database_url:
            dump = request.getfixturevalue("postgres").dump(database_url)
            places |= {part.split()[0].decode(): part for part in dump.split(b"\nCOPY public.")}
        return places

    return read


def sqlite_tables(path):
    with closing(sqlite3.connect(path)) as db:
        names = [name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        return {name: repr(db.execute(f'SELECT * FROM "{name}"').fetchall()).encode() for name in names}


def succeed(live, *arguments):
    ending = live.tajo(*arguments)
    assert ending.code == 0, ending.text
    return ending


def test_only_staging_holds_personal_data_after_a_failed_run_and_nothing_after_a_good_one(live, kept):
    personal, secrets = stock(live)
    needles = personal + secrets
    succeed(live, "preview", "--all")
    succeed(live, "publish", "--all")
    assert leaks(kept(), needles) == {}

    denial = {"code": "unauthorized", "message": f"Key not found: {live.account.api_key}"}
    live.sandbox.fail("brevo", Status(401, denial), method="POST")
    failed = live.tajo("tick", CONTACTS)
    assert failed.code == 1
    places = kept() | {"output": failed.text.encode()}
    for name in [name for name in places if name.startswith(STATE_FILE)]:
        del places[name]
        places |= sqlite_tables(live.folder / ".tajo" / STATE_FILE)
    assert leaks(places, needles) == {"tajo_staging": set(personal)}

    for command in (("tick", CONTACTS), ("backfill", ORDERS), ("reconcile", CONTACTS, "--repair")):
        output = succeed(live, *command).text
        places = kept()
        assert leaks(places | {"output": output.encode()}, needles) == {}, command
    assert len(live.account.contacts) >= 3
    assert len(live.account.orders) >= 3
    assert any(b"ASSET_MATERIALIZATION" in content for content in places.values()), "Dagster was not searched"


@pytest.mark.parametrize(
    "content",
    [
        "to ØDEGåRDH".encode(),
        rb'{"name": "\u00d8deg\u00e5rdh"}',
        b"GET /%C3%98deg%C3%A5rdh",
        b"\0page" + zlib.compress("Ødegårdh".encode() * 9) + b"\0\0",
        gzip.compress("Ødegårdh".encode() * 9),
        b"1\t\\\\x" + zlib.compress("Ødegårdh".encode() * 9).hex().encode() + b"\n",
    ],
    ids=["plain", "JSON", "URL", "zlib", "gzip", "bytea"],
)
def test_the_search_finds_a_name_however_it_is_stored(content):
    assert leaks({"file": content, "clean": b"nothing"}, ["Ødegårdh", "Vexworth"]) == {"file": {"Ødegårdh"}}
