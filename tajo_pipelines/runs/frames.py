"""A staged read as a DataFrame, for a user's own asset."""

from typing import TYPE_CHECKING, Any

from pydantic import ValidationError

from tajo_pipelines.engine.kind import Kind
from tajo_pipelines.engine.read.staged import StagedRead
from tajo_pipelines.shopify.source import Node

if TYPE_CHECKING:
    import pandas as pd


def as_frame(staged: StagedRead) -> "pd.DataFrame":
    """One row for each record, in its latest version. Unlike a sync, this holds the whole read in memory."""
    import pandas as pd

    kind, batches = staged.sync.kind, range(staged.summary.batches)
    rows = [_row(kind, node) for number in batches for node in staged.load(number).nodes]
    frame = pd.DataFrame(rows, columns=[column.name for column in kind.about.source_columns])
    return frame.drop_duplicates("id", keep="last", ignore_index=True)


def _row(kind: Kind[Any, Any], node: Node) -> dict[str, Any]:
    """A malformed record has only its id."""
    try:
        return kind.row(node)
    except ValidationError:
        return {"id": node["id"]}
