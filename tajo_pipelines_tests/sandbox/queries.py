"""Requests that several test modules send."""

GRAPHQL_PATH = "/admin/api/2026-10/graphql.json"

CUSTOMER_FIELDS = """
fragment Person on Customer {
  id createdAt updatedAt firstName lastName locale tags numberOfOrders
  amountSpent { amount currencyCode }
  defaultEmailAddress { emailAddress validFormat marketingState marketingOptInLevel marketingUpdatedAt }
  defaultPhoneNumber { phoneNumber smsMarketingConsent { state optInLevel updatedAt } }
  defaultAddress { address1 address2 city provinceCode zip countryCodeV2 company }
}"""
CUSTOMERS = (
    """
query Customers(
  $first: Int = 250, $after: String, $filter: String,
  $sort: CustomerSortKeys = UPDATED_AT, $reverse: Boolean = false
) {
  page: customers(first: $first, after: $after, query: $filter, sortKey: $sort, reverse: $reverse) {
    nodes { ...Person }
    pageInfo { hasNextPage endCursor }
  }
}"""
    + CUSTOMER_FIELDS
)
ORDERS = """
query Orders($first: Int = 250, $lines: Int = 50, $after: String, $filter: String) {
  page: orders(first: $first, after: $after, query: $filter, sortKey: UPDATED_AT) {
    nodes {
      id name createdAt updatedAt processedAt cancelledAt test email phone taxesIncluded
      currencyCode presentmentCurrencyCode discountCodes paymentGatewayNames
      displayFinancialStatus displayFulfillmentStatus
      customer { id defaultEmailAddress { emailAddress } }
      totalPriceSet { shopMoney { amount currencyCode } }
      currentTotalPriceSet { shopMoney { amount } }
      totalRefundedSet { shopMoney { amount } }
      billingAddress { address1 city zip countryCodeV2 phone }
      lineItems(first: $lines) {
        nodes {
          id title sku quantity currentQuantity product { id } variant { id }
          originalUnitPriceSet { shopMoney { amount } }
          discountedUnitPriceAfterAllDiscountsSet { shopMoney { amount } }
        }
        pageInfo { hasNextPage endCursor }
      }
    }
    pageInfo { hasNextPage endCursor }
  }
}"""
COUNTS = """
query Counts($filter: String) {
  customers: customersCount(query: $filter, limit: null) { count precision }
  orders: ordersCount(query: $filter, limit: null) { count precision }
}"""
NODES = (
    "query Nodes($ids: [ID!]!) { nodes(ids: $ids) { id ...Person ... on Order { name } } }" + CUSTOMER_FIELDS
)
PREFLIGHT = """
query Preflight {
  shop { id myshopifyDomain currencyCode ianaTimezone createdAt }
  currentAppInstallation { accessScopes { handle } }
  publicApiVersions { handle supported }
}"""


def ids(reply):
    return [node["id"] for node in reply["data"]["page"]["nodes"]]


def error_code(reply):
    return reply["errors"][0]["extensions"]["code"]


def brevo_order(id="1001", email="ada@example.com", **fields):
    return {
        "id": id,
        "createdAt": "2026-01-01T10:00:00Z",
        "updatedAt": "2026-01-01T10:00:00Z",
        "status": "paid",
        "amount": 25.0,
        "products": [{"productId": "1", "price": 25.0, "quantity": 1}],
        "identifiers": {"email_id": email},
        **fields,
    }
