"""Brevo as a custom dlt destination. It upserts subscribers blind, and reads nothing back."""

import os
import threading
import time

import dlt
from dlt.sources.helpers.requests import Client


class Pace:
    """dlt has no rate limiter for a destination, so this one is told the limit and keeps just under it."""

    def __init__(self, limit):
        self._gap = 1 / (0.98 * limit) if limit else 0
        self._next_at = 0
        self._lock = threading.Lock()

    def wait_turn(self):
        with self._lock:
            now = time.monotonic()
            turn = max(self._next_at, now)
            self._next_at = turn + self._gap
        if turn > now:
            time.sleep(turn - now)


def brevo_destination(options, batch_size):
    client = Client(request_max_attempts=10, session_attrs={"trust_env": False})
    pace, lists = Pace(options.limit), {"listIds": [options.list_id]}

    def post(path, body):
        pace.wait_turn()
        client.session.post(
            options.brevo_url + path, json=body, headers={"api-key": os.environ["BREVO_API_KEY"]}
        )

    def write_contacts(customers):
        contacts = [_contact(customer) for customer in customers if _consents(customer)]
        if options.bulk:
            post("/contacts/import", {"jsonBody": contacts, "disableNotification": True, **lists})
            return
        for contact in contacts:
            post("/contacts", {**contact, "updateEnabled": True, **lists})

    def write_orders(nodes):
        orders = [_order(node) for node in nodes if not node["test"] and _consents(node["customer"])]
        if options.bulk:
            post("/orders/status/batch", {"orders": orders, "historical": True})
            return
        for order in orders:
            post("/orders/status", order)

    @dlt.destination(batch_size=batch_size, loader_parallelism_strategy="parallel")
    def brevo(items, table):
        (write_contacts if options.kind == "contacts" else write_orders)(items)

    return brevo


def _consents(customer):
    return customer["defaultEmailAddress"]["marketingState"] == "SUBSCRIBED"


def _contact(customer):
    attributes = {"FIRSTNAME": customer["firstName"], "LASTNAME": customer["lastName"]}
    return {"email": customer["defaultEmailAddress"]["emailAddress"], "attributes": attributes}


def _order(order):
    address = order["billingAddress"]
    return {
        "id": _number(order),
        "createdAt": order["createdAt"].isoformat(),
        "updatedAt": order["updatedAt"].isoformat(),
        "status": "cancelled" if order.get("cancelledAt") else order["displayFinancialStatus"].lower(),
        "amount": _amount(order["currentTotalPriceSet"]),
        "identifiers": {"email_id": order["customer"]["defaultEmailAddress"]["emailAddress"]},
        "products": [
            {
                "productId": _number(line["product"]),
                "variantId": _number(line["variant"]),
                "quantity": line["currentQuantity"],
                "price": _amount(line["discountedUnitPriceAfterAllDiscountsSet"]),
            }
            for line in order["lineItems"]["nodes"]
        ],
        "coupons": order["discountCodes"],
        "billing": {
            "paymentMethod": ", ".join(order["paymentGatewayNames"]),
            "address": address["address1"],
            "city": address["city"],
            "postCode": address["zip"],
            "countryCode": address["countryCodeV2"],
        },
        "metaInfo": {"order_name": order["name"], "currency": order["currencyCode"]},
    }


def _number(node):
    return node["id"].rpartition("/")[2]


def _amount(money):
    return float(money["shopMoney"]["amount"])
