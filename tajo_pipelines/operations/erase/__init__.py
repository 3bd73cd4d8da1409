"""`tajo erase`, and the erasures that Shopify asks for."""
