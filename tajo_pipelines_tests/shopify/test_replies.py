import pytest

from tajo_pipelines.errors import InDoubt, Retry, Stop
from tajo_pipelines.sandbox.faults import CutOff, GraphQLError, LostReply, NeverConnected, Status
from tajo_pipelines.shopify import search
from tajo_pipelines.shopify.replies import CursorRefused


def page_reply(nodes=(), *, has_more=False, cursor=None, **rest):
    page = {"nodes": list(nodes), "pageInfo": {"hasNextPage": has_more, "endCursor": cursor}}
    return Status(200, {"data": {"customers": page}, **rest})


@pytest.mark.parametrize(
    ("fault", "code"),
    [
        (Status(400), "shopify_refused"),
        (Status(402), "shopify_frozen"),
        (Status(403), "shopify_forbidden"),
        (Status(404), "shopify_no_shop"),
        (Status(423), "shopify_locked"),
        (Status(430), "shopify_refused"),
        (GraphQLError("ACCESS_DENIED"), "shopify_missing_scope"),
        (GraphQLError("SHOP_INACTIVE"), "shopify_refused"),
        (GraphQLError("undefinedField"), "shopify_refused"),
        (GraphQLError("argumentLiteralsIncompatible"), "shopify_refused"),
        (GraphQLError("INVALID_VARIABLE"), "shopify_refused"),
    ],
    ids=str,
)
def test_what_trying_again_cannot_mend_stops_after_one_call(world, reader, fault, code):
    world.sandbox.fail("shopify", fault)
    with pytest.raises(Stop) as stop:
        reader.page(None)
    assert (stop.value.code, len(world.sandbox.log)) == (code, 1)
    assert stop.value.fix


@pytest.mark.parametrize(
    "fault",
    [
        NeverConnected(),
        LostReply(),
        CutOff(),
        Status(500),
        Status(200, "<html>Maintenance</html>"),
        Status(200),
        Status(200, {"data": None}),
        Status(200, {"errors": "Internal error"}),
        GraphQLError("INTERNAL_SERVER_ERROR"),
    ],
    ids=str,
)
def test_a_blip_is_ridden_out_and_an_outage_is_retryable(world, reader, fault):
    world.shop.add_customer()
    world.sandbox.fail("shopify", fault, times=None)
    with pytest.raises(Retry) as failure:
        reader.page(None)
    assert not isinstance(failure.value, InDoubt)
    world.sandbox.heal()
    world.sandbox.fail("shopify", fault, times=2)
    assert len(reader.page(None).nodes) == 1


def test_a_server_error_quotes_the_request_id(world, reader):
    world.sandbox.fail("shopify", Status(502, headers={"X-Request-Id": "abc-def"}), times=None)
    with pytest.raises(Retry, match="abc-def"):
        reader.page(None)


def test_a_page_with_both_data_and_an_error_is_not_used_and_the_error_names_nobody(world, reader):
    errors = [{"message": "Failed on ada@example.com, +33 6 12 34 56 78, with shpat_0a1b"}]
    world.sandbox.fail("shopify", page_reply([{"id": "1"}], errors=errors), times=None)
    with pytest.raises(Retry) as failure:
        reader.page(None)
    assert failure.value.cause == "Shopify failed."


@pytest.mark.parametrize("level", ["customer_data", "protected_data"])
def test_withheld_customer_data_is_not_taken_for_a_customer_without_email(world, reader, level):
    world.shop.add_customer()
    setattr(world.shop, level, False)
    with pytest.raises(Stop, match="Access requests"):
        reader.page(None)


@pytest.mark.parametrize("filter_", ["shoe_size:9", "updated_at:>=2026-06-15T14:00:00Z"])
def test_a_filter_that_shopify_ignores_in_part_fails_the_page_and_the_count(world, reader, filter_):
    world.shop.add_customer()
    for read in (reader.page, reader.count):
        with pytest.raises(Stop, match="ignored part of the search filter"):
            read(filter_)


def test_the_time_of_day_in_a_filter_counts(world, reader):
    world.shop.add_customer(at=world.clock.ago(hours=6))
    late = world.shop.add_customer()
    filter_ = search.updated_between(world.clock.ago(hours=1), None)
    assert [node["id"] for node in reader.page(filter_).nodes] == [late]
    assert reader.count(filter_).count == 1


@pytest.mark.parametrize(
    "address",
    [
        "o'hara+shop@example.com",
        '"a b"@example.com',
        "back\\slash@example.com",
        "(a):*-@example.com",
        'x" OR email:"bystander@example.com',
        "zoë@bücher.example",
    ],
)
def test_an_address_with_odd_characters_finds_its_customer_and_no_other(world, reader, address):
    world.shop.add_customer("bystander@example.com")
    wanted = world.shop.add_customer(address)
    assert [node["id"] for node in reader.page(search.equals("email", address)).nodes] == [wanted]


@pytest.mark.parametrize(
    "fault",
    [page_reply(has_more=True), page_reply(has_more=True, cursor="same"), Status(200, {"data": {}})],
    ids=["no cursor", "the same cursor", "no connection"],
)
def test_a_page_that_leads_nowhere_is_an_error_not_the_end(world, reader, fault):
    world.sandbox.fail("shopify", fault)
    with pytest.raises(Retry):
        reader.page(None, "same")


def test_a_refused_page_cursor_is_told_apart(world, reader):
    with pytest.raises(CursorRefused):
        reader.page(None, "not-a-cursor")


def test_a_read_by_id_leaves_out_the_deleted_but_never_the_unanswered(world, reader):
    kept, deleted = world.shop.add_customer(), world.shop.add_customer()
    world.shop.delete_customer(deleted)
    assert [node["id"] for node in reader.by_ids([deleted, kept]).nodes] == [kept]
    world.sandbox.fail("shopify", Status(200, {"data": {"nodes": []}}))
    with pytest.raises(Retry, match="every id"):
        reader.by_ids([kept])


def test_a_read_is_timed_by_shopifys_clock(world, reader):
    fault = Status(200, page_reply().body, {"Date": "Mon, 15 Jun 2026 11:00:00 GMT"})
    world.sandbox.fail("shopify", fault)
    assert reader.page(None).read_at == world.clock.ago(hours=1)


def test_a_retired_version_and_a_deprecated_field_are_noticed(world, connection):
    world.shop.api_version = "2027-04"
    connection.reader.page(None)
    assert (connection.shopify.answering_version, connection.shopify.uses_deprecated) == ("2027-04", False)
    world.sandbox.fail("shopify", Status(200, page_reply().body, {"X-Shopify-API-Deprecated-Reason": "x"}))
    connection.reader.page(None)
    assert connection.shopify.uses_deprecated
