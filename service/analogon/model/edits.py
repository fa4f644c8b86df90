"""What users have decided about a collection. Edits lie over every model, so they outlast it and can be undone."""

from dataclasses import dataclass
from typing import Literal

EditKind = Literal["rename", "merge", "split", "hide", "move", "stop-words", "protect"]


@dataclass(frozen=True, slots=True)
class Edit:
    number: int
    kind: EditKind
    cluster: int | None = None
    """The cluster that is renamed, merged away, split or hidden."""
    into: int | None = None
    """The cluster that takes the merged one, or the moved document."""
    label: str | None = None
    document: str | None = None
    phrases: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Edits:
    entries: tuple[Edit, ...] = ()
    """Oldest first, as they are applied."""
    next_number: int = 1

    def phrases(self, kind: EditKind) -> tuple[str, ...]:
        """The stop words or the protected phrases."""
        return tuple(sorted({phrase for edit in self.entries if edit.kind == kind for phrase in edit.phrases}))
