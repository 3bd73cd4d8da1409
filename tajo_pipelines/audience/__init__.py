"""The Brevo account's contacts, shared by every kind: the consent table, who blocked whom, opt-outs."""
