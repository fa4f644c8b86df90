"""How a collection is clustered."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Self

from analogon.clustering.methods import AUTO, GREEDY, METHODS
from analogon.errors import InvalidInputError
from analogon.vectors.kinds import COMPOSITE_TERMS, METADATA, SEMANTIC_STRINGS, WORDS, mixture_of
from analogon.vectors.representation import COSINE, SCALES, SIMILARITIES
from analogon.vectors.weightings import WEIGHTINGS, Weighting

LEAST_GRAIN, MOST_GRAIN = 0.1, 10
MOST_CLUSTERS = 500
MOST_COMPARED = 50_000
"""Documents, where one process holds all their terms or compares every pair."""


@dataclass(frozen=True, slots=True)
class ClusterOptions:
    """Each value is checked at once. Whether they go together is for `check`, as a request may give only some."""

    grain: float = 1.0
    """Above 1 the top level is finer than the data suggest, below 1 coarser."""
    method: str = AUTO
    """`auto`, `greedy`, `kmeans` or `max-margin`."""
    features: str = AUTO
    """`auto` for the default vectors; `words`, `composite-terms`, `semantic-strings`, `lz78` or `metadata.NAME`; or a
    weighted mixture, such as `words,composite-terms=0.5,metadata.authors=0.2`."""
    weighting: str = AUTO
    """`auto`, `tfidf`, `zipf`, `k-mixture`, `df`, `mean-tfidf`, `variance`, `fusion`, `entropy` or `length`."""
    similarity: str = COSINE
    """`cosine`, or `scales` for a weighted mean of the shares of terms in common."""
    clusters: int | None = None
    """The number of clusters at the top level."""
    threshold: float | None = None
    """For `greedy`: the similarity, up to 1, at which a document joins a centre."""
    keep: float | None = None
    """The share of terms, up to 1, that the weighting keeps."""

    def __post_init__(self) -> None:
        if not LEAST_GRAIN <= self.grain <= MOST_GRAIN:
            raise InvalidInputError(
                "The grain must be from %(least_grain)s (coarser) to %(limit)s (finer).",
                least_grain=LEAST_GRAIN,
                limit=MOST_GRAIN,
            )
        _check_name("clustering method", self.method, METHODS)
        _check_name("weighting", self.weighting, [AUTO, *WEIGHTINGS])
        _check_name("similarity", self.similarity, SIMILARITIES)
        if self.features != AUTO:
            mixture_of(self.features)
        if self.clusters is not None and not 1 <= self.clusters <= MOST_CLUSTERS:
            raise InvalidInputError(
                "The number of clusters must be from 1 to %(limit)s, or left out.", limit=MOST_CLUSTERS
            )
        for name, value in (("threshold", self.threshold), ("share of terms to keep", self.keep)):
            if value is not None and not 0 < value <= 1:
                raise InvalidInputError("The %(name)s must be above 0 and at most 1, or left out.", name=name)

    def overridden(self, **changes: Any) -> Self:
        """With these changes, and without a threshold or a share that belonged to the method or weighting replaced."""
        for owner, setting in (("method", "threshold"), ("weighting", "keep")):
            if changes.get(owner, getattr(self, owner)) != getattr(self, owner):
                changes.setdefault(setting, None)
        return replace(self, **changes)

    @property
    def is_usual(self) -> bool:
        """The default method on the default vectors, at any grain."""
        return self == ClusterOptions(self.grain)

    @property
    def mixture(self) -> dict[str, float]:
        """The share of each kind of terms; none for the default vectors. Left out, they suit the other options."""
        if self.features != AUTO:
            return mixture_of(self.features)
        if self.weighting != AUTO and WEIGHTINGS[self.weighting].for_strings:
            return mixture_of(SEMANTIC_STRINGS)
        if self.similarity == SCALES:
            return mixture_of(f"{WORDS},{COMPOSITE_TERMS}")
        return mixture_of(WORDS) if self.weighting != AUTO or self.keep else {}

    def weighting_of(self, kind: str) -> Weighting | None:
        """None for metadata, of which every value counts. Left out, it is that of the kind's paper."""
        if kind.startswith(METADATA):
            return None
        if self.weighting != AUTO:
            chosen = WEIGHTINGS[self.weighting]
            return WEIGHTINGS["tfidf"] if chosen.for_strings and kind != SEMANTIC_STRINGS else chosen
        if kind == SEMANTIC_STRINGS:
            return WEIGHTINGS["fusion"]
        return WEIGHTINGS["zipf" if self.similarity == SCALES and not self.keep else "tfidf"]

    def check(self) -> None:
        """Raise unless the options go together."""
        if self.threshold and self.method != GREEDY:
            raise InvalidInputError(
                "Only the method %(greedy)s takes a threshold. Choose it, or leave the threshold out.", greedy=GREEDY
            )
        if self.similarity != COSINE and METHODS[self.method].needs_vectors:
            able = " or ".join(name for name, method in METHODS.items() if not method.needs_vectors)
            raise InvalidInputError(
                "The method %(method)s works by cosine. For the similarity %(similarity)s, choose %(able)s.",
                method=self.method,
                similarity=self.similarity,
                able=able,
            )
        weighting = WEIGHTINGS.get(self.weighting)
        if weighting and weighting.for_strings and SEMANTIC_STRINGS not in self.mixture:
            raise InvalidInputError(
                "The weighting %(weighting)s is for %(semantic_strings)s. Add them to the features, or choose tfidf.",
                weighting=self.weighting,
                semantic_strings=SEMANTIC_STRINGS,
            )
        if weighting and self.keep and not weighting.takes_share:
            raise InvalidInputError(
                "The weighting %(weighting)s decides itself how many terms to keep. Leave the share out.",
                weighting=self.weighting,
            )

    def check_size(self, documents: int, which: str = "") -> None:
        """Raise unless the options suit so many documents. The usual ones suit any number."""
        needs = {f"The method {self.method}": 0 if self.is_usual else 2}
        if self.weighting != AUTO:
            needs[f"The weighting {self.weighting}"] = WEIGHTINGS[self.weighting].fewest_documents
        if self.clusters and documents < self.clusters:
            raise InvalidInputError(
                "%(clusters)s clusters cannot be made of %(documents)s %(which)sdocuments. Ask for fewer.",
                clusters=self.clusters,
                documents=documents,
                which=which,
            )
        for what, fewest in needs.items():
            if documents < fewest:
                raise InvalidInputError(
                    "%(what)s needs at least %(fewest)s %(which)sdocuments here, not %(documents)s. Add documents, "
                    "or use the default options.",
                    what=what,
                    fewest=fewest,
                    which=which,
                    documents=documents,
                )
        if documents > MOST_COMPARED and (self.mixture or self.method == GREEDY):
            raise InvalidInputError(
                "Chosen features and the method %(greedy)s take at most %(limit)s documents, not %(documents)s. Use"
                " another method on the default vectors, or try these on a smaller collection.",
                greedy=GREEDY,
                limit=format(MOST_COMPARED, ","),
                documents=format(documents, ","),
            )


def _check_name(what: str, name: str, names: Iterable[str]) -> None:
    if name not in names:
        raise InvalidInputError(
            "There is no %(what)s %(name)s. Choose from %(names)s.", what=what, name=repr(name), names=", ".join(names)
        )
