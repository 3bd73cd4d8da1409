"""A sale: heavy live traffic on four syncs, while history is backfilled and every price changes."""
