import pytest

from tajo_pipelines.engine.run import Run
from tajo_pipelines.errors import BadInput, Stop
from tajo_pipelines.health import pause
from tajo_pipelines.operations import recover
from tajo_pipelines.operations.erase import erase
from tajo_pipelines.operations.erase_person import find
from tajo_pipelines.sandbox.faults import LostReply, Status
from tajo_pipelines.shopify.ids import short_id
from tajo_pipelines.state import contacts, directory, ledger, staging, syncs
from tajo_pipelines.state.runs import Lane

from ..world import CONTACTS, ORDERS, Crash
from .planting import contacts_of, found, is_mailable

ADA, BRAM = "ada@example.com", "bram@example.com"


def erased(world, typed=ADA, shop=None):
    return erase(find(world.project.syncs.values(), typed, shop), world.is_alive)


def rows(world, module):
    with world.db.read() as tx:
        return tx.execute(module.table.select()).all()


def in_doubt(world):
    with world.db.read() as tx:
        return [(call.action, call.is_sensitive) for call in ledger.in_doubt(tx, CONTACTS)]


def start(world):
    """Ada and Bram are in Brevo, and every buyer's orders are sent."""
    world.configure(ORDERS, buyers="all")
    ada = world.shop.add_customer(ADA)
    world.shop.add_customer(BRAM)
    world.publish()
    world.tick()
    world.tick(ORDERS)
    return ada


def run_everything(world):
    for name in (CONTACTS, ORDERS):
        world.tick(name)
    world.clock.advance(days=2)
    for name in (CONTACTS, ORDERS):
        world.backfill(name)
        assert world.sweep(name).unrepaired == {}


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


def test_an_erased_person_stays_erased_through_orders_a_new_address_a_backfill_and_a_sweep(each_world):
    world = each_world
    ada = start(world)
    world.shop.add_order(ada, at=world.clock.ago(days=20))

    erasure = erased(world, "ADA@example.com")

    assert (erasure.customers, erasure.deleted_contacts, erasure.unfinished) == ([ada], 1, [])
    world.sandbox.log.clear()
    world.shop.add_order(ada)
    world.shop.add_order(None, email=ADA)
    run_everything(world)
    world.shop.update_customer(ada, email="ada.new@example.com")
    world.shop.add_order(ada)
    world.shop.add_customer(ADA)
    run_everything(world)
    assert world.sandbox.writes() == []
    assert (list(contacts_of(world)), world.account.orders) == ([BRAM], {})


def test_the_bulk_route_leaves_an_erased_person_out(world):
    ada, moved = world.shop.add_customer(ADA), world.shop.add_customer()
    world.shop.seed(customers=12, plain=True)
    world.configure(bulk={"min_contacts": 10})
    assert erased(world, short_id(ada)).never_published == [CONTACTS, ORDERS]
    erased(world, moved)
    world.shop.update_customer(moved, email="moved@example.com")
    world.shop.delete_customer(ada)
    world.shop.add_customer(ADA)
    world.publish()
    assert world.tick().imported == len(world.account.contacts) == 12


def test_contacts_left_at_earlier_addresses_and_buyers_made_by_orders_go_too(world):
    ada = start(world)
    world.account.add_contact("second@example.com")
    world.shop.update_customer(ada, email="second@example.com")
    world.tick()
    world.shop.update_customer(ada, email="third@example.com", consent="NOT_SUBSCRIBED")
    world.shop.add_order(ada)
    world.tick(ORDERS)
    assert len(contacts_of(world)) == 4

    assert erased(world, "third@example.com").deleted_contacts == 3

    assert list(contacts_of(world)) == [BRAM]
    world.shop.add_order(None, email=ADA)
    run_everything(world)
    assert list(contacts_of(world)) == [BRAM]


@pytest.mark.parametrize("by", ["address", "id"])
def test_a_customer_who_is_gone_from_shopify_is_erased_and_erasing_again_changes_nothing(world, by):
    ada = start(world)
    world.shop.delete_customer(ada)
    typed = ADA if by == "address" else short_id(ada)
    assert erased(world, typed).customers == [ada]
    assert list(contacts_of(world)) == [BRAM]

    world.sandbox.log.clear()
    assert erased(world, typed).unfinished == []
    world.shop.add_order(None, email=ADA)
    run_everything(world)
    assert (found(world.sweep()), world.sandbox.writes()) == ({}, [])


def test_a_guest_and_another_tools_contact_are_erased_by_address(world):
    start(world)
    world.shop.add_order(None, email="guest@example.com")
    world.tick(ORDERS)
    world.account.add_contact("theirs@example.com")
    assert [erased(world, f"{name}@example.com").deleted_contacts for name in ("guest", "theirs")] == [1, 1]
    assert sorted(contacts_of(world)) == [ADA, BRAM]


def test_a_contact_whose_creation_was_never_confirmed_is_found_after_its_customer_has_moved(world):
    start(world)
    buyer = world.shop.add_customer("buyer@example.com", consent="NOT_SUBSCRIBED")
    world.shop.add_order(buyer)
    world.configure(ORDERS, retry_waits_seconds=[])
    world.sandbox.fail("brevo", LostReply(), method="POST", path="/contacts")
    with pytest.raises(Stop):
        world.tick(ORDERS)
    world.shop.update_customer(buyer, email="moved@example.com")
    assert erased(world, buyer).deleted_contacts == 1
    assert sorted(contacts_of(world)) == [ADA, BRAM]


def test_a_contact_that_only_its_ext_id_ties_to_the_customer_goes_too(world):
    ada = start(world)
    cy = world.shop.add_customer("cy@example.com")
    world.account.add_contact("cy.old@example.com", ext_id=f"shopify-{short_id(cy)}")
    erased(world, cy)
    erased(world, ada)
    assert list(contacts_of(world)) == [BRAM]


def test_whoever_has_the_persons_earlier_address_now_is_not_erased(world):
    ada = start(world)
    world.account.add_contact("second@example.com")
    world.shop.update_customer(ada, email="second@example.com")
    world.tick()
    world.shop.add_customer(ADA, first_name="Successor")
    world.tick()
    erased(world, ada)
    run_everything(world)
    assert sorted(contacts_of(world)) == [ADA, BRAM]
    assert is_mailable(world, ADA)


def test_an_opt_out_at_an_address_that_someone_else_has_now_outlives_its_contact(world):
    ada = start(world)
    world.account.unsubscribe(ADA)
    world.sweep()
    world.shop.update_customer(ada, email="second@example.com")
    world.shop.add_customer(ADA)
    erased(world, ada)
    run_everything(world)
    assert list(contacts_of(world)) == [BRAM]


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
    run = Run.begin(world.sync(ORDERS), "busy", Lane.MANUAL)
    assert "Run busy holds the lease" in erased(world).unfinished[0]
    assert ADA in contacts_of(world)
    run.finish()
    assert erased(world).deleted_contacts == 1


def test_an_erasure_is_not_called_finished_while_an_import_may_still_create_the_contact(world):
    world.shop.add_customer(ADA)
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
    run = Run.begin(world.sync("other"), "busy", Lane.MANUAL)
    assert erased(world).unfinished == []
    run.finish()


def test_an_id_that_nobody_knows_erases_nothing(world):
    start(world)
    with pytest.raises(BadInput, match="Neither Shopify nor Tajo knows"):
        erased(world, "1")
    assert sorted(contacts_of(world)) == [ADA, BRAM]
