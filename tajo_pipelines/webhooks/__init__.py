"""Taking Shopify's webhooks, and working through the queue between ticks."""
