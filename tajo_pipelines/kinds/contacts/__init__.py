"""The contacts sync: Shopify customers as Brevo contacts, under the consent table."""
