"""What an evaluation finds."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Result:
    method: str
    scores: dict[str, float]
    """By measure; empty when there is a problem."""
    counts: dict[str, int]
    """Such as the number of clusters."""
    seconds: float
    """CPU time, not counting the analysis, the default vectors or the counting of terms."""
    problem: str | None = None
    """Why the method could not run."""


@dataclass(frozen=True, slots=True)
class Comparison:
    task: str
    documents: int
    """The number of documents that were scored."""
    results: list[Result]

    @property
    def measures(self) -> list[str]:
        return list(dict.fromkeys(measure for result in self.results for measure in result.scores))


@dataclass(frozen=True, slots=True)
class Evaluation:
    documents: int
    comparisons: list[Comparison]
