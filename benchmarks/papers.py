"""The five papers' experiments, and what each method costs.

    python benchmarks/papers.py DATA [SECTION...]

Rewrites the tables of docs/papers.md, the verdicts among them, and its plot of cluster sizes.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from paper_costs import costs
from running import name_of, records_of

from analogon.categories.methods import METHODS as CATEGORY_METHODS
from analogon.clustering.methods import METHODS as CLUSTERING_METHODS
from analogon.documents import Document, key_of
from analogon.evaluation.results import Comparison
from analogon.model.options import ClusterOptions
from analogon.model.partitioning import build_chosen_terms
from analogon.operations.evaluate import scoring
from analogon.operations.evaluate.scratch import ScratchCollection
from analogon.vectors.representation import ChosenTerms

PAGE = Path(__file__).parents[1] / "docs" / "papers.md"
PLOT = PAGE.with_name("cluster-sizes.png")
LZ78_CLAIMS = {"lz78-tree": 0.73, "lz78-fuzzy": 0.82, "lz78-mlp": 0.91, "lz78-pnn": 1.0, "lz78-svm": 1.0}
FOUR_CLASSES = {
    "en-20newsgroups": ("rec.autos", "rec.motorcycles", "rec.sport.baseball", "rec.sport.hockey"),
    "zh-thucnews": ("股票", "财经", "科技", "教育"),
}
NEAR = 0.02
"""Scores are near when they differ by no more than this."""


def scratch_of(path: Path, answer: str = "label", only: Sequence[str] = ()) -> tuple[ScratchCollection, list]:
    records = [record for record in records_of(path) if not only or record[answer] in only]
    records.sort(key=lambda record: key_of(record["id"]))
    return ScratchCollection([Document(one["id"], one["text"], one["title"]) for one in records]), [
        one[answer] for one in records
    ]


def topics(data: Path, name: str, only: Sequence[str] = ()) -> tuple[ScratchCollection, list[str]]:
    return scratch_of(data / "topics" / f"{name}.jsonl.xz", only=only)


def figures(comparison: Comparison) -> list[dict[str, float]]:
    for result in comparison.results:
        if result.problem:
            sys.exit(f"{result.method}: {result.problem}")
    return [result.scores | result.counts for result in comparison.results]


def clustered(scratch: ScratchCollection, labels: list[str], **options) -> dict[str, float]:
    return figures(scoring.compare_clusters(scratch, labels, [ClusterOptions(**options)]))[0]


def terms_of(scratch: ScratchCollection, **options) -> ChosenTerms:
    chosen = ClusterOptions(**options)
    return build_chosen_terms(scratch.space, scratch.features(chosen), chosen)


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def line(cells: Sequence[object]) -> str:
        return f"| {' | '.join(f'{cell:.3f}' if isinstance(cell, float) else str(cell) for cell in cells)} |"

    return "\n".join([line(header), f"|{'---|' * len(header)}", *map(line, rows)])


def verdicts(claims: dict[str, Sequence[bool]]) -> str:
    """Each claim comes with whether it held in each case that was tried."""

    def verdict(cases: Sequence[bool]) -> str:
        word = "holds" if all(cases) else "holds in part" if any(cases) else "does not hold"
        return f"**{word}**" + f" ({sum(cases)} of {len(cases)} cases)" * (len(cases) > 1)

    return table(["Claim", "Here"], [(claim, verdict(cases)) for claim, cases in claims.items()])


def war_and_peace(data: Path) -> Iterator[str]:
    script = [sys.executable, "-X", "utf8", Path(__file__).with_name("war_and_peace.py"), data]
    run = subprocess.run(script, stdout=subprocess.PIPE, encoding="utf-8")
    yield f"```\n{run.stdout}```"
    yield verdicts({"The patterns find the phrases of Table 1 among the commonest": [run.returncode == 0]})


def greedy(data: Path) -> Iterator[str]:
    scratch, labels = topics(data, "ru-science")
    mixtures = {"words": "words", "phrases": "composite-terms", "both": "words,composite-terms"}
    thresholds, common = (0.1, 0.2, 0.4, None), {"method": "greedy", "similarity": "scales"}
    found = {
        (name, threshold): clustered(scratch, labels, features=mixtures[name], threshold=threshold, **common)
        for threshold, name in product(thresholds, mixtures)
    }
    columns = "pair_precision", "pair_recall", "pair_f1", "pair_error", "clusters", "unsorted"
    yield table(
        ["Threshold", "Terms", "Precision", "Recall", "F1", "Error", "Clusters", "Left alone"],
        [(str(threshold or "auto"), name, *map(one.get, columns)) for (name, threshold), one in found.items()],
    )

    def gains(measure: str, sign: int = 1) -> list[bool]:
        return [sign * (found["both", at][measure] - found["words", at][measure]) > 0 for at in thresholds]

    yield verdicts(
        {
            "Adding phrases to words lowers the error": gains("pair_error", -1),
            "It raises precision": gains("pair_precision"),
            "It raises recall (the paper's text; its tables show a fall)": gains("pair_recall"),
        }
    )
    plot_sizes({name: scratch.clusters(ClusterOptions(features=kinds, **common)) for name, kinds in mixtures.items()})


def plot_sizes(partitions: dict[str, np.ndarray]) -> None:
    figure = Figure((9, 2.8), dpi=100, layout="constrained")
    charts = figure.subplots(1, len(partitions), sharex=True, sharey=True)
    for chart, (name, parts) in zip(charts, partitions.items(), strict=True):
        sizes = np.bincount(parts[parts >= 0])
        chart.bar(np.arange(1, len(sizes) + 1), sizes)
        chart.set(title=f"{name}: {np.mean(parts < 0):.0%} left alone", xlabel="cluster, by size")
    charts[0].set_ylabel("documents")
    figure.savefig(PLOT, metadata={"Software": None})


def lz78(data: Path) -> Iterator[str]:
    scores = figures(scoring.compare_categories(*topics(data, "ru-science"), CATEGORY_METHODS, 3))
    ours = {method: one["accuracy"] for method, one in zip(CATEGORY_METHODS, scores, strict=True)}
    rows = [
        (f"`{name}`", f"{LZ78_CLAIMS[name]:.0%}" if name in LZ78_CLAIMS else "", f"{ours[name]:.0%}") for name in ours
    ]
    yield table(["Method", "The paper's accuracy", "Ours"], rows)
    order = [ours[better] > ours[worse] for better, worse in product(ours, ours) if _is_ahead(better, worse)]
    yield verdicts(
        {
            "Three examples give these accuracies": [ours[name] >= claim - NEAR for name, claim in LZ78_CLAIMS.items()],
            "The classifiers rank in this order, pair by pair": order,
        }
    )


def _is_ahead(better: str, worse: str) -> bool:
    return {better, worse} <= LZ78_CLAIMS.keys() and LZ78_CLAIMS[better] > LZ78_CLAIMS[worse]


def graph(data: Path) -> Iterator[str]:
    methods, found = ("tfidf", "textrank", "graph", "auto"), {}
    for name in ("en-inspec", "en-kpcrowd"):
        comparison = scoring.compare_keyphrases(
            *scratch_of(data / "keyphrases" / f"{name}.jsonl.xz", "keywords"), methods, 10
        )
        found |= {(name, method): list(one.values()) for method, one in zip(methods, figures(comparison), strict=True)}
    rows = [(name, f"`{method}`", *scores) for (name, method), scores in found.items() if method != "auto"]
    yield table(["Set", "Method", "Precision at 10", "Recall at 10", "F1 at 10"], rows)

    def leads(name: str, other: str) -> np.ndarray:
        return np.subtract(found[name, "graph"], found[name, other])

    yield verdicts(
        {
            "On Inspec it beats TF-IDF by all three measures": leads("en-inspec", "tfidf") > 0,
            "On Inspec it beats TextRank": leads("en-inspec", "textrank") > 0,
            "On KPCrowd it beats TF-IDF": leads("en-kpcrowd", "tfidf") > 0,
            f"On KPCrowd it is near TextRank: at most {NEAR} behind": leads("en-kpcrowd", "textrank") >= -NEAR,
        }
    )
    ahead = [f"`{method}` on {name}" for name, method in found if found[name, method][-1] > found[name, "auto"][-1]]
    yield f"Ahead of the default key phrases by F1: {', '.join(ahead) or 'none of these'}."


def k_mixture(data: Path) -> Iterator[str]:
    baselines, methods, found, sizes = ("df", "mean-tfidf", "variance"), ("kmeans", "max-margin"), {}, []
    for name, classes in FOUR_CLASSES.items():
        scratch, labels = topics(data, name, classes)
        selected = terms_of(scratch, weighting="k-mixture").terms
        share = selected / terms_of(scratch, weighting="tfidf").terms
        sizes.append(f"{name}: {len(labels):,} documents, {selected:,} terms selected.")
        for method, weighting in product(methods, ("k-mixture", *baselines, "tfidf", "auto")):
            keep = share if weighting in baselines else None
            scores = clustered(scratch, labels, method=method, weighting=weighting, keep=keep, clusters=len(classes))
            found.setdefault(weighting, []).append(scores["best_match_f"])
    names = {"tfidf": "`tfidf`, every word", "auto": "the default vectors"}
    header = ["Best-match F", *(f"{name}, `{method}`" for name, method in product(FOUR_CLASSES, methods))]
    yield table(header, [(names.get(name, f"`{name}`"), *scores) for name, scores in found.items()])
    yield " ".join(sizes)
    yield verdicts({f"K-mixture beats `{name}`": np.greater(found["k-mixture"], found[name]) for name in baselines})


def semantic_strings(data: Path) -> Iterator[str]:
    scratch, labels = topics(data, "ug-news")
    shares, factors = (0.2, 0.5, 1.0), ("entropy", "tfidf", "length")
    rows = [("words", "tfidf"), *(("semantic-strings", weighting) for weighting in ("fusion", *factors))]
    terms, scores = {}, {}
    for (kind, weighting), share in product(rows, shares):
        options = {"features": kind, "weighting": weighting, "keep": share}
        terms.setdefault((kind, weighting), []).append(terms_of(scratch, **options).terms)
        found = clustered(scratch, labels, method="kmeans", clusters=len(set(labels)), **options)
        scores.setdefault((kind, weighting), []).append(found["best_match_f"])
    header = ["Terms", "Weight", *(f"{what}, {share:.0%} kept" for what in ("Features", "F") for share in shares)]
    yield table(header, [(*row, *(f"{count:,}" for count in terms[row]), *scores[row]) for row in rows])
    without = len(terms_of(scratch, features="words").rows) - len(terms_of(scratch, features="semantic-strings").rows)
    yield f"{without} of the {len(labels):,} documents share no string with another, and go by their default vectors."
    words, fusion, entropy, *others = (np.array(scores[row]) for row in rows)
    yield verdicts(
        {
            "Strings give fewer features than words": np.less(terms[rows[1]], terms[rows[0]]),
            "Strings give a better F than words": fusion > words,
            "Entropy is the best single factor": entropy > np.max(others, axis=0),
            "All three factors together are best": fusion > np.max([entropy, *others], axis=0),
        }
    )


def default(data: Path) -> Iterator[str]:
    mixtures = "words", "words,composite-terms=0.3", "words,semantic-strings=0.3", "words,lz78=0.3"
    tried = [
        *(ClusterOptions(method=name) for name in CLUSTERING_METHODS),
        *(ClusterOptions(features=m) for m in mixtures),
    ]
    paths = sorted((data / "topics").glob("*.xz"))
    scores = np.array(
        [[one["ami"] for one in figures(scoring.compare_clusters(*scratch_of(path), tried))] for path in paths]
    )
    gains = (scores - scores[:, :1]).T[1:]
    rows = [
        (f"`{scoring.name_of(options)}`", *(f"{gain:+.3f}" for gain in (*line, line.mean())))
        for options, line in zip(tried[1:], gains, strict=True)
    ]
    yield table(["AMI, less the default's", *map(name_of, paths), "Mean"], rows)


def cost(data: Path) -> Iterator[str]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        rows = costs(records_of(data / "topics" / "en-20newsgroups.jsonl.xz"), Path(folder))
    yield table(["Command", "Processor seconds", "Peak MB"], rows)
    yield f"Measured on {os.cpu_count()} cores."


SECTIONS = {
    section.__name__.replace("_", "-"): section
    for section in (war_and_peace, greedy, lz78, graph, k_mixture, semantic_strings, default, cost)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("sections", nargs="*", metavar="section", help=", ".join(SECTIONS))
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - SECTIONS.keys():
        parser.error(f"there is no section {min(unknown)}")
    for name in arguments.sections or SECTIONS:
        text = "\n\n".join(SECTIONS[name](arguments.data))
        print(text, end="\n\n", flush=True)
        before, opening, rest = PAGE.read_text("utf-8").partition(f"<!-- {name} -->")
        PAGE.write_text(f"{before}{opening}\n\n{text}\n\n{rest[rest.index('<!-- end -->') :]}", "utf-8")


if __name__ == "__main__":
    main()
