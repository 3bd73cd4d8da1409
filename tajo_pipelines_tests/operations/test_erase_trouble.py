import pytest

from tajo_pipelines.errors import BadInput, Stop
from tajo_pipelines.health import pause
from tajo_pipelines.operations import recover
from tajo_pipelines.sandbox.faults import LostReply, Status
from tajo_pipelines.shopify.ids import short_id
from tajo_pipelines.state.delivery import ledger
from tajo_pipelines.state.people import contacts, directory
from tajo_pipelines.state.sync import staging, syncs

from ..world import CONTACTS, ORDERS, Crash
from .erasing import ADA, BRAM, erased, start
from .planting import contacts_of, is_mailable


def rows(world, module):
    with world.db.read() as tx:
        return tx.execute(module.table.select()).all()


def in_doubt(world):
    with world.db.read() as tx:
        return [(call.action, call.is_sensitive) for call in ledger.in_doubt(tx, CONTACTS)]


def second_shop(world, *, same_ids=False):
    shop = world.sandbox.add_shop("other.myshopify.com", "other-token", throttled=False)
    account = world.sandbox.add_account("other-key", plan=None)
    number, shop.number = shop.number, world.shop.number if same_ids else shop.number
    customer = shop.add_customer("other@example.com")
    shop.number = number
    world.variables |= {"OTHER_TOKEN": "other-token", "OTHER_KEY": "other-key"}
    world.rules["shops"]["other"] = {"domain": shop.domain, "access_token_env": "OTHER_TOKEN"}
    world.rules["brevo_accounts"]["other"] = {"api_key_env": "OTHER_KEY", "requests_in_flight": 1}
    world.rules["syncs"]["other"] = world.rules["syncs"][CONTACTS] | {
        "shop": "other",
        "brevo_account": "other",
    }
    world.reload()
    world.publish("other")
    world.tick("other")
    return shop, account, customer


def test_staging_contact_state_and_the_directory_lose_the_person(world):
    ada = start(world)
    world.sweep(repair=False)
    world.shop.update_customer(ada, first_name="Staged")
    world.sandbox.fail("brevo", Status(401), method="PUT")
    with pytest.raises(Stop):
        world.tick()

    def on_disk():
        return b"".join(path.read_bytes() for path in (world.folder / ".tajo").iterdir())

    assert ADA.encode() in on_disk()
    erased(world)
    assert ADA.encode() not in on_disk()
    assert [len(rows(world, module)) for module in (staging, contacts, directory)] == [0, 1, 1]


def test_erasing_works_on_paused_and_edited_syncs_and_leaves_them_so(world):
    start(world)
    pause.by_hand(world.sync(), "Someone")
    world.configure(ORDERS, require_double_opt_in=True)
    before = rows(world, syncs)
    assert erased(world).unfinished == []
    assert (list(contacts_of(world)), rows(world, syncs)) == ([BRAM], before)


def test_failed_erasures_keep_the_person_out_pause_nothing_and_are_finished_by_the_next(world):
    ada = start(world)
    world.sandbox.fail("brevo", Status(403), method="DELETE", times=5)
    for _ in range(5):
        assert "HTTP 403" in erased(world).unfinished[0]
    assert in_doubt(world) == []

    world.shop.update_customer(ada, first_name="Changed")
    world.tick()
    assert not is_mailable(world, ADA)
    assert erased(world).unfinished == []
    assert list(contacts_of(world)) == [BRAM]


def test_a_delete_whose_reply_is_lost_is_a_sensitive_write_in_doubt_until_it_is_run_again(world):
    start(world)
    world.configure(retry_waits_seconds=[])
    world.sandbox.fail("brevo", LostReply(), method="DELETE")
    assert erased(world).unfinished
    assert in_doubt(world) == [("erase", True)]
    assert (erased(world).unfinished, in_doubt(world)) == ([], [])
    assert len(world.sandbox.calls(method="DELETE")) == 1


def test_an_erasure_that_freezes_during_its_delete_waits_for_a_person(world):
    start(world)

    def outlast_the_lease(call):
        if call.method == "DELETE":
            world.clock.advance(hours=1)
            recover.examine(world.sync(), world.is_alive)
            world.clock.advance(minutes=1)
            raise Crash

    world.sandbox.on_call = outlast_the_lease
    with pytest.raises(Crash):
        erased(world)
    assert f"tajo recover {CONTACTS}" in erased(world).unfinished[0]
    recover.decide(world.sync(), world.is_alive, "resume", actor="Someone", why="Erase again.")
    assert (erased(world).unfinished, in_doubt(world)) == ([], [])


def test_nothing_is_deleted_while_a_run_holds_a_lease(world):
    start(world)
    run = world.hold(ORDERS, "busy")
    assert "Run busy holds the lease" in erased(world).unfinished[0]
    assert ADA in contacts_of(world)
    run.finish()
    assert erased(world).deleted_contacts == 1


def test_an_erasure_is_not_called_finished_while_an_import_may_still_create_the_contact(world):
    world.shop.add_customer(ADA, at=world.clock.ago(days=1))
    world.shop.seed(customers=11, plain=True)
    world.configure(bulk={"min_contacts": 10})
    world.account.import_rows_per_second = 12 / 1_200
    world.publish()
    world.tick()
    assert "import" in erased(world).unfinished[0]
    world.tick()
    assert not is_mailable(world, ADA)
    assert erased(world).deleted_contacts == 1
    assert len(world.account.contacts) == 11


def test_an_id_that_names_two_people_is_refused_until_the_shop_is_given(world):
    ada = start(world)
    shop, account, twin = second_shop(world, same_ids=True)
    assert twin == ada
    with pytest.raises(BadInput, match="each of acme, other"):
        erased(world, short_id(ada))
    erased(world, short_id(ada), shop="acme")
    shop.update_customer(twin, first_name="Spared")
    world.tick("other")
    assert list(contacts_of(world)) == [BRAM]
    assert account.contact("other@example.com").attributes["FIRSTNAME"] == "Spared"


def test_a_person_is_erased_in_every_shop_and_one_shops_trouble_holds_up_no_other(world):
    ada = start(world)
    shop, account, _ = second_shop(world)
    shop.add_customer(ADA)
    world.tick("other")
    shop.app_installed = False

    with pytest.raises(Stop, match="Nothing was erased, because other could not be asked"):
        erased(world, ada)
    (problem,) = erased(world, ada, shop="acme").unfinished
    assert problem.startswith("other: ")
    assert list(contacts_of(world)) == [BRAM]

    shop.app_installed = True
    assert erased(world, ada).unfinished == []
    assert account.contact(ADA) is None


def test_a_run_in_a_shop_that_never_knew_the_person_is_not_in_the_way(world):
    start(world)
    second_shop(world)
    run = world.hold("other", "busy")
    assert erased(world).unfinished == []
    run.finish()


def test_an_id_that_nobody_knows_erases_nothing(world):
    start(world)
    with pytest.raises(BadInput, match="Neither Shopify nor Tajo knows"):
        erased(world, "1")
    assert sorted(contacts_of(world)) == [ADA, BRAM]
