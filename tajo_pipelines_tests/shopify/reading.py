def read_all(reader, filter_=None, page_size=250):
    page = reader.page(filter_, at_most=page_size)
    nodes = list(page.nodes)
    while page.has_more:
        page = reader.page(filter_, page.end_cursor, at_most=page_size)
        nodes += page.nodes
    return nodes


def use_client_credentials(world):
    world.rules["shops"]["acme"] = {
        "domain": "acme.myshopify.com",
        "client_id_env": "CLIENT_ID",
        "client_secret_env": "CLIENT_SECRET",
    }
    world.variables |= {"CLIENT_ID": world.shop.client_id, "CLIENT_SECRET": world.shop.client_secret}
    world.reload()
