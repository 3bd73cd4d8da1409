"""The note that a sync keeps while Brevo works on its import. Contacts may appear until that is over."""

from datetime import datetime

from pydantic import BaseModel

from tajo_pipelines.state.sync.bookmarks import Bookmark

ACTION = "import"


class OpenImport(BaseModel):
    sent_at: datetime
    process_id: int | None = None
    is_update: bool = False


NOTE = Bookmark("import", OpenImport)
