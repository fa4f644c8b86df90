"""Failures that a person can act on. Each interface words their messages in its own way."""

from analogon.messages import Message, Remedy, message


class AnalogonError(Exception):
    """The base of every expected failure. It takes a `Message`, or the arguments of `message`."""

    def __init__(self, cause: str | Message, remedy: Remedy | None = None, /, **values: object) -> None:
        self.message = cause if isinstance(cause, Message) else message(cause, remedy, **values)
        super().__init__(self.message)

    def __str__(self) -> str:
        return self.message.worded("program")


class InvalidInputError(AnalogonError):
    """The request cannot be carried out as it was given."""


class NotFoundError(AnalogonError):
    """No such collection, document, cluster or job."""


class ConflictError(AnalogonError):
    """The request clashes with what is already stored or under way."""


class UnavailableError(AnalogonError):
    """The store, the broker or the workers cannot be used now; the same request may work later."""


class StoreFullError(UnavailableError):
    """The store has no room, which waiting does not mend."""


class UpgradingError(UnavailableError):
    """The collection is being brought to this release's format."""
