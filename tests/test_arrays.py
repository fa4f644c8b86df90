from dataclasses import dataclass

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from analogon.arrays import Floats, pack, unpack


@dataclass(frozen=True)
class Holder:
    name: str
    values: list[Floats]


_ARRAYS = arrays(st.sampled_from(["u1", "i4", "u8", "f4", "?"]), array_shapes(max_dims=2, min_side=0))


@given(st.text(), st.lists(_ARRAYS, max_size=4))
def test_arrays_come_back_equal_and_aligned(name, values):
    back = unpack(pack(Holder(name, [array.T for array in values])), Holder)
    assert back.name == name
    for array, original in zip(back.values, values, strict=True):
        np.testing.assert_array_equal(array, original.T, strict=True)
        assert array.flags.aligned


def test_stored_bytes_cannot_become_objects():
    with pytest.raises(ValueError, match="numbers"):
        unpack(pack(np.zeros(1, "<i8")).replace(b"<i8", b"|O8"), Floats)
