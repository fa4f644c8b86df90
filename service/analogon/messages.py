"""What the product tells people, as data, so that each interface can word it and the pages can translate it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Literal

Interface = Literal["command", "program", "page"]
"""`program` is the HTTP API and Python, whose parameters have the same names."""


class Remedy(StrEnum):
    """A way on that each interface offers under another name. Advice that suits them all is part of the cause."""

    STATE_FORMAT = auto()
    STATE_ENCODING = auto()
    STATE_DATE_ORDER = auto()
    STATE_DECIMAL_MARK = auto()
    NAME_TEXT_COLUMN = auto()
    NAME_TITLE_COLUMN = auto()
    NAME_ID_COLUMN = auto()
    ADD_TEXT_COLUMNS = auto()
    REPLACE_OR_PREFIX = auto()
    REPLACE_EDITS = auto()
    PRUNE = auto()
    FORCE_PRUNE = auto()
    LIST_CLUSTERS = auto()
    LIST_EDITS = auto()
    LIST_MODELS = auto()
    IMPORT_INSTEAD = auto()
    RESTORE_ELSEWHERE = auto()
    RECLUSTER = auto()


@dataclass(frozen=True, slots=True)
class Wording:
    command: str
    program: str
    page: str


WORDINGS = {
    Remedy.STATE_FORMAT: Wording(
        "If it is in a known format, give --format, such as docx or csv.",
        "If it is in a known format, give `format`, such as docx or csv.",
        "If it is in a known format, give its name the usual suffix, such as .docx or .csv.",
    ),
    Remedy.STATE_ENCODING: Wording(
        "Give --encoding, such as cp1251 or gb18030, or save the file as UTF-8.",
        "Give `encoding`, such as cp1251 or gb18030, or save the file as UTF-8.",
        "Name its encoding under “More options”, such as cp1251 or gb18030, or save the file as UTF-8.",
    ),
    Remedy.STATE_DATE_ORDER: Wording(
        "Give --date-order dmy or --date-order mdy.",
        "Give `date_order` as dmy or mdy.",
        "Choose how dates are written under “More options”.",
    ),
    Remedy.STATE_DECIMAL_MARK: Wording(
        "Give --decimal-mark '.' or --decimal-mark ','.",
        "Give `decimal_mark` as a point or a comma.",
        "Choose how numbers are written under “More options”.",
    ),
    Remedy.NAME_TEXT_COLUMN: Wording(
        "Name the text with --text-column.",
        "Name the text with `text_columns`.",
        "Tick its column under “Take the text from other columns” when you add the file.",
    ),
    Remedy.NAME_TITLE_COLUMN: Wording(
        "Choose with --title-column.", "Choose with `title_column`.", "Choose the title's column when you add the file."
    ),
    Remedy.NAME_ID_COLUMN: Wording(
        "Choose with --id-column.", "Choose with `id_column`.", "Choose the id's column when you add the file."
    ),
    Remedy.ADD_TEXT_COLUMNS: Wording(
        "To search them, repeat --text-column.",
        "To search them, list them in `text_columns`.",
        "To search them, tick them too under “Take the text from other columns” when you add the file.",
    ),
    Remedy.REPLACE_OR_PREFIX: Wording(
        "Use --replace to overwrite that one, or --id-prefix on this input alone to keep both.",
        "Give `replace=true` to overwrite that one, or `id_prefix` to keep both.",
        "Under “More options”, tick “Replace documents” to overwrite that one, or fill in “Put before each id” "
        "to keep both.",
    ),
    Remedy.REPLACE_EDITS: Wording(
        "--replace imports them again.",
        "`replace` imports them again.",
        "To import them again, tick “Replace documents” under “More options”.",
    ),
    Remedy.PRUNE: Wording(
        "--prune removes them.",
        "`prune` removes them.",
        "To remove one, open it and choose “Delete the document” under “Edit”.",
    ),
    Remedy.FORCE_PRUNE: Wording(
        "If they are really gone, give --force with --prune.",
        "If they are really gone, give `force` with `prune`.",
        "If they are really gone, an admin can force the pruning from the command line.",
    ),
    Remedy.LIST_CLUSTERS: Wording(
        "`analogon clusters` lists the present ones.",
        "The call `clusters` lists the present ones.",
        "The page “Clusters” lists the present ones.",
    ),
    Remedy.LIST_EDITS: Wording(
        "`analogon edits` lists them.", "The call `edits` lists them.", "The page “Edits” lists them."
    ),
    Remedy.LIST_MODELS: Wording(
        "`analogon clusters history` lists those that are.",
        "The call `history` lists those that are.",
        "The page “Runs” lists those that are.",
    ),
    Remedy.IMPORT_INSTEAD: Wording(
        "Exports go to `analogon index`.", "Exports go to the call `files`.", "Exports go to “Add documents”."
    ),
    Remedy.RESTORE_ELSEWHERE: Wording(
        "Restore under another name with --collection, or overwrite it with --replace.",
        "Restore under another name, or give `replace=true`.",
        "Restore under another name, or tick “Overwrite the collection of that name”.",
    ),
    Remedy.RECLUSTER: Wording(
        "Then run `analogon recluster`.", "Then call `recluster`.", "Then press “Recluster now” on the page “Runs”."
    ),
}


@dataclass(frozen=True, slots=True)
class Message:
    template: str
    """In English, with a `%(name)s` for each value."""
    values: dict[str, "str | Message"] = field(default_factory=dict)
    remedy: Remedy | None = None

    def worded(self, interface: Interface, translate: Callable[[str], str] = str) -> str:
        values = {
            name: value.worded(interface, translate) if isinstance(value, Message) else value
            for name, value in self.values.items()
        }
        cause = translate(self.template) % values if values else translate(self.template)
        return f"{cause} {translate(getattr(WORDINGS[self.remedy], interface))}" if self.remedy else cause

    def __str__(self) -> str:
        """For reports and logs, which are the same whichever interface reads them."""
        return self.worded("command")


def message(template: str, remedy: Remedy | None = None, /, **values: object) -> Message:
    """The template must be a literal, so that it is found for translation."""
    texts = {name: value if isinstance(value, Message) else str(value) for name, value in values.items()}
    return Message(template, texts, remedy)
