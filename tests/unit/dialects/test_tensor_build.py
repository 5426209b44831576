"""The tensor constructors make valid ops, and the views give back what went in."""

import pyopt
from pyopt.dialects.tensor import build
from pyopt.ir.builder import Builder
from pyopt.ir.types import F32
from pyopt.ir.verifier import verify


def test_constructors_infer_types_and_views_read_them_back():
    module = pyopt.parse("func.func @f(%t: tensor<8x?xf32>, %i: index) { return }")
    end = next(op for op in module.op.walk() if op.name == "func.return")
    builder, (whole, at) = Builder.before(end), end.parent.arguments

    width = build.dim(builder, whole, 1)
    tile = build.extract_slice(builder, whole, [at, 0], [4, width], [2, 1])
    row = build.extract_slice(builder, whole, [at, 0], [1, width], result_type=pyopt.parse_type("tensor<?xf32>"))
    fresh = build.empty(builder, [2, width], F32)
    filled = build.insert_slice(builder, row, fresh, [1, 0], [1, width])
    split = build.expand_shape(builder, tile, [[0, 1], [2]], [2, 2, width])
    merged = build.collapse_shape(builder, split, [[0], [1, 2]])
    widened = build.cast(builder, merged, pyopt.parse_type("tensor<?x?xf32>"))
    verify(module.op)

    assert [str(value.type) for value in (tile, filled, split, merged, widened)] == [
        *("tensor<4x?xf32>", "tensor<2x?xf32>", "tensor<2x2x?xf32>", "tensor<2x?xf32>", "tensor<?x?xf32>")
    ]
    assert (width.op.source, width.op.dimension) == (whole, 1)
    assert (tile.op.offsets, tile.op.sizes, tile.op.strides) == ([at, 0], [4, width], [2, 1])
    assert (row.op.dropped_dims, row.op.kept_sizes, row.op.strides) == ([0], [width], [1, 1])
    assert (filled.op.source, filled.op.inits, fresh.op.sizes) == (row, [fresh], [2, width])
    assert (split.op.reassociation, split.op.output_shape) == ([[0, 1], [2]], [2, 2, width])
    assert build.cast(builder, tile, tile.type) is tile
