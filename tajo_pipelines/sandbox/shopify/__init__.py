"""A stand-in for the parts of Shopify's Admin GraphQL API that a sync reads."""
