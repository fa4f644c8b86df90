"""How a collection is clustered."""

from dataclasses import dataclass, replace
from typing import Any, Self

from analogon.clustering.methods import AUTO, GREEDY, METHODS
from analogon.errors import InvalidInputError
from analogon.messages import message
from analogon.vectors.features import COMPOSITE_TERMS, METADATA, SEMANTIC_STRINGS, WORDS, parse_mixture
from analogon.vectors.representation import COSINE, SCALES, SIMILARITIES
from analogon.vectors.weightings import WEIGHTINGS, Weighting

LEAST_GRAIN, MOST_GRAIN = 0.1, 10
MOST_CLUSTERS = 500
MOST_COMPARED = 50_000
"""The most documents for options under which one process holds all terms or compares every pair."""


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
                "The grain must be from %(least)s (coarser) to %(most)s (finer).", least=LEAST_GRAIN, most=MOST_GRAIN
            )
        for name, choices, what in (
            (self.method, [*METHODS], message("clustering method")),
            (self.weighting, [AUTO, *WEIGHTINGS], message("weighting")),
            (self.similarity, [*SIMILARITIES], message("similarity")),
        ):
            if name not in choices:
                raise InvalidInputError(
                    "There is no %(option)s %(name)s. Choose from %(choices)s.",
                    option=what,
                    name=repr(name),
                    choices=", ".join(choices),
                )
        if self.features != AUTO:
            parse_mixture(self.features)
        if self.clusters is not None and not 1 <= self.clusters <= MOST_CLUSTERS:
            raise InvalidInputError(
                "The number of clusters must be from 1 to %(limit)s, or left out.", limit=MOST_CLUSTERS
            )
        if self.threshold is not None and not 0 < self.threshold <= 1:
            raise InvalidInputError("The threshold must be above 0 and at most 1, or left out.")
        if self.keep is not None and not 0 < self.keep <= 1:
            raise InvalidInputError("The share of terms to keep must be above 0 and at most 1, or left out.")

    def with_changes(self, **changes: Any) -> Self:
        """Apply the changes. A new method drops the old threshold, and a new weighting the old share to keep."""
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
        """Each kind of terms with its share; empty for the default vectors. `auto` follows the other options."""
        if self.features != AUTO:
            return parse_mixture(self.features)
        if self.weighting != AUTO and WEIGHTINGS[self.weighting].for_strings:
            return parse_mixture(SEMANTIC_STRINGS)
        if self.similarity == SCALES:
            return parse_mixture(f"{WORDS},{COMPOSITE_TERMS}")
        return parse_mixture(WORDS) if self.weighting != AUTO or self.keep else {}

    def weighting_of(self, kind: str) -> Weighting | None:
        """Metadata has none, as all its values count. `auto` gives the weighting from the kind's own paper."""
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
            raise InvalidInputError("Only the method greedy takes a threshold. Choose it, or leave the threshold out.")
        if self.similarity != COSINE and METHODS[self.method].needs_vectors:
            able = [name for name, method in METHODS.items() if not method.needs_vectors]
            raise InvalidInputError(
                "The method %(method)s works by cosine. For the similarity %(similarity)s, choose %(methods)s.",
                method=self.method,
                similarity=self.similarity,
                methods=message("%(first)s or %(last)s", first=", ".join(able[:-1]), last=able[-1]),
            )
        weighting = WEIGHTINGS.get(self.weighting)
        if weighting and weighting.for_strings and SEMANTIC_STRINGS not in self.mixture:
            raise InvalidInputError(
                "The weighting %(weighting)s is for semantic-strings. Add them to the features, or choose tfidf.",
                weighting=self.weighting,
            )
        if weighting and self.keep and not weighting.takes_share:
            raise InvalidInputError(
                "The weighting %(weighting)s decides itself how many terms to keep. Leave the share out.",
                weighting=self.weighting,
            )

    def check_size(self, documents: int, *, distinct: bool = False) -> None:
        """Raise unless the options suit this many documents. `distinct` says that duplicates were counted once."""
        noun = message("different documents") if distinct else message("documents")
        needs = [(message("The method %(name)s", name=self.method), 0 if self.is_usual else 2)]
        if weighting := WEIGHTINGS.get(self.weighting):
            needs.append((message("The weighting %(name)s", name=self.weighting), weighting.fewest_documents))
        if self.clusters and documents < self.clusters:
            raise InvalidInputError(
                "%(clusters)s clusters cannot be made of %(count)s %(documents)s. Ask for fewer.",
                clusters=self.clusters,
                count=documents,
                documents=noun,
            )
        for option, fewest in needs:
            if documents < fewest:
                raise InvalidInputError(
                    "%(option)s needs at least %(fewest)s %(documents)s here, not %(count)s. Add documents, "
                    "or use the default options.",
                    option=option,
                    fewest=fewest,
                    documents=noun,
                    count=documents,
                )
        if documents > MOST_COMPARED and (self.mixture or self.method == GREEDY):
            raise InvalidInputError(
                "Chosen features and the method greedy take at most %(limit)s documents, not %(count)s. Use"
                " another method on the default vectors, or try these on a smaller collection.",
                limit=format(MOST_COMPARED, ","),
                count=format(documents, ","),
            )
