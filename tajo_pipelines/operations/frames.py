"""A staged read as a DataFrame, for a user's own asset."""

from typing import TYPE_CHECKING

from tajo_pipelines.engine.staged import StagedRead

if TYPE_CHECKING:
    import pandas as pd


def as_frame(staged: StagedRead) -> "pd.DataFrame":
    """One row for each record, in its latest version. Unlike a sync, this holds the whole read in memory."""
    import pandas as pd

    kind = staged.sync.kind
    rows = [kind.row(node) for number in range(staged.batches) for node in staged.load(number).nodes]
    staged.release()
    frame = pd.DataFrame(rows, columns=[column.name for column in kind.source_columns])
    return frame.drop_duplicates("id", keep="last", ignore_index=True)
