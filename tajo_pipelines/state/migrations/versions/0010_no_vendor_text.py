"""Remove what Brevo and Shopify said from stored errors. It can quote a person's name or street."""

import json
import re
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"

# Nothing marks where their words ended, so the rest of the text goes too. The status and the code stay.
_THEIR_WORDS = re.compile(
    r"(Brevo answered HTTP \d+(?: [a-z_]+(?=:))?(?=[ :])|Brevo refused the API key in \w+(?=:)"
    r"|Shopify (?:ignored part of the search filter|denied access|failed"
    r"|refused the (?:query's cost|query|request))(?=:)).*",
    re.DOTALL,
)
_TEXT = [("records", "detail"), ("runs", "error"), ("syncs", "pause_reason"), ("outbox", "body")]
_JSON = [("runs", "report"), ("bookmarks", "content"), ("trail", "evidence")]


def upgrade() -> None:
    tx = op.get_bind()
    for name, column in (*_TEXT, *_JSON):
        keys = sa.inspect(tx).get_pk_constraint(f"tajo_{name}")["constrained_columns"]
        table = sa.table(f"tajo_{name}", *map(sa.column, (column, *keys)))
        text = sa.cast(table.c[column], sa.Text)
        may_quote = sa.or_(
            *(text.contains(start) for start in ("Brevo answered", "Brevo refused", "Shopify "))
        )
        for stored, *values in tx.execute(
            sa.select(text, *(table.c[key] for key in keys)).where(may_quote)
        ).all():
            clean = json.dumps(_without(json.loads(stored))) if (name, column) in _JSON else _without(stored)
            is_row = (table.c[key] == value for key, value in zip(keys, values, strict=True))
            if _THEIR_WORDS.search(stored):
                tx.execute(table.update().where(*is_row).values({column: clean}))


def _without(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_without(each) for each in value]
    return _THEIR_WORDS.sub(r"\1.", value) if isinstance(value, str) else value
