// Like assumptions.mlir, for programs that the comparison under real MLIR cannot compile or would misread.
// RUN: pyopt %s --canonicalize --mlir-print-local-scope | FileCheck %s

// affine.apply takes no induction variable as a symbol, and a square cannot be written with dimensions.
// CHECK-LABEL: func.func @symbol_becomes_induction_variable(
// CHECK-NEXT: affine.for %[[I:.*]] = 0 to 4
// CHECK-NEXT: affine.min affine_map<()[s0] -> (s0 * s0)>()[%[[I]]]
func.func @symbol_becomes_induction_variable(%m: memref<4xindex>) {
  %c0 = arith.constant 0 : index
  affine.for %i = 0 to 4 {
    %s = arith.addi %i, %c0 : index
    %q = affine.apply affine_map<()[s0] -> (s0 * s0)>()[%s]
    affine.store %q, %m[%i] : memref<4xindex>
  }
  return
}

// A fill that was given another body is no fill.
// CHECK-LABEL: func.func @fill_with_its_own_body(
// CHECK: "linalg.fill"
// CHECK: tensor.extract
func.func @fill_with_its_own_body(%t: tensor<4xi32>, %x: i32, %i: index) -> i32 {
  %f = "linalg.fill"(%x, %t) <{operandSegmentSizes = array<i32: 1, 1>}> ({
  ^bb0(%a: i32, %b: i32):
    %s = arith.addi %a, %b : i32
    linalg.yield %s : i32
  }) : (i32, tensor<4xi32>) -> tensor<4xi32>
  %e = tensor.extract %f[%i] : tensor<4xi32>
  return %e : i32
}

// A dimension of [1] may have many rows, so one row is not all of the vector.
// CHECK-LABEL: func.func @row_of_scalable_vector(
// CHECK-NEXT: vector.insert
func.func @row_of_scalable_vector(%row: vector<4xf32>, %v: vector<[1]x4xf32>) -> vector<[1]x4xf32> {
  %r = vector.insert %row, %v[0] : vector<4xf32> into vector<[1]x4xf32>
  return %r : vector<[1]x4xf32>
}

// Code that never runs must still verify: 4 elements cannot be reshaped to 6 in one step.
// CHECK-LABEL: func.func @reshapes_never_run(
// CHECK-COUNT-2: tensor.reshape
func.func @reshapes_never_run(%x: tensor<4xf32>, %s: tensor<1xindex>, %t: tensor<2xindex>, %z: f32, %c: i1) -> f32 {
  %c0 = arith.constant 0 : index
  %r = scf.if %c -> f32 {
    %a = tensor.reshape %x(%s) : (tensor<4xf32>, tensor<1xindex>) -> tensor<?xf32>
    %b = tensor.reshape %a(%t) : (tensor<?xf32>, tensor<2xindex>) -> tensor<2x3xf32>
    %e = tensor.extract %b[%c0, %c0] : tensor<2x3xf32>
    scf.yield %e : f32
  } else {
    scf.yield %z : f32
  }
  return %r : f32
}

// arith.select needs its two tensors to have one shape, which a jump does not.
// CHECK-LABEL: func.func @jump_with_either_size(
// CHECK-NEXT: cf.cond_br
func.func @jump_with_either_size(%a: tensor<?xf32>, %b: tensor<?xf32>, %c: i1) -> tensor<?xf32> {
  cf.cond_br %c, ^join(%a : tensor<?xf32>), ^join(%b : tensor<?xf32>)
^join(%r: tensor<?xf32>):
  return %r : tensor<?xf32>
}

// A loop inside a scope does not free the stack either.
// CHECK-LABEL: func.func @loop_in_scope(
// CHECK: memref.alloca_scope
func.func @loop_in_scope(%m: memref<1xindex>, %k: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  memref.alloca_scope {
    scf.for %j = %c0 to %k step %c1 {
      %t = memref.alloca() : memref<1xindex>
      memref.copy %m, %t : memref<1xindex> to memref<1xindex>
    }
  }
  memref.store %k, %m[%c0] : memref<1xindex>
  return
}
