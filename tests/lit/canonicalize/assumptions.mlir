// Each function breaks what some fold would have to assume, so that fold must leave it alone.
// tests/unit/transforms/test_cleanup.py also runs this file under real MLIR, before and after.
// RUN: pyopt %s --canonicalize --mlir-print-local-scope | FileCheck %s

// A cast in a branch says nothing about the other path.
// CHECK-LABEL: func.func @cast_in_branch(
// CHECK: } : tensor<?xf32> to tensor<?xf32>
// CHECK: scf.if
// CHECK-NEXT: tensor.cast
// ARGS: @cast_in_branch(tensor<64xf32>, _, 0)
func.func @cast_in_branch(%x: tensor<?xf32>, %d: tensor<4xf32>, %small: i1) -> tensor<4xf32> {
  %z = arith.constant 0.0 : f32
  %p = tensor.pad %x low[0] high[1] { ^bb0(%i: index): tensor.yield %z : f32 } : tensor<?xf32> to tensor<?xf32>
  %r = scf.if %small -> tensor<4xf32> {
    %s = tensor.cast %p : tensor<?xf32> to tensor<4xf32>
    scf.yield %s : tensor<4xf32>
  } else {
    scf.yield %d : tensor<4xf32>
  }
  return %r : tensor<4xf32>
}

// Nor does a cast say anything before the assertion that guards it.
// CHECK-LABEL: func.func @cast_after_assertion(
// CHECK: linalg.exp {{.*}} -> tensor<?xf32>
// CHECK: cf.assert
// CHECK-NEXT: tensor.cast
func.func @cast_after_assertion(%x: tensor<?xf32>) -> tensor<6xf32> {
  %c0 = arith.constant 0 : index
  %c6 = arith.constant 6 : index
  %e = linalg.exp ins(%x : tensor<?xf32>) outs(%x : tensor<?xf32>) -> tensor<?xf32>
  %n = tensor.dim %e, %c0 : tensor<?xf32>
  %fits = arith.cmpi eq, %n, %c6 : index
  cf.assert %fits, "needs six elements"
  %r = tensor.cast %e : tensor<?xf32> to tensor<6xf32>
  return %r : tensor<6xf32>
}

// Equal dynamic types are not equal sizes, in either order of pack and unpack.
// CHECK-LABEL: func.func @unpack_to_other_size(
// CHECK: return %unpack :
// ARGS: @unpack_to_other_size(tensor<8xf32>, tensor<2x4xf32>, tensor<7xf32>)
func.func @unpack_to_other_size(%x: tensor<?xf32>, %p: tensor<?x4xf32>, %d: tensor<?xf32>) -> tensor<?xf32> {
  %a = linalg.pack %x inner_dims_pos = [0] inner_tiles = [4] into %p : tensor<?xf32> -> tensor<?x4xf32>
  %b = linalg.unpack %a inner_dims_pos = [0] inner_tiles = [4] into %d : tensor<?x4xf32> -> tensor<?xf32>
  return %b : tensor<?xf32>
}

// CHECK-LABEL: func.func @pack_to_other_size(
// CHECK: return %pack :
// ARGS: @pack_to_other_size(tensor<3x4xf32>, tensor<8xf32>, tensor<2x4xf32>)
func.func @pack_to_other_size(%x: tensor<?x4xf32>, %d: tensor<?xf32>, %p: tensor<?x4xf32>) -> tensor<?x4xf32> {
  %b = linalg.unpack %x inner_dims_pos = [0] inner_tiles = [4] into %d : tensor<?x4xf32> -> tensor<?xf32>
  %a = linalg.pack %b inner_dims_pos = [0] inner_tiles = [4] into %p : tensor<?xf32> -> tensor<?x4xf32>
  return %a : tensor<?x4xf32>
}

// The pair does fold where the destination takes its size from the source.
// CHECK-LABEL: func.func @unpack_to_same_size(
// CHECK-NEXT: return %arg0 :
// ARGS: @unpack_to_same_size(tensor<8xf32>, tensor<2x4xf32>)
func.func @unpack_to_same_size(%x: tensor<?xf32>, %p: tensor<?x4xf32>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %x, %c0 : tensor<?xf32>
  %d = tensor.empty(%n) : tensor<?xf32>
  %a = linalg.pack %x inner_dims_pos = [0] inner_tiles = [4] into %p : tensor<?xf32> -> tensor<?x4xf32>
  %b = linalg.unpack %a inner_dims_pos = [0] inner_tiles = [4] into %d : tensor<?x4xf32> -> tensor<?xf32>
  return %b : tensor<?xf32>
}

// The tiles divide the source, but the destination may have more of them.
// CHECK-LABEL: func.func @more_tiles_than_needed(
// CHECK-NEXT: padding_value
// ARGS: @more_tiles_than_needed(_, tensor<3x4xf32>, 1.5)
func.func @more_tiles_than_needed(%x: tensor<8xf32>, %d: tensor<?x4xf32>, %p: f32) -> tensor<?x4xf32> {
  %a = linalg.pack %x padding_value(%p : f32) inner_dims_pos = [0] inner_tiles = [4] into %d
    : tensor<8xf32> -> tensor<?x4xf32>
  return %a : tensor<?x4xf32>
}

// arith.select needs its two tensors to have one shape, which a branch does not.
// CHECK-LABEL: func.func @branch_between_sizes(
// CHECK-NEXT: scf.if
// ARGS: @branch_between_sizes(tensor<3xf32>, tensor<7xf32>, 0)
func.func @branch_between_sizes(%a: tensor<?xf32>, %b: tensor<?xf32>, %c: i1) -> tensor<?xf32> {
  %r = scf.if %c -> tensor<?xf32> {
    scf.yield %a : tensor<?xf32>
  } else {
    scf.yield %b : tensor<?xf32>
  }
  return %r : tensor<?xf32>
}

// Beside a size of 0, the number of elements does not settle a dynamic size.
// CHECK-LABEL: func.func @reshape_of_nothing(
// CHECK: tensor.dim %expanded,
// ARGS: @reshape_of_nothing(tensor<0x3xf32>, 5)
func.func @reshape_of_nothing(%x: tensor<0x?xf32>, %n: index) -> index {
  %c1 = arith.constant 1 : index
  %a = tensor.collapse_shape %x [[0, 1]] : tensor<0x?xf32> into tensor<?xf32>
  %b = tensor.expand_shape %a [[0, 1]] output_shape [0, %n] : tensor<?xf32> into tensor<0x?xf32>
  %d = tensor.dim %b, %c1 : tensor<0x?xf32>
  return %d : index
}

// An empty operand whose subscript is no loop does not make the loops empty.
// CHECK-LABEL: func.func @empty_operand(
// CHECK: linalg.generic
func.func @empty_operand(%e: memref<0xf32>, %m: memref<4xf32>, %v: f32) {
  linalg.generic {indexing_maps = [affine_map<(d0) -> (0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]}
      ins(%e : memref<0xf32>) outs(%m : memref<4xf32>) {
  ^bb0(%a: f32, %b: f32):
    linalg.yield %v : f32
  }
  return
}

// 100 + 92 wraps to -64, so this loop runs four times and not once.
// CHECK-LABEL: func.func @step_wraps(
// CHECK: scf.for
func.func @step_wraps(%x: i32) -> i32 {
  %first = arith.constant 100 : i8
  %end = arith.constant 120 : i8
  %step = arith.constant 92 : i8
  %r = scf.for %i = %first to %end step %step iter_args(%t = %x) -> i32 : i8 {
    %u = arith.addi %t, %x : i32
    scf.yield %u : i32
  }
  return %r : i32
}

// The first digit may be negative, even where its basis is 1.
// CHECK-LABEL: func.func @negative_first_digit(
// CHECK-NEXT: affine.linearize_index disjoint [%arg0, %arg1] by (1, 4)
// CHECK-NEXT: affine.delinearize_index %arg0 into (1, 4)
// ARGS: @negative_first_digit(-1, 2)
func.func @negative_first_digit(%a: index, %b: index) -> (index, index, index) {
  %r = affine.linearize_index disjoint [%a, %b] by (1, 4) : index
  %d:2 = affine.delinearize_index %a into (1, 4) : index, index
  return %r, %d#0, %d#1 : index, index, index
}

// A loop does not free the stack after each iteration, so these scopes are needed.
// An unranked memref takes room on the stack too.
// CHECK-LABEL: func.func @stack_in_loops(
// CHECK-COUNT-2: memref.alloca_scope
func.func @stack_in_loops(%m: memref<1xindex>, %deep: memref<1x1x1x1x1x1xi64>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant 200000 : index
  scf.for %i = %c0 to %n step %c1 {
    memref.alloca_scope {
      %u = memref.cast %deep : memref<1x1x1x1x1x1xi64> to memref<*xi64>
      %r = memref.rank %u : memref<*xi64>
      memref.store %r, %m[%c0] : memref<1xindex>
    }
    memref.alloca_scope {
      %t = memref.alloca() : memref<1024xindex>
      memref.store %i, %t[%c0] : memref<1024xindex>
      %w = memref.load %t[%c0] : memref<1024xindex>
      memref.store %w, %m[%c0] : memref<1xindex>
    }
  }
  return
}

// The outer condition keeps the poison of an extract that is out of range from being tested.
// CHECK-LABEL: func.func @guarded_lane(
// CHECK: scf.if
// CHECK-NEXT: scf.if
func.func @guarded_lane(%v: vector<4xi32>, %i: index, %m: memref<index>) {
  %c4 = arith.constant 4 : index
  %two = arith.constant 2 : i32
  %lane = vector.extract %v[%i] : i32 from vector<4xi32>
  %is_large = arith.cmpi sgt, %lane, %two : i32
  %exists = arith.cmpi ult, %i, %c4 : index
  scf.if %exists {
    scf.if %is_large {
      memref.store %i, %m[] : memref<index>
    }
  }
  return
}
