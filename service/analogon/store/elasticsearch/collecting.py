"""Integers of every match in one answer. It reads one snapshot, and costs a small fraction of fetching as many hits.

They travel as bytes in Base64, which takes the engine half as long as writing a list of numbers.
"""

import base64

import numpy as np

from analogon.arrays import Longs
from analogon.store.elasticsearch.aliases import Json

_BEGIN = "state.bytes = new byte[4096]; state.used = new int[1];"
_MAKE_ROOM = """
byte[] bytes = state.bytes; int[] used = state.used; int at = used[0]; long value;
if (at + 1024 > bytes.length) {
  byte[] more = new byte[2 * bytes.length]; System.arraycopy(bytes, 0, more, 0, at); state.bytes = more; bytes = more;
}
"""
_APPEND = " ".join(f"bytes[at++] = (byte) (value >> {shift});" for shift in range(0, 64, 8))
_END = """
byte[] all = new byte[state.used[0]]; System.arraycopy(state.bytes, 0, all, 0, all.length);
return Base64.getEncoder().encodeToString(all);
"""


def collect(*expressions: str) -> Json:
    """The part of a search body that returns these for every match."""
    appends = " ".join(f"value = {expression}; {_APPEND}" for expression in expressions)
    script = {
        "init_script": _BEGIN,
        "map_script": f"{_MAKE_ROOM} {appends} used[0] = at;",
        "combine_script": _END,
        "reduce_script": "return states",
    }
    return {"size": 0, "track_total_hits": False, "aggs": {"all": {"scripted_metric": script}}}


def collected(reply: Json | None) -> Longs:
    shards = reply["aggregations"]["all"]["value"] if reply else []
    return np.frombuffer(b"".join(base64.b64decode(found or "") for found in shards), "<i8")
