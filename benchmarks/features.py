"""Every feature as a call through each interface that offers it. A call takes a record of the collection."""

import itertools
import time
from collections.abc import Callable

from running import Scratch, Site

from analogon.documents import Document
from analogon.notebook import Analogon
from analogon.operations import categories
from analogon.operations.admin import status
from analogon.operations.clusters import browsing, edits, history, links, mapping, phrases, trends
from analogon.operations.documents import comparing, keyphrases
from analogon.operations.search import suggestions

Call = Callable[[dict], object]
Features = dict[str, dict[str, Call]]
INTERFACES = "Python", "API", "page", "command"
PASTED = 2000
POLL_SECONDS = 0.01


def title(record: dict) -> str:
    return record["title"] or record["text"][:60]


def word(record: dict) -> str:
    return max(title(record).split(), key=len).strip('-"')[:12] or "a"


def misspelt(record: dict) -> str:
    return word(record)[:2] + word(record)[1:]


def text(record: dict) -> str:
    return record["text"][:PASTED]


def by_interface(*calls: Call | None) -> dict[str, Call]:
    return {name: call for name, call in zip(INTERFACES, calls, strict=True) if call}


def finding(pile: Analogon, site: Site, place: Scratch) -> Features:
    collection, other = pile.collection, pile.search(limit=1).hits[0].id
    return {
        "search by title": by_interface(
            lambda one: pile.search(title(one)),
            lambda one: site.get("/search", q=title(one)),
            lambda one: site.page("/", q=title(one)),
            lambda one: place.run("search", "--", title(one)),
        ),
        "one word, filtered, with facets": by_interface(
            lambda one: pile.search(word(one), metadata={"shelf": one["shelf"]}),
            lambda one: site.get("/search", q=word(one), **{"metadata.shelf": one["shelf"]}),
            lambda one: site.page("/", q=word(one), **{"metadata.shelf": one["shelf"]}),
            lambda one: place.run("search", "--metadata", f"shelf={one['shelf']}", "--", word(one)),
        ),
        "one word, with facets": by_interface(
            lambda one: pile.search(word(one)),
            lambda one: site.get("/search", q=word(one)),
            lambda one: site.page("/", q=word(one)),
            None,
        ),
        "facets of everything": by_interface(
            lambda _: pile.search(), lambda _: site.get("/search"), lambda _: site.page("/"), None
        ),
        "clusters of a search": by_interface(
            lambda one: browsing.cluster_hits(collection, word(one)),
            lambda one: site.get("/search/clusters", q=word(one)),
            lambda one: site.page("/", q=word(one), grouped=1),
            lambda one: place.run("clusters", "search", "--", word(one)),
        ),
        "suggestions": by_interface(
            lambda one: suggestions.suggest(collection, word(one)[:3]),
            lambda one: site.get("/search/suggestions", q=word(one)[:3]),
            lambda one: site.page("/suggestions", q=word(one)[:3]),
            None,
        ),
        "a misspelt word": by_interface(
            lambda one: suggestions.did_you_mean(collection, misspelt(one)),
            lambda one: site.get("/search/spelling", q=misspelt(one)),
            lambda one: site.page("/", q=misspelt(one)),
            None,
        ),
        "similar to a document": by_interface(
            lambda one: pile.similar(one["id"]),
            lambda one: site.post("/similar", {"ids": [one["id"]]}),
            lambda one: site.page("/similar", id=one["id"]),
            lambda one: place.run("similar", one["id"]),
        ),
        "similar to a text": by_interface(
            lambda one: pile.similar(text=text(one)),
            lambda one: site.post("/similar", {"text": text(one)}),
            lambda one: site.page("/similar", text=text(one)[:600]),
            lambda one: place.run("similar", "--text", text(one)),
        ),
        "a document": by_interface(
            lambda one: pile.get(one["id"]),
            lambda one: site.get(f"/documents/{one['id']}"),
            lambda one: site.page("/document", id=one["id"]),
            lambda one: place.run("show", one["id"]),
        ),
        "two compared": by_interface(
            lambda one: comparing.compare(collection, one["id"], other),
            lambda one: site.get("/comparison", left=one["id"], right=other),
            lambda one: site.page("/compare", id=[one["id"], other]),
            None,
        ),
        "key phrases of a text": by_interface(
            lambda one: keyphrases.keyphrases([Document("", text(one))], collection.vocabulary(), "auto", 15),
            lambda one: site.post("/keyphrases", {"text": text(one)}),
            None,
            lambda one: place.run("keyphrases", place.file_of([one | {"text": text(one)}])),
        ),
        "a phrase": by_interface(
            lambda one: phrases.phrase_report(collection, word(one)),
            lambda one: site.get("/phrase", q=word(one)),
            lambda one: site.page("/phrase", text=word(one)),
            lambda one: place.run("phrase", "--", word(one)),
        ),
        "export of a search": by_interface(
            lambda one: list(pile.documents(f'"{title(one)}"')),
            lambda one: site.get("/export", q=f'"{title(one)}"'),
            lambda one: site.page("/export", q=f'"{title(one)}"'),
            lambda one: place.run("export", "--query", f'"{title(one)}"'),
        ),
    }


def surveying(pile: Analogon, site: Site, place: Scratch) -> Features:
    collection, ids = pile.collection, itertools.cycle([cluster.id for cluster in pile.clusters()])

    def report(operation: Callable, path: str, page: str, *words: str) -> dict[str, Call]:
        command = (lambda _: place.run(*words)) if words else None
        return by_interface(
            lambda _: operation(collection), lambda _: site.get(path), lambda _: site.page(page), command
        )

    return {
        "the clusters": report(browsing.list_clusters, "/clusters", "/clusters", "clusters"),
        "one cluster": by_interface(
            lambda _: browsing.get_cluster(collection, next(ids)),
            lambda _: site.get(f"/clusters/{next(ids)}"),
            lambda _: site.page(f"/clusters/{next(ids)}"),
            lambda _: place.run("clusters", "show", next(ids)),
        ),
        "the map": report(mapping.document_map, "/map", "/map/points"),
        "links": report(links.cluster_graph, "/graph", "/links", "clusters", "links"),
        "trends": report(trends.trends, "/trends", "/trends", "clusters", "trends"),
        "history": report(history.history, "/history", "/changes", "clusters", "history"),
        "duplicates": report(comparing.list_duplicates, "/duplicates", "/duplicates", "duplicates"),
        "status": report(status.status, "/status", "/dashboard", "status"),
    }


def changing(pile: Analogon, site: Site, place: Scratch) -> Features:
    collection, numbers, cluster = pile.collection, itertools.count(), pile.clusters()[0].id
    added: list[str] = []

    def new(record: dict) -> dict:
        added.append(f"added-{next(numbers)}")
        return {"id": added[-1], "text": f"{added[-1]} {' '.join(text(record).split()[::-1])}"}

    def add_and_find(record: dict) -> None:
        site.post("/documents", new(record))
        if site.get(f"/documents/{added[-1]}").json()["cluster"] is None:
            print(f"{added[-1]} has no cluster")

    def upload_and_find(record: dict) -> None:
        job = site.submit("/upload", place.file_of([new(record)])).url.rpartition("/")[2]
        while site.get(f"/jobs/{job}").json()["state"] == "running":
            time.sleep(POLL_SECONDS)
        site.page("/document", id=added[-1])

    return {
        "add one, and see its cluster": by_interface(
            lambda one: (pile.add(new(one)), pile.get(added[-1])),
            add_and_find,
            upload_and_find,
            lambda one: place.run("index", place.file_of([new(one)])),
        ),
        "delete one": by_interface(
            lambda _: pile.delete(added.pop()),
            lambda _: site.call("DELETE", f"/documents/{added.pop()}"),
            lambda _: site.submit("/document/delete", id=added.pop()),
            lambda _: place.run("delete", added.pop()),
        ),
        "rename a cluster": by_interface(
            lambda _: edits.rename_cluster(collection, cluster, f"name {next(numbers)}"),
            lambda _: site.post(f"/clusters/{cluster}/rename", {"label": f"name {next(numbers)}"}),
            lambda _: site.submit(f"/clusters/{cluster}/rename", label=f"name {next(numbers)}"),
            lambda _: place.run("edits", "rename", cluster, f"name {next(numbers)}"),
        ),
        "teach one example": by_interface(
            lambda one: pile.learn({one["id"]: one["shelf"]}),
            lambda one: site.post("/examples", {"examples": [{"id": one["id"], "categories": [one["shelf"]]}]}),
            lambda one: site.submit("/document/categories", id=one["id"], category=one["shelf"]),
            lambda one: place.run("categories", "set", one["id"], one["shelf"]),
        ),
        "a document's categories": by_interface(
            lambda one: pile.categories_of(one["id"]),
            lambda one: site.get(f"/document-categories/{one['id']}"),
            lambda one: site.page("/document", id=one["id"]),
            lambda one: place.run("categories", "show", one["id"]),
        ),
        "documents worth labelling": by_interface(
            lambda _: categories.suggest_examples(collection),
            lambda _: site.get("/example-suggestions"),
            lambda _: site.page("/categories/review"),
            lambda _: place.run("categories", "suggest"),
        ),
    }
