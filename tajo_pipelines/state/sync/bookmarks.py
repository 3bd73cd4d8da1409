"""Small progress notes that let long work resume: the directory, an import, a sweep."""

from typing import TypeVar

import sqlalchemy as sa
from pydantic import BaseModel

from tajo_pipelines.state.schema import Tx, metadata, upsert

M = TypeVar("M", bound=BaseModel)

table = sa.Table(
    "tajo_bookmarks",
    metadata,
    sa.Column("scope", sa.Text, primary_key=True),
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("content", sa.Text, nullable=False),
)


def get(tx: Tx, scope: str, name: str, model: type[M]) -> M | None:
    saved = tx.scalar(sa.select(table.c.content).where(table.c.scope == scope, table.c.name == name))
    return model.model_validate_json(saved) if saved else None


def save(tx: Tx, scope: str, name: str, content: BaseModel) -> None:
    upsert(tx, table, [{"scope": scope, "name": name, "content": content.model_dump_json()}])


def drop(tx: Tx, scope: str, name: str | None = None) -> None:
    statement = table.delete().where(table.c.scope == scope)
    tx.execute(statement.where(table.c.name == name) if name else statement)
