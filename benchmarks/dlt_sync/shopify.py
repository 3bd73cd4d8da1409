"""Shopify as dlt's REST source. It asks only for the fields that the destination sends."""

import os

from dlt.sources.helpers.requests import Client
from dlt.sources.rest_api import rest_api_source

_EMAIL = "defaultEmailAddress { emailAddress marketingState }"
_MONEY = "{ shopMoney { amount } }"
_ORDER = f"""
  name createdAt cancelledAt test currencyCode displayFinancialStatus discountCodes paymentGatewayNames
  currentTotalPriceSet {_MONEY} customer {{ {_EMAIL} }} billingAddress {{ address1 city zip countryCodeV2 }}
  lineItems(first: 50) {{
    nodes {{
      currentQuantity discountedUnitPriceAfterAllDiscountsSet {_MONEY} product {{ id }} variant {{ id }}
    }}
  }}"""
_SOURCES = {"contacts": ("customers", f"firstName lastName {_EMAIL}"), "orders": ("orders", _ORDER)}


def _is_throttled(response, _error):
    return response is not None and b'"THROTTLED"' in response.content


def shopify_source(kind, url):
    root, fields = _SOURCES[kind]
    query = f"""query Page($after: String, $filter: String) {{
      page: {root}(first: 250, after: $after, query: $filter, sortKey: UPDATED_AT) {{
        nodes {{ id updatedAt {fields} }} pageInfo {{ hasNextPage endCursor }}
      }}
    }}"""
    retrying = Client(
        retry_condition=_is_throttled,
        request_max_attempts=100,
        request_max_retry_delay=1,
        session_attrs={"trust_env": False},
    )
    endpoint = {
        "path": "admin/api/2026-10/graphql.json",
        "method": "POST",
        "json": {
            # Single braces mark dlt's placeholders.
            "query": query.replace("{", "{{").replace("}", "}}"),
            "variables": {"filter": "updated_at:>='{incremental.start_value}'"},
        },
        "data_selector": "data.page.nodes",
        "incremental": {"cursor_path": "updatedAt", "initial_value": "2006-01-01T00:00:00Z"},
        "paginator": {
            "type": "cursor",
            "cursor_path": "data.page.pageInfo.endCursor",
            "cursor_body_path": "variables.after",
            "has_more_path": "data.page.pageInfo.hasNextPage",
        },
    }
    headers = {"X-Shopify-Access-Token": os.environ["SHOPIFY_ACCESS_TOKEN"]}
    return rest_api_source(
        {
            "client": {"base_url": url, "headers": headers, "session": retrying.session},
            "resources": [{"name": kind, "primary_key": "id", "endpoint": endpoint}],
        },
        max_table_nesting=0,
    )
