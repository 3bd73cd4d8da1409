from pathlib import Path

CHECKOUT = Path(__file__).parents[2]

CLEAN = """\
shops:
  acme:
    domain: acme.myshopify.com
    access_token_env: SHOPIFY_ACCESS_TOKEN
brevo_accounts:
  main:
    api_key_env: BREVO_API_KEY
syncs:
  acme_contacts:
    kind: contacts
    shop: acme
    brevo_account: main
    start_date: 2026-01-01
    list_id: 7
    attributes: {FIRSTNAME: first_name, SMS: phone}
  acme_orders: {kind: orders, shop: acme, brevo_account: main, start_date: 2026-01-01}
"""


def edited(old, new, text=CLEAN):
    assert old in text
    return text.replace(old, new, 1)


def with_setting(line):
    """On line 15, in the contacts sync."""
    return edited("    list_id: 7\n", f"    list_id: 7\n    {line}\n")


def save(path, content):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
