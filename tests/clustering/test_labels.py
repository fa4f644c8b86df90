import numpy as np

from analogon.clustering.labels import name_clusters
from analogon.clustering.phrases import PhraseLists
from analogon.clustering.tree import Tree
from analogon.languages.corpus import term_of
from analogon.terms.description import KeyPhrase


def names(*clusters, earlier=None):
    """Each cluster is given as its documents' key phrases, parted by commas."""
    documents = [phrases.split(",") for cluster in clusters for phrases in cluster]
    texts = {term_of(text): text for phrases in documents for text in phrases}
    table = PhraseLists.of(
        [[KeyPhrase(text, 1, 1, term_of(text)) for text in phrases] for phrases in documents]
    ).table()
    leaves = np.repeat(np.arange(len(clusters), dtype=np.int32), [len(cluster) for cluster in clusters])
    tree = Tree(np.full(len(clusters), -1, np.int32), leaves)
    return name_clusters(
        tree, table, lambda columns: [texts[term] for term in table.terms[columns].tolist()], earlier or {}
    )


def labels(*clusters, **how):
    return [name.label_for(0) for name in names(*clusters, **how)]


def test_what_all_clusters_share_does_not_lead():
    found = labels(["news,frost"] * 5 + ["news"] * 2, ["news,train"] * 5 + ["news"] * 2)
    assert [label.split(", ")[0] for label in found] == ["frost", "train"]


def test_a_label_does_not_repeat_itself():
    assert labels(["железная дорога,дороги"] * 4 + ["железная дорога"], ["图书馆,市图书馆"] * 4 + ["图书馆"]) == [
        "железная дорога",
        "图书馆",
    ]


def test_siblings_with_the_same_phrases_get_different_labels():
    first, second = labels(*[["frost,apple,cider,pear,soil"] * 4] * 2)
    assert not set(first.split(", ")) & set(second.split(", "))


def test_a_label_stays_while_its_phrases_do():
    before = dict(enumerate(names(["frost"] * 5, ["train"] * 5)))
    now = ["apple,frost"] * 4 + ["apple"] * 3, ["wagon"] * 5
    assert labels(*now, earlier=before) == ["frost", "wagon"]
