import json
import subprocess
import sys
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import analogon
from analogon.cli.commands.reclustering import recluster
from analogon.clustering.methods import METHODS
from analogon.documents import Document
from analogon.errors import InvalidInputError
from analogon.evaluation.measures import pair_measures
from analogon.model.options import MOST_COMPARED, ClusterOptions
from analogon.operations.admin.jobs import list_jobs
from analogon.operations.evaluate.scratch import ScratchCollection
from analogon.vectors.features import KINDS
from analogon.vectors.representation import SIMILARITIES
from analogon.vectors.weightings import WEIGHTINGS
from tests.notes import SUBJECTS, notes, write_lines

EXAMPLES = Path(__file__).parents[2] / "examples"
MIXTURE = "words,composite-terms=0.5,semantic-strings=0.5,lz78=0.2"
ODD_TEXTS = [
    "!!! 123",
    "frost",
    "A late frost hit the apple orchard.",
    "The apple orchard fears a late frost, growers say.",
    "Freight trains wait at the station.",
    "The station was closed to freight trains and to buses.",
    "图书馆延长开放时间",
]


def groups(pile):
    members = defaultdict(set)
    for record in pile.documents():
        members[record.cluster].add(record.id)
    return sorted(map(sorted, members.values()))


def by_subject(records):
    return sorted(sorted(one["id"] for one in records if one["id"].startswith(subject)) for subject in SUBJECTS)


@pytest.fixture(scope="module")
def four_languages():
    lines = (line for file in sorted(EXAMPLES.glob("*.jsonl")) for line in file.read_text("utf-8").splitlines())
    return ScratchCollection([Document(one["id"], one["text"], one["title"]) for one in map(json.loads, lines)])


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "options",
    [{}, {"features": MIXTURE}, *({"features": kind} for kind in KINDS), *({"weighting": name} for name in WEIGHTINGS)],
    ids=str,
)
def test_every_combination_gives_the_clusters_asked_for(four_languages, method, options):
    parts = four_languages.clusters(ClusterOptions(method=method, clusters=5, **options))
    assert sorted(set(parts.tolist())) == list(range(5))


@pytest.mark.parametrize(
    "options",
    [
        *({"method": method} for method in METHODS),
        *({"features": kind} for kind in KINDS),
        *({"weighting": name} for name in WEIGHTINGS),
        {"similarity": "scales"},
        {"similarity": "scales", "method": "greedy"},
    ],
    ids=str,
)
def test_with_no_count_each_option_finds_subjects_in_each_language(four_languages, options):
    subjects, parts = four_languages.clusters(ClusterOptions()), four_languages.clusters(ClusterOptions(**options))
    for language in ("en", "ru", "zh", "ug"):
        rows = np.array(four_languages.languages) == language
        # Chance would give under a quarter. A few English sentences have few substrings that tell subjects apart.
        least = 0.3 if (options.get("features"), language) == ("lz78", "en") else 0.5
        assert pair_measures(subjects[rows], parts[rows])[0].precision > least, language


@settings(max_examples=120)
@given(
    st.lists(st.sampled_from(ODD_TEXTS), min_size=1, max_size=7),
    st.builds(
        ClusterOptions,
        method=st.sampled_from(list(METHODS)),
        features=st.sampled_from(["auto", MIXTURE, *KINDS]),
        weighting=st.just("auto") | st.sampled_from(list(WEIGHTINGS)),
        similarity=st.sampled_from(list(SIMILARITIES)),
        clusters=st.none() | st.integers(1, 4),
    ),
)
def test_a_tiny_collection_gets_clusters_or_a_message(texts, options):
    scratch = ScratchCollection([Document(str(number), text) for number, text in enumerate(texts)])
    with suppress(InvalidInputError):
        parts = scratch.clusters(options)
        assert set(parts.tolist()) - {-1} == set(range(options.clusters or parts.max() + 1))
        assert len(set(zip([one.text for one in scratch.documents], parts, strict=True))) == len(set(texts))


def test_each_method_publishes_the_subjects_on_either_store(any_pile):
    records = notes(8)
    any_pile.add(records)
    for method in METHODS:
        any_pile.recluster(method=method, features=MIXTURE, clusters=4)
        assert groups(any_pile) == by_subject(records)
        assert any_pile.collection.state().model.options.method == method


def test_the_order_of_import_changes_nothing_and_evaluation_agrees(pile, tmp_path):
    records, other = notes(8), analogon.open(data=tmp_path / "other")
    pile.add(records)
    other.add(records[:11:-1])
    other.add(records[:12])
    scratch = ScratchCollection(
        sorted((Document(one["id"], one["text"], one["title"]) for one in records), key=lambda one: one.key)
    )
    for options in ({}, *({"method": method, "features": MIXTURE, "clusters": 9} for method in METHODS)):
        for each in (pile, other):
            each.recluster(fresh=True, **options)
        parts, ids = scratch.clusters(ClusterOptions(**options)), np.array([one.id for one in scratch.documents])
        assert groups(pile) == groups(other) == sorted(sorted(ids[parts == part].tolist()) for part in set(parts))


def test_a_count_leaves_no_cluster_of_unsorted_documents(pile):
    pile.add([*notes(5), {"id": "odd", "text": "Quokkas nibble zucchini."}])
    assert pile.clusters()[-1].label == "Unsorted"
    for options in ({}, {"method": "greedy"}, {"method": "kmeans", "features": "semantic-strings"}):
        sizes = [cluster.size for cluster in pile.recluster(clusters=3, **options)]
        assert (len(sizes), sum(sizes)) == (3, 21)


@pytest.mark.parametrize("similarity", SIMILARITIES)
def test_the_heavier_scale_decides(pile, similarity):
    records = [one | {"authors": [["Li", "Du"], ["Tohti"]][place // 4 % 2]} for place, one in enumerate(notes(6))]
    pile.add(records)
    common = {"method": "greedy", "similarity": similarity, "threshold": 0.3}
    pile.recluster(features="words,metadata.authors=0.1", **common)
    assert groups(pile) == by_subject(records)
    pile.recluster(features="words=0.1,metadata.authors", **common)
    assert groups(pile) == sorted(
        sorted(one["id"] for one in records if name in one["authors"]) for name in ("Li", "Tohti")
    )


def test_impossible_options_are_refused_before_a_job_starts(pile):
    pile.add(one | {"author": "Li"} for one in notes(3))
    jobs = len(list_jobs(pile.collection))
    for options, message in [
        ({"method": "dbscan"}, "Choose from auto, greedy, kmeans, max-margin"),
        ({"weighting": "bm25"}, "Choose from auto, tfidf"),
        ({"similarity": "dice"}, "Choose from cosine, scales"),
        ({"features": "letters"}, "Choose from words, composite-terms"),
        ({"features": "metadata.authors"}, "No document has the field 'authors'. Choose from author"),
        ({"clusters": 0}, "from 1 to"),
        ({"clusters": 13}, "Ask for fewer"),
        ({"threshold": 0.5}, "Only the method greedy"),
        ({"method": "greedy", "threshold": float("nan")}, "above 0"),
        ({"method": "kmeans", "similarity": "scales"}, "choose auto or greedy"),
        ({"features": "words", "weighting": "fusion"}, "Add them to the features"),
        ({"weighting": "zipf", "keep": 0.5}, "Leave the share out"),
        ({"weighting": "k-mixture"}, "at least 21 documents"),
    ]:
        with pytest.raises(InvalidInputError, match=message):
            pile.recluster(**options)
    assert len(list_jobs(pile.collection)) == jobs


def test_only_work_that_grows_too_fast_has_a_largest_collection():
    ClusterOptions(method="kmeans").check_size(MOST_COMPARED + 1)
    for options in (ClusterOptions(method="greedy"), ClusterOptions(features="words")):
        with pytest.raises(InvalidInputError, match="at most 50,000"):
            options.check_size(MOST_COMPARED + 1)


def test_features_that_no_documents_share_fail_the_run_and_keep_the_model(pile, command):
    pile.add(["Frost hit the orchard.", "The orchard bloomed.", "Trains were late."])
    before = pile.collection.state().model
    assert "choose other features" in command("recluster", "--features", "semantic-strings", status=1).stderr
    assert pile.collection.state().model == before


def test_settings_last_and_wait_for_enough_documents(pile, command, tmp_path):
    command("settings", "--method", "greedy", "--threshold", "0.4", "--clusters", "6")
    assert "default clustering was used" in command("index", write_lines(tmp_path / "few.jsonl", notes(1))).stderr
    pile.add(notes(5, start=1))
    assert len(pile.clusters()) == 6
    command("recluster", "--method", "kmeans", "--clusters", "2", "--features", "words", "--features", "lz78=0.5")
    assert len(pile.clusters()) == 2
    assert pile.collection.state().model.options == ClusterOptions(
        method="kmeans", features="words,lz78=0.5", clusters=2
    )
    assert command.json("settings", "--clusters", "auto")["clustering"]["clusters"] is None
    assert (
        "choose auto or greedy" in command("settings", "--method", "kmeans", "--similarity", "scales", status=1).stderr
    )


def test_the_help_and_the_manual_name_every_choice():
    helps = " ".join(option.help for option in recluster.params)
    manual = (EXAMPLES.parent / "docs/methods.md").read_text("utf-8")
    for name in (*METHODS, *KINDS, *WEIGHTINGS, *SIMILARITIES):
        assert name in helps
        assert f"`{name}`" in manual


def test_the_default_path_loads_no_slow_library(tmp_path):
    script = (
        "import sys, analogon; pile = analogon.open(data=sys.argv[1]); pile.index(sys.argv[2]); pile.recluster(); "
        "print(len(pile.clusters()), {'sklearn', 'matplotlib'} & sys.modules.keys())"
    )
    arguments = tmp_path / "data", write_lines(tmp_path / "notes.jsonl", notes(5))
    assert subprocess.check_output([sys.executable, "-c", script, *arguments], text=True).strip() == "4 set()"
