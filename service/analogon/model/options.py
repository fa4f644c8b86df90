"""How a collection is clustered."""

from dataclasses import dataclass

from analogon.errors import InvalidInputError

LEAST_GRAIN, MOST_GRAIN = 0.1, 10


@dataclass(frozen=True, slots=True)
class ClusterOptions:
    grain: float = 1.0
    """Above 1 the top level is finer than the data suggest, below 1 coarser."""

    def __post_init__(self) -> None:
        if not LEAST_GRAIN <= self.grain <= MOST_GRAIN:
            raise InvalidInputError(f"The grain must be from {LEAST_GRAIN} (coarser) to {MOST_GRAIN} (finer).")
