"""The garbage collector's setting for processes that are Analogon's own."""

import gc


def collect_garbage_rarely() -> None:
    """Analysis makes millions of small objects and no cycles, so frequent passes over them only cost time."""
    gc.set_threshold(100_000)
