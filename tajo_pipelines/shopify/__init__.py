"""Shopify's Admin GraphQL API, read-only."""
