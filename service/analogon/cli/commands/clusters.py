"""`clusters` and its subcommands, `phrase` and `duplicates`: looking at what a collection holds."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from analogon.cli.options import json_option, with_collection, with_filters
from analogon.cli.output import OUTPUT_PATH, format_count, format_heading, format_snippet, say, show, show_json, write

if TYPE_CHECKING:
    from analogon.collection.library import Collection
    from analogon.model.view import Cluster
    from analogon.operations.clusters.history import History
    from analogon.operations.listing import DocumentRef
    from analogon.operations.search.filters import Filters

SHOWN_HITS = 3

within_option = click.option("--within", type=int, metavar="ID", help="Of this cluster's sub-clusters instead.")
limit_option = click.option("--limit", type=int, default=10, show_default=True, help="How many to list.")
offset_option = click.option("--offset", type=int, default=0, help="How many to skip.")


@click.group(invoke_without_command=True)
@click.option("--depth", type=click.IntRange(1), default=1, show_default=True, help="How many levels to print.")
@json_option
@with_collection
def clusters(collection: "Collection", depth: int, as_json: bool) -> None:
    """List the clusters, or look into them."""
    from analogon.operations.clusters.browsing import list_clusters

    context = click.get_current_context()
    if context.invoked_subcommand:
        context.meta["collection"] = collection.name
        return
    listed = list_clusters(collection)
    if as_json:
        show_json(listed)
        return
    _show_tree(listed.clusters, depth, listed.new)
    if listed.hidden:
        say(f"Hidden: {'; '.join(f'{cluster.id} {cluster.label}' for cluster in listed.hidden)}")
    if listed.note:
        say(listed.note)


@clusters.command("show")
@click.argument("cluster_id", type=int, metavar="ID")
@limit_option
@offset_option
@json_option
@with_collection
def show_cluster(collection: "Collection", cluster_id: int, limit: int, offset: int, as_json: bool) -> None:
    """One cluster, with its most typical documents."""
    from analogon.operations.clusters.browsing import get_cluster

    cluster = get_cluster(collection, cluster_id, limit=limit, offset=offset)
    if as_json:
        show_json(cluster)
        return
    show(" > ".join([*(above.label for above in cluster.ancestors), cluster.label]))
    show(f"{format_count(cluster.size, 'document')}: {', '.join(cluster.terms)}")
    _show_labels(cluster, "")
    _show_tree(cluster.children, 1)
    show()
    _show_documents(cluster.documents)


@clusters.command("search")
@click.argument("query")
@with_filters
@json_option
@with_collection
def group_hits(collection: "Collection", query: str, filters: "Filters", as_json: bool) -> None:
    """Group the best 1,000 hits of a search by subject."""
    from analogon.operations.clusters.browsing import cluster_hits

    grouped = cluster_hits(collection, query, filters)
    if as_json:
        show_json(grouped)
        return
    for cluster in grouped.clusters:
        show(f"{cluster.label} ({cluster.size:,})")
        _show_documents(cluster.documents[:SHOWN_HITS])
    say(f"{format_count(grouped.hits, 'hit')} in {format_count(len(grouped.clusters), 'cluster')}.")


@clusters.command()
@click.option("--graphml", type=OUTPUT_PATH, help="Write the graph to this file; - is standard output.")
@within_option
@json_option
@with_collection
def links(collection: "Collection", graphml: Path | None, within: int | None, as_json: bool) -> None:
    """Clusters joined by the phrases that they share."""
    from analogon.operations.clusters.links import as_graphml, cluster_graph

    graph = cluster_graph(collection.require() if graphml else collection, within)
    if graphml:
        write(graphml, [as_graphml(graph)])
    elif as_json:
        show_json(graph)
    else:
        labels = {cluster.id: cluster.label for cluster in graph.clusters}
        for link in graph.links:
            show(f"{link.weight:.2f}  {labels[link.source]} <-> {labels[link.target]}: {', '.join(link.phrases)}")


@clusters.command()
@within_option
@json_option
@with_collection
def trends(collection: "Collection", within: int | None, as_json: bool) -> None:
    """Each cluster's size over time, and the rising phrases."""
    from analogon.operations.clusters.trends import trends as find_trends

    found = find_trends(collection, within)
    if as_json:
        show_json(found)
        return
    if not found.periods:
        say("No clustered document has a date in its metadata.")
        return
    show(f"Documents each {found.unit} from {found.periods[0]} to {found.periods[-1]}:")
    for series in found.clusters:
        show(f"{series.id:>6}  {series.label}: {' '.join(map(str, series.sizes))}")
    if found.rising:
        show(f"Rising since {found.recent_since}:")
    for rising in found.rising:
        show(f"{rising.growth:>5.0f}x  {rising.text} ({rising.recent:,} recent, {rising.earlier:,} earlier)")


@clusters.command()
@json_option
@with_collection
def history(collection: "Collection", as_json: bool) -> None:
    """The kept models, what each changed, and the drift since."""
    from analogon.operations.clusters.history import history as read_history

    _show_history(read_history(collection), as_json)


@clusters.command("go-back")
@click.argument("version")
@json_option
@with_collection
def go_back(collection: "Collection", version: str, as_json: bool) -> None:
    """Make a kept model the live one."""
    from analogon.operations.clusters.history import go_back as publish

    _show_history(publish(collection, version), as_json)


@click.command()
@click.argument("words", nargs=-1, required=True, metavar="PHRASE")
@limit_option
@offset_option
@json_option
@with_collection
def phrase(collection: "Collection", words: tuple[str, ...], limit: int, offset: int, as_json: bool) -> None:
    """A phrase's documents, contexts and related phrases."""
    from analogon.operations.clusters.phrases import phrase_report

    report = phrase_report(collection, " ".join(words), limit=limit, offset=offset)
    if as_json:
        show_json(report)
        return
    for hit in report.contexts:
        show(f"{hit.id}  {hit.title}")
        click.echo(f"    {format_snippet(hit.snippet)}")
    if report.clusters:
        show(f"Clusters: {'; '.join(f'{cluster.label} ({cluster.size:,})' for cluster in report.clusters)}")
    if report.related:
        show(f"Related: {', '.join(related.text for related in report.related)}")
    say(f"In {format_count(report.documents, 'document')}.")


@click.command()
@limit_option
@offset_option
@json_option
@with_collection
def duplicates(collection: "Collection", limit: int, offset: int, as_json: bool) -> None:
    """List the groups of near-duplicates, largest first."""
    from analogon.operations.documents.comparing import list_duplicates

    report = list_duplicates(collection, limit=limit, offset=offset)
    if as_json:
        show_json(report)
        return
    for group in report.groups:
        show(f"{group.original.id}  {group.original.title}  ({format_count(group.size, 'document')})")
        show(f"    {', '.join(copy.id for copy in group.copies)}{', …' if len(group.copies) + 1 < group.size else ''}")
    say(f"{format_count(report.total, 'group')}, with {format_count(report.copies, 'duplicate')}.")


def _show_tree(listed: Sequence["Cluster"], depth: int, new: Sequence[int] = (), indent: str = "") -> None:
    for cluster in listed:
        show(f"{cluster.id:>6} {cluster.size:>8,}  {indent}{cluster.label}{'  [new]' if cluster.id in new else ''}")
        _show_labels(cluster, f"{'':19}{indent}")
        if depth > 1:
            _show_tree(cluster.children, depth - 1, new, f"{indent}  ")


def _show_labels(cluster: "Cluster", indent: str) -> None:
    if len(cluster.labels) > 1:
        for language, label in cluster.labels.items():
            show(f"{indent}{language}: {label}")


def _show_documents(documents: Sequence["DocumentRef"]) -> None:
    for document in documents:
        show(f"    {format_heading(document)}")


def _show_history(kept: "History", as_json: bool) -> None:
    if as_json:
        show_json(kept)
        return
    for run in kept.runs:
        sizes = f"{format_count(run.documents, 'document')}, {format_count(run.clusters, 'cluster')}"
        show(f"{run.version}  {run.built:%Y-%m-%d %H:%M} UTC  {sizes}{'  [live]' if run.live else ''}")
        for change in run.changes:
            into = f" into {', '.join(str(target.id) for target in change.into)}" if change.into else ""
            show(f"    {change.kind}{into}: {change.id} {change.label} ({change.size_before:,} -> {change.size:,})")
    drift = kept.drift
    counts = f"{drift.added:,} added, {drift.replaced:,} replaced, {drift.deleted:,} deleted"
    show(f"Drift {drift.share:.0%}: {counts}; {drift.unfamiliar:,} unlike the model's documents.")


COMMANDS = [clusters, phrase, duplicates]
