"""Passes move ops on the word of `effects` and `may_trap`, so these pin both for tensors and memrefs."""

import pytest

import pyopt
from pyopt.dialects.memref import ops as memref
from pyopt.ir.effects import is_removable
from pyopt.ir.interfaces import ViewLike

PRELUDE = """
func.func @f(%t: tensor<4xf32>, %d: tensor<?xf32>, %e: tensor<?xf32>, %any: tensor<*xf32>, %pair: tensor<2xf32>,
             %m: memref<4xf32>, %k: memref<4xf32>, %grid: memref<?x?xf32>, %tag: memref<i32>, %shape: memref<1xindex>,
             %rows: memref<?x?xf32, strided<[?, 1]>>, %i: index, %x: f32, %c: i1) {
  %minus = arith.constant -1 : index
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %size = tensor.dim %d, %c0 : tensor<?xf32>
"""
PAD_BODY = "{ ^bb0(%j: index): tensor.yield %x : f32 }"


def read(text):
    module = pyopt.parse(f"{PRELUDE}{text}\nreturn\n}}")
    return next(op for op in module.op.walk() if op.name == "func.return").previous


@pytest.mark.parametrize(
    "text",
    [
        "tensor.extract %t[%c3] : tensor<4xf32>",
        "tensor.insert %x into %t[%c0] : tensor<4xf32>",
        "tensor.extract_slice %t[%c3][2][-3] : tensor<4xf32> to tensor<2xf32>",
        "tensor.extract_slice %d[0][%size][1] : tensor<?xf32> to tensor<?xf32>",
        "tensor.insert_slice %pair into %t[2][2][1] : tensor<2xf32> into tensor<4xf32>",
        "tensor.insert_slice %d into %d[0][%size][1] : tensor<?xf32> into tensor<?xf32>",
        "tensor.dim %d, %c0 : tensor<?xf32>",
        "tensor.cast %t : tensor<4xf32> to tensor<?xf32>",
        "tensor.cast %t : tensor<4xf32> to tensor<*xf32>",
        "tensor.empty(%size, %c4) : tensor<?x?xf32>",
        "tensor.expand_shape %t [[0, 1]] output_shape [2, 2] : tensor<4xf32> into tensor<2x2xf32>",
        "tensor.expand_shape %d [[0, 1]] output_shape [1, %size] : tensor<?xf32> into tensor<1x?xf32>",
        "tensor.concat dim(0) %d, %e : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>",
        f"tensor.pad %d low[1] high[%c3] {PAD_BODY} : tensor<?xf32> to tensor<?xf32>",
        "memref.load %m[%c3] : memref<4xf32>",
        "memref.subview %m[2][2][1] : memref<4xf32> to memref<2xf32, strided<[1], offset: 2>>",
        "memref.cast %m : memref<4xf32> to memref<?xf32, strided<[?], offset: ?>>",
        "memref.cast %grid : memref<?x?xf32> to memref<?x?xf32, strided<[?, 1]>>",
        "memref.collapse_shape %grid [[0, 1]] : memref<?x?xf32> into memref<?xf32>",
        "memref.transpose %m (i) -> (i) : memref<4xf32> to memref<4xf32>",
    ],
)
def test_an_op_that_is_evidently_defined_cannot_trap(text):
    op = read(text)
    assert not op.definition.may_trap(op)


@pytest.mark.parametrize(
    "text",
    [
        "tensor.extract %t[%c4] : tensor<4xf32>",
        "tensor.extract %t[%minus] : tensor<4xf32>",
        "tensor.extract %t[%i] : tensor<4xf32>",
        "tensor.extract %d[%c0] : tensor<?xf32>",
        "tensor.insert %x into %t[%i] : tensor<4xf32>",
        "tensor.extract_slice %t[%c3][2][1] : tensor<4xf32> to tensor<2xf32>",
        "tensor.extract_slice %t[0][2][-1] : tensor<4xf32> to tensor<2xf32>",
        "tensor.extract_slice %t[0][%minus][1] : tensor<4xf32> to tensor<?xf32>",
        "tensor.extract_slice %d[0][1][1] : tensor<?xf32> to tensor<1xf32>",
        "tensor.extract_slice %d[1][%size][1] : tensor<?xf32> to tensor<?xf32>",
        "tensor.extract_slice %e[0][%size][1] : tensor<?xf32> to tensor<?xf32>",
        "tensor.insert_slice %d into %t[0][%c3][1] : tensor<?xf32> into tensor<4xf32>",
        "tensor.insert_slice %d into %e[0][%size][1] : tensor<?xf32> into tensor<?xf32>",
        "tensor.dim %d, %i : tensor<?xf32>",
        "tensor.dim %d, %c3 : tensor<?xf32>",
        "tensor.dim %any, %c0 : tensor<*xf32>",
        "tensor.cast %d : tensor<?xf32> to tensor<4xf32>",
        "tensor.cast %any : tensor<*xf32> to tensor<?xf32>",
        "tensor.bitcast %d : tensor<?xf32> to tensor<4xi32>",
        "tensor.empty(%i) : tensor<?xf32>",
        "tensor.splat %x[%minus] : tensor<?xf32>",
        "tensor.expand_shape %d [[0, 1]] output_shape [2, %size] : tensor<?xf32> into tensor<2x?xf32>",
        "tensor.collapse_shape %t [] : tensor<4xf32> into tensor<f32>",
        "tensor.concat dim(0) %d, %e : (tensor<?xf32>, tensor<?xf32>) -> tensor<8xf32>",
        f"tensor.pad %d low[1] high[%i] {PAD_BODY} : tensor<?xf32> to tensor<?xf32>",
        f"tensor.pad %d low[1] high[1] {PAD_BODY} : tensor<?xf32> to tensor<8xf32>",
        "memref.load %m[%c4] : memref<4xf32>",
        "memref.load %m[%c0] {alignment = 64} : memref<4xf32>",
        "memref.subview %m[%i][2][1] : memref<4xf32> to memref<2xf32, strided<[1], offset: ?>>",
        "memref.cast %grid : memref<?x?xf32> to memref<4x?xf32>",
        "memref.cast %rows : memref<?x?xf32, strided<[?, 1]>> to memref<?x?xf32>",
        "memref.cast %rows : memref<?x?xf32, strided<[?, 1]>> to memref<?x?xf32, strided<[8, 1]>>",
        "memref.collapse_shape %rows [[0, 1]] : memref<?x?xf32, strided<[?, 1]>> into memref<?xf32, strided<[?]>>",
        "memref.reinterpret_cast %m to offset: [0], sizes: [9], strides: [1] : memref<4xf32> to memref<9xf32>",
        "memref.assume_alignment %m, 64 : memref<4xf32>",
        "memref.distinct_objects %m, %k : memref<4xf32>, memref<4xf32>",
        "bufferization.materialize_in_destination %d in %e : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>",
    ],
)
def test_an_op_that_is_undefined_for_some_operands_may_trap(text):
    op = read(text)
    assert op.definition.may_trap(op)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("%r = memref.alloca() : memref<f32>", "ALLOCATE %r"),
        ("%r = memref.realloc %m : memref<4xf32> to memref<8xf32>", "READ %m, FREE %m, ALLOCATE %r, WRITE %r"),
        ("memref.dealloc %m : memref<4xf32>", "FREE %m"),
        ("memref.copy %m, %k : memref<4xf32> to memref<4xf32>", "READ %m, WRITE %k"),
        ("memref.atomic_rmw addf %x, %m[%i] : (f32, memref<4xf32>) -> f32", "READ %m, WRITE %m"),
        ("memref.reshape %m(%shape) : (memref<4xf32>, memref<1xindex>) -> memref<?xf32>", "READ %shape"),
        ("memref.prefetch %m[%i], write, locality<0>, data : memref<4xf32>", "OBSERVABLE"),
        (
            "memref.dma_start %m[%i], %k[%i], %i, %tag[] : memref<4xf32>, memref<4xf32>, memref<i32>",
            "READ %m, WRITE %k, READ %tag, WRITE %tag, OBSERVABLE",
        ),
        ("memref.dma_wait %tag[], %i : memref<i32>", "READ %tag, WRITE %tag, READ, WRITE, OBSERVABLE"),
        ("%r = bufferization.alloc_tensor() : tensor<4xf32>", "ALLOCATE %r"),
        ("%r = bufferization.clone %m : memref<4xf32> to memref<4xf32>", "READ %m, ALLOCATE %r, WRITE %r"),
        ("bufferization.to_tensor %m : memref<4xf32> to tensor<4xf32>", "READ %m"),
        ("bufferization.to_buffer %t : tensor<4xf32> to memref<4xf32>", "READ"),
        ("bufferization.to_buffer %t read_only : tensor<4xf32> to memref<4xf32>", ""),
        (
            "bufferization.materialize_in_destination %t in writable %m : (tensor<4xf32>, memref<4xf32>) -> ()",
            "WRITE %m",
        ),
        ("bufferization.dealloc (%m : memref<4xf32>) if (%c) retain (%k : memref<4xf32>)", "FREE %m"),
    ],
)
def test_effects_name_the_memory_that_is_touched(text, expected):
    op = read(text)
    effects = op.definition.effects(op)
    assert ", ".join(kind.name + (f" {buffer.name}" if buffer else "") for kind, buffer in effects) == expected


def test_a_parallel_insertion_is_not_dead_for_lack_of_results():
    loop = read("""scf.forall (%j) in (2) shared_outs(%out = %t) -> (tensor<4xf32>) {
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %pair into %out[%j][2][2] : tensor<2xf32> into tensor<4xf32>
      }
    }""")
    assert not is_removable(loop.in_parallel.first)
    assert is_removable(loop)


def test_every_memref_op_that_passes_memory_on_is_a_view():
    views = {name.removeprefix("memref.") for name, op in memref.DIALECT.ops.items() if issubclass(op.view, ViewLike)}
    assert views == {
        *("cast", "memory_space_cast", "reinterpret_cast", "assume_alignment", "extract_strided_metadata"),
        *("subview", "view", "transpose", "reshape", "expand_shape", "collapse_shape"),
    }


def test_each_distinct_object_is_a_view_of_its_own_operand():
    op = read("memref.distinct_objects %m, %k : memref<4xf32>, memref<4xf32>")
    assert [op.viewed_by(result).name for result in op.results] == ["%m", "%k"]
