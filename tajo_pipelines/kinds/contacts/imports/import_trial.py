"""What the live test has shown of an import that updates contacts. Brevo does not document it."""

from pydantic import BaseModel

from tajo_pipelines.state.sync.bookmarks import Bookmark


class ImportTrial(BaseModel, frozen=True):
    keeps_blocks: bool = False
    """It lifted neither block, and added none."""
    keeps_list_unsubscribes: bool | None = None
    """None if it was not tried. No API call can make a list unsubscribe."""
    has_list_unsubscribes: bool = False

    @property
    def is_passed(self) -> bool:
        has_none_to_lose = self.keeps_list_unsubscribes is None and not self.has_list_unsubscribes
        return self.keeps_blocks and (self.keeps_list_unsubscribes or has_none_to_lose)


IMPORT_TRIAL = Bookmark("import trial", ImportTrial, scope_prefix="account ")
