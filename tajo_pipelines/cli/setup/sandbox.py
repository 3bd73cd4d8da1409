import json
import threading
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from tajo_pipelines.cli import serving
from tajo_pipelines.cli.output import say
from tajo_pipelines.words import counted

if TYPE_CHECKING:
    from tajo_pipelines.sandbox import Shop

_MOST_RECORDS = 1_000_000


def command(
    customers: Annotated[int, typer.Option(min=0, max=_MOST_RECORDS, help="Customers in the shop.")] = 200,
    orders: Annotated[int, typer.Option(min=0, max=_MOST_RECORDS, help="Orders in the shop.")] = 150,
    products: Annotated[int, typer.Option(min=0, max=_MOST_RECORDS, help="Products in the shop.")] = 12,
    checkouts: Annotated[int, typer.Option(min=0, max=_MOST_RECORDS, help="Abandoned checkouts.")] = 10,
    contacts: Annotated[
        int,
        typer.Option(
            min=0, max=_MOST_RECORDS, help="Contacts that Brevo already has, from forms and another tool."
        ),
    ] = 0,
    shopify_port: Annotated[int, typer.Option(min=0, max=65_535, help="0 picks a free one.")] = 8801,
    brevo_port: Annotated[int, typer.Option(min=0, max=65_535, help="0 picks a free one.")] = 8802,
) -> None:
    """Serve a stand-in Shopify and Brevo on loopback, and print the settings to reach them."""
    from tajo_pipelines.sandbox import Sandbox

    serving.require_free(serving.LOOPBACK, shopify_port, "--shopify-port")
    serving.require_free(serving.LOOPBACK, brevo_port, "--brevo-port")
    if shopify_port == brevo_port != 0:
        raise typer.BadParameter("The two ports must differ.")
    sandbox = Sandbox()
    sandbox.keep_bodies = False
    shop, account = sandbox.add_shop(), sandbox.add_account()
    shop.seed(customers, orders, products=products, checkouts=checkouts)
    sandbox.seed_account(account, shop, contacts)
    brevo = f"a Brevo account with {counted(contacts, 'contact')}" if contacts else "an empty Brevo account"
    controls: dict[str, Callable[[bytes], str]] = {
        "/sandbox/unsubscribe": partial(_unsubscribe, shop),
        "/sandbox/alert": _show_alert,
    }
    with sandbox.serve(shopify_port, brevo_port, controls) as urls, serving.until_stopped():
        size = f"{counted(customers, 'customer')} and {counted(orders, 'order')}"
        say(f"# A sample shop of {size}, and {brevo}.")
        say("# Ctrl-C stops them. To use them, in another terminal:")
        say(f"export SHOPIFY_ACCESS_TOKEN={shop.access_token}")
        say(f"export BREVO_API_KEY={account.api_key}")
        say(f"export TAJO_ALERT_URL={urls.shopify.replace('http', 'json', 1)}/sandbox/alert")
        say(f"tajo init --shop {shop.domain} --shopify-url {urls.shopify} --brevo-url {urls.brevo}")
        threading.Event().wait()


def _unsubscribe(shop: "Shop", body: bytes) -> str:
    """Do what a customer does with the shop's unsubscribe link."""
    customer = shop.customers_by_email.get(body.decode(errors="replace").strip().lower())
    if customer is None:
        return "No customer has that address. `tajo preview SYNC --csv` lists some.\n"
    shop.update_customer(customer.id, consent="UNSUBSCRIBED")
    return f"{customer.email} has unsubscribed in the shop.\n"


def _show_alert(body: bytes) -> str:
    """Stand in for a chat channel."""
    try:
        alert = json.loads(body)
        say(f"\nAlert: {alert['title']}\n{alert['message']}", "yellow")
    except (ValueError, KeyError, TypeError):
        return "That is not an alert.\n"
    return ""
