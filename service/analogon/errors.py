"""Failures that a person can act on. Each interface shows the message as it is."""


class AnalogonError(Exception):
    """The base of every expected failure."""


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
