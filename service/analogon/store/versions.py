"""The guard against data that a later release wrote."""

from analogon.errors import UnavailableError
from analogon.store.protocol import FORMAT_VERSION


def refuse_newer(version: int, place: str) -> None:
    if version > FORMAT_VERSION:
        raise UnavailableError(
            f"{place} was written by a newer Analogon (format {version}; this one reads up to {FORMAT_VERSION}). "
            "Upgrade Analogon to use it. Nothing was changed."
        )
