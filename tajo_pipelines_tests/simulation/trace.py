"""What happened in a seed, as lines that a person can read."""

import json
import re


class Broken(BaseException):
    """A promise was broken. It is no Exception, so that the product cannot catch it."""


class Trace:
    def __init__(self, clock):
        self._clock = clock
        self._entries = []
        self.depth = 0
        self.excuses = set()

    @property
    def step(self):
        """Rises with every event, which orders those that share an instant."""
        return len(self._entries)

    def note(self, what, by=None):
        """`by` names the run, in a story whose runs overlap."""
        self._entries.append((self._clock.now(), f"{by}: " if by else "    " * self.depth, what))

    def excuse(self, why):
        """The oracle has let something pass that an API makes unavoidable."""
        self.excuses.add(why)

    def __str__(self):
        text = "\n".join(
            f"{at:%d %H:%M:%S} {lead}{what if isinstance(what, str) else _call(what)}"
            for at, lead, what in self._entries
        ).replace("@example.com", "@")
        # A command names its run at random, and a replay must read the same.
        return re.sub(r"-[0-9a-f]{8}-[0-9a-f-]{27}", "", text)


def records_in(call):
    """The customers or orders that a Shopify reply holds."""
    data = call.reply.get("data") if isinstance(call.reply, dict) else None
    if not data or not call.operation.endswith(("Page", "ByIds")):
        return []
    found = next(iter(data.values()))
    return [node for node in (found["nodes"] if isinstance(found, dict) else found) if node]


def contacts_in(call):
    """The contacts that a Brevo reply holds."""
    if call.method != "GET" or not isinstance(call.reply, dict):
        return []
    return [call.reply] if "emailBlacklisted" in call.reply else call.reply.get("contacts", [])


def _call(call):
    fate = f"{call.status}{'' if call.answered else ', unheard'}{'' if call.applied else ', not applied'}"
    if call.service == "shopify":
        names = [node.get("firstName") or node.get("name") or _consent(node) for node in records_in(call)]
        return f"{call.operation} {names or ''} ({fate})"
    shown = [
        f"{c['id']}={c['email']}" + "[no email]" * c["emailBlacklisted"] + "[no sms]" * c["smsBlacklisted"]
        for c in contacts_in(call)
    ]
    body = call.body
    if call.path.startswith("/orders/status"):
        body = [(o["metaInfo"]["order_name"], o["status"], o["identifiers"]) for o in orders_in(call)]
    said = json.dumps(body) if body else " ".join(shown)
    return f"{call.method} {call.path} {call.params.get('ids', '')} {said} ({fate})"


def _consent(node):
    if "defaultEmailAddress" not in node:
        return node["id"]
    email = node["defaultEmailAddress"]
    return email and f"{email['emailAddress']} {email['marketingState']}"


def orders_in(call):
    return call.body.get("orders", [call.body]) if call.path.startswith("/orders/status") else []
