"""The orders sync: Shopify orders as Brevo ecommerce orders."""
