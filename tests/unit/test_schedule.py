"""A Schedule applies each primitive in place, keeps handles valid, and changes nothing when it refuses."""

import numpy as np
import pytest

import pyopt
from pyopt.ir.locations import Source
from pyopt.pipeline.checking import compare_modules
from tests.random.harness import needs_mlir
from tests.support import execution

LAYER = """
// ARGS: @layer(tensor<6x5xi32>, _, _, tensor<6x4xi32>)
func.func @layer(%x: tensor<6x5xi32>, %w: tensor<5x4xi32>, %v: i32, %out: tensor<6x4xi32>) -> tensor<6x4xi32> {
  %start = linalg.fill ins(%v : i32) outs(%out : tensor<6x4xi32>) -> tensor<6x4xi32>
  %p = linalg.matmul ins(%x, %w : tensor<6x5xi32>, tensor<5x4xi32>) outs(%start : tensor<6x4xi32>) -> tensor<6x4xi32>
  %r = linalg.mul ins(%p, %p : tensor<6x4xi32>, tensor<6x4xi32>) outs(%out : tensor<6x4xi32>) -> tensor<6x4xi32>
  return %r : tensor<6x4xi32>
}
"""
ANY_ROWS = LAYER[: LAYER.index("func.func")] + LAYER[LAYER.index("func.func") :].replace("<6x", "<?x")


def start(text=LAYER):
    """The module, a schedule of it, and its three ops."""
    module = pyopt.parse(text, "layer.mlir")
    schedule = pyopt.Schedule(module)
    return module, schedule, *[schedule.find(f"linalg.{name}")[0] for name in ("fill", "matmul", "mul")]


def assert_same(text, module):
    after = pyopt.parse(str(module))
    assert compare_modules(pyopt.parse(text).op, after.op, Source("layer.mlir", text)).verdict == "same"


@pytest.mark.parametrize("text", [LAYER, ANY_ROWS], ids=["static", "dynamic"])
def test_all_the_primitives_in_turn(text):
    module, schedule, fill, matmul, square = start(text)
    [rows] = schedule.tile(matmul, [4]).loops
    schedule.fuse_producer(fill, rows)
    schedule.fuse_consumer(square, rows)
    [depth] = schedule.tile(matmul, [0, 0, 2]).loops
    assert all(rows.encloses(op) for op in module.walk() if op.name.startswith("linalg."))
    schedule.peel(depth)
    assert schedule.unroll(depth).loop is None
    assert len(schedule.find("linalg.matmul")) == 3
    assert schedule.hoist(rows).ops
    assert_same(text, module)


def test_a_merged_loop_answers_to_both_handles():
    module, schedule, _, matmul, square = start()
    [first], [second] = schedule.tile(matmul, [4]).loops, schedule.tile(square, [4]).loops
    assert schedule.fuse_loops(second, first) is first
    assert schedule.peel(second).main is first
    assert_same(LAYER, module)


def test_a_split_reduction_answers_to_the_handle_of_the_op():
    module, schedule, _, matmul, _ = start()
    split = schedule.tile_reduction(matmul, [0, 0, 2])
    assert [op.name for op in (*split.inits, split.op, *split.merges)] == [
        "linalg.fill",
        "linalg.generic",
        "linalg.reduce",
    ]
    assert schedule.tile(matmul, [3]).op is split.op
    assert_same(LAYER, module)


def tiled_for_five_threads(text):
    """Each gets two rows, so the fifth would start at row 8 of 6."""
    module, schedule, fill, matmul, square = start(text)
    [threads] = schedule.tile(matmul, num_threads=[5], loop="forall").loops
    schedule.fuse_producer(fill, threads)
    schedule.fuse_consumer(square, threads)
    return module


@pytest.mark.parametrize("text", [LAYER, ANY_ROWS], ids=["static", "dynamic"])
def test_threads_without_work_do_not_hinder_fusion(text):
    assert_same(text, tiled_for_five_threads(text))


@needs_mlir
def test_threads_without_work_pass_the_bounds_checks_of_mlir():
    assert not execution.difference(ANY_ROWS, str(tiled_for_five_threads(ANY_ROWS)))


def test_a_refusal_is_located_and_changes_nothing():
    module, schedule, _, matmul, _ = start()
    before = str(module)
    with pytest.raises(
        pyopt.Refused, match=r"^layer\.mlir:5:8: error: not tiled: its loop d2 is a reduction"
    ) as caught:
        schedule.tile(matmul, [2, 0, 2], loop="forall")
    remark = caught.value.remark
    assert (remark.code, remark.location.file, remark.location.line, remark.location.column) == (
        "parallel-reduction",
        "layer.mlir",
        5,
        8,
    )
    assert str(module) == before


def test_steps_that_make_no_sense_are_refused():
    _, schedule, fill, matmul, square = start()
    outer, inner = schedule.tile(matmul, [2, 2]).loops
    [gone] = schedule.tile(square, [3]).loops
    schedule.unroll(gone)
    steps = {
        "not-a-loop": lambda: schedule.fuse_loops(outer, fill),
        "other-block": lambda: schedule.fuse_loops(outer, inner),
        "not-tilable": lambda: schedule.tile(outer, [2]),
        "bad-size": lambda: schedule.tile(fill, [inner.body.arguments[0]]),
        "bad-mapping": lambda: schedule.tile(fill, [2], mapping=pyopt.parse_attribute("[#gpu.block<x>]")),
        "no-reduction-cut": lambda: schedule.tile_reduction(fill, [2]),
        "erased": lambda: schedule.peel(gone),
    }
    for code, step in steps.items():
        with pytest.raises(pyopt.Refused) as caught:
            step()
        assert caught.value.remark.code == code


def test_sizes_are_checked_before_anything_changes():
    module, schedule, _, matmul, _ = start()
    before = str(module)
    for sizes, error in ((4, TypeError), ([2.5], TypeError), ([2, None], TypeError), ([2**70], ValueError)):
        with pytest.raises(error, match="'sizes' "):
            schedule.tile(matmul, sizes)
    assert str(module) == before
    assert len(schedule.tile(matmul, np.array([4, 3])).loops) == 2
