"""How long each page takes to be served, and the map to be drawn, on a collection that is already indexed.

    python benchmarks/pages.py DATA_FOLDER [COLLECTION]

DATA_FOLDER is an ANALOGON_DATA. Nothing in it is changed. Drawing needs `chromium` on the PATH.
"""

import os
import random
import shutil
import statistics
import sys
from pathlib import Path
from urllib.parse import urlencode

import requests
from playwright.sync_api import sync_playwright
from running import Scratch, timed

import analogon

CALLS = 20
PAGE_TARGET_MS, MAP_TARGET_MS = 200, 3000
FIXED = """/ /clusters /map /links /trends /changes /duplicates /categories /categories/review /dashboard /jobs /runs
/edits /settings /upload /../../collections /../../users"""
FRAMES = """async () => {
  const canvas = document.querySelector("canvas"), times = [];
  for (const key of [..."+++", ...Array(12).fill("ArrowLeft"), ...Array(12).fill("ArrowRight"), ..."---"]) {
    const started = performance.now();
    canvas.dispatchEvent(new KeyboardEvent("keydown", { key }));
    await new Promise(requestAnimationFrame);
    times.push(performance.now() - started);
  }
  return times;
}"""


def addresses(pile) -> dict[str, list[str]]:
    """For each page, what to ask for: each call meets another document, query or cluster."""
    collection, chance = pile.collection, random.Random(0)
    view = collection.view()
    heads = collection.index.heads(chance.sample(view.keys.tolist(), CALLS))
    documents = [pile.get(head.id) for head in heads.values()]
    clusters = [cluster.id for cluster in view.clusters()]

    def each(path, parameters):
        return [f"{path}?{urlencode(parameters(document), doseq=True)}" for document in documents]

    def phrase(document):
        return (document.keyphrases or [document.text.split()[0]])[0]

    return {
        "search by title": each("/", lambda one: {"q": one.title}),
        "search by phrase": each("/", lambda one: {"q": phrase(one)}),
        "search, misspelt": each("/", lambda one: {"q": f"{phrase(one)}q"}),
        "search in a cluster": each("/", lambda one: {"cluster": one.cluster or clusters[0]}),
        "search by cluster": each("/", lambda one: {"q": phrase(one), "grouped": 1}),
        "suggestions": each("/suggestions", lambda one: {"q": phrase(one)[:3]}),
        "document": each("/document", lambda one: {"id": one.id}),
        "similar": each("/similar", lambda one: {"id": one.id}),
        "similar to a text": each("/similar", lambda one: {"text": one.text[:600]}),
        "compare": each("/compare", lambda one: {"id": [one.id, documents[0].id]}),
        "phrase": each("/phrase", lambda one: {"text": phrase(one)}),
        "cluster": [f"/clusters/{clusters[place % len(clusters)]}" for place in range(CALLS)],
    } | {path.replace("/../..", ""): [path] * CALLS for path in FIXED.split()}


def time_pages(url: str, pages: dict[str, list[str]]) -> None:
    http = requests.Session()
    print(f"{'ms':22}{'first':>7}{'median':>8}{'95%':>7}   95% / {PAGE_TARGET_MS} ms")
    for name, paths in pages.items():
        first, *times = (1000 * timed(lambda p=path: http.get(url + p).raise_for_status())[0] for path in paths)
        slow = statistics.quantiles(times, n=20, method="inclusive")[-1]
        print(
            f"{name:22}{first:7.0f}{statistics.median(times):8.0f}{slow:7.0f}   {slow / PAGE_TARGET_MS:.2f}", flush=True
        )


def time_map(url: str) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for visit in ("first visit, which lays it out", "later visit"):
            page = browser.new_context().new_page()
            page.goto(f"{url}/map")
            page.wait_for_selector(".map-labels a")
            drawn = page.evaluate("new Promise((done) => requestAnimationFrame(() => done(performance.now())))")
            print(f"map drawn, {visit}: {drawn:.0f} ms, {drawn / MAP_TARGET_MS:.2f} of {MAP_TARGET_MS} ms")
        print(f"a step of zooming or panning: median {statistics.median(page.evaluate(FRAMES)):.0f} ms")


def main(folder: Path, name: str) -> None:
    pile = analogon.open(name, data=folder)
    pages = addresses(pile)
    print(f"{len(pile):,} documents")
    settings = {"ANALOGON_DATA": str(folder), "ANALOGON_COLLECTION": name, "ANALOGON_ADMIN_PASSWORD": ""}
    with Scratch(folder, name, os.environ | settings).started("serve", "--port", 0) as server:
        site = server.stdout.readline().split()[-1].rstrip("/")
        requests.get(f"{site}/healthz").raise_for_status()
        time_pages(f"{site}/c/{name}", pages)
        time_map(f"{site}/c/{name}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2] if len(sys.argv) > 2 else "default")
