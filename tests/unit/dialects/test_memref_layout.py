"""Strides and offsets, against NumPy's for the same views."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pyopt
from pyopt.dialects.memref import layout
from pyopt.ir.types import DYNAMIC, I8, MemRefType


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("memref<f32>", ((), 0)),
        ("memref<2x?x3x4xf32>", ((DYNAMIC, 12, 4, 1), 0)),
        ("memref<2xf32, strided<[3], offset: ?>>", ((3,), DYNAMIC)),
        ("memref<2x2xf32, affine_map<(i, j)[s] -> ((i + 1) * 8 + j * s + i)>>", ((9, DYNAMIC), 8)),
        ("memref<2x2xf32, affine_map<(i, j)[s] -> (j + s)>>", ((0, 1), DYNAMIC)),
        ("memref<2x2xf32, affine_map<(i, j) -> (j, i)>>", None),
        ("memref<8xf32, affine_map<(i) -> (i floordiv 2)>>", None),
    ],
)
def test_strides_are_read_from_each_kind_of_layout(text, expected):
    assert layout.strides_and_offset(pyopt.parse_type(text)) == expected


@st.composite
def ranges(draw):
    """The size of a dimension, and a slice of it with two or more elements."""
    offset, count, step, rest = (draw(st.integers(least, 3)) for least in (0, 2, 1, 0))
    end = offset + (count - 1) * step + 1
    return end + rest, slice(offset, end, step)


@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(st.lists(ranges(), min_size=2, max_size=3))
def test_a_slice_and_its_collapse_lie_where_numpy_puts_them(dimensions):
    shape, slices = zip(*dimensions, strict=True)
    positions = np.arange(np.prod(shape)).reshape(shape)[slices]
    whole = layout.strides_and_offset(MemRefType(shape, I8))
    part = layout.sliced(whole, [each.start for each in slices], [each.step for each in slices])
    assert part == (tuple(stride // positions.itemsize for stride in positions.strides), positions.flat[0])

    group, gaps = list(range(len(shape))), set(np.diff(positions.ravel()))
    assert layout.is_contiguous(part, group, positions.shape) == (len(gaps) == 1)
    if len(gaps) == 1:
        flat = layout.collapsed(part, [group], positions.shape)
        assert set(flat.strides) == gaps
        assert layout.expanded(flat, [group], positions.shape) == part


@pytest.mark.parametrize(("strides", "dropped"), [("8, 1", [0]), ("48, 1", [1])])
def test_strides_tell_which_unit_dimension_a_subview_drops(strides, dropped):
    module = pyopt.parse(f"""func.func @f(%m: memref<4x6x8xf32>) {{
      memref.subview %m[0, 0, 0][1, 1, 8][1, 1, 1] : memref<4x6x8xf32> to memref<1x8xf32, strided<[{strides}]>>
      return
    }}""")
    assert next(op for op in module.op.walk() if op.name == "memref.subview").dropped_dims == dropped
