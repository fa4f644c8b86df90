"""`index`: importing files."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from analogon.cli.options import force_option, json_option, replace_option, with_collection, with_reading
from analogon.cli.output import STANDARD_STREAM
from analogon.cli.progress import follow_job, report_and_exit, show_progress

if TYPE_CHECKING:
    from analogon.collection.library import Collection
    from analogon.readers.items import ReadOptions


@click.command()
@click.argument("paths", nargs=-1, type=click.Path(path_type=Path, readable=False, allow_dash=True))
@replace_option
@click.option("--prune", is_flag=True, help="Remove documents whose files or rows are gone from these paths.")
@force_option
@click.option("--from-index", metavar="NAME", help="Import this index, alias or pattern on the search engine instead.")
@with_reading
@json_option
@with_collection
def index(
    collection: "Collection",
    paths: tuple[Path, ...],
    replace: bool,
    prune: bool,
    force: bool,
    from_index: str | None,
    reading: "ReadOptions",
    as_json: bool,
) -> None:
    """Import files and folders; '-' reads standard input.

    It returns when search, key phrases and clusters are ready. Files that have not changed are not parsed again.
    """
    from analogon.operations.ingest.importing import ImportOptions, import_files, import_paths
    from analogon.readers.listing import standard_input

    if bool(paths) == bool(from_index) or (STANDARD_STREAM in paths and len(paths) > 1):
        raise click.UsageError("Name files and folders, or only '-' for standard input, or only --from-index.")
    options = ImportOptions(reading, replace, prune, force)
    with show_progress(collection) as progress:
        if from_index:
            from analogon.operations.ingest.from_index import import_index

            job = import_index(collection, from_index, options, progress)
        elif STANDARD_STREAM in paths:
            with standard_input(sys.stdin.buffer) as file:
                job = import_files(collection, [file], options, progress)
        else:
            job = import_paths(collection, paths, options, progress)
    report_and_exit(follow_job(collection, job), as_json)


COMMANDS = [index]
