"""The random key under which addresses and values are hashed, so that none is stored."""

import hashlib

import sqlalchemy as sa

from tajo_pipelines.state.schema import Tx, metadata

table = sa.Table("tajo_hash_key", metadata, sa.Column("key", sa.Text, primary_key=True))


class Hasher:
    def __init__(self, key: bytes) -> None:
        self._keyed = hashlib.blake2b(key=key, digest_size=16)

    def __call__(self, text: str) -> str:
        digest = self._keyed.copy()
        digest.update(text.encode(errors="replace"))
        return digest.hexdigest()


def load(tx: Tx) -> Hasher:
    return Hasher(bytes.fromhex(tx.execute(sa.select(table.c.key)).scalar_one()))
