def test_a_broken_record_fails_every_query_that_asks_for_more_than_its_id_and_time(shop, ask):
    sound, broken = shop.add_order(), shop.add_order()
    shop.broken_ids.add(broken)

    failed = ask("{ orders(first: 5) { nodes { id name } } }")
    assert "data" not in failed
    assert failed["errors"][0]["extensions"]["code"] == "INTERNAL_SERVER_ERROR"
    listed = ask("{ orders(first: 5) { nodes { id updatedAt } } }")["data"]["orders"]["nodes"]
    assert {node["id"] for node in listed} == {sound, broken}
    assert ask("query($id: ID!) { order(id: $id) { name } }", id=sound)["data"] == {
        "order": {"name": "#1001"}
    }
