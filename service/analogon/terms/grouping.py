"""SHIM"""

from analogon.grouping import best_first as best_first
from analogon.grouping import by_owner as by_owner
from analogon.grouping import connected_components as components  # noqa: F401
from analogon.grouping import factorise as numbered  # noqa: F401
from analogon.grouping import mark_run_starts as heads  # noqa: F401
from analogon.grouping import places_in_runs as places_in_runs
from analogon.grouping import positions_of as positions_of
from analogon.grouping import rows_in as rows_in
from analogon.grouping import stably_sorted as stably_sorted
from analogon.grouping import top_rows as top_rows
