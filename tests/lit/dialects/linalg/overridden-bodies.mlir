// Generic form can give an op a body that its custom form cannot spell. Printing must not change what it computes.
// RUN: pyopt %s | FileCheck %s

// CHECK-LABEL: @another_computation
func.func @another_computation(%a: memref<4xf32>, %outside: f32) {
  // CHECK-NEXT: "linalg.add"
  // CHECK: arith.mulf
  "linalg.add"(%a, %a, %a) <{operandSegmentSizes = array<i32: 2, 1>}> ({
  ^bb0(%x: f32, %y: f32, %old: f32):
    %z = arith.mulf %x, %y : f32
    linalg.yield %z : f32
  }) : (memref<4xf32>, memref<4xf32>, memref<4xf32>) -> ()
  // CHECK: "linalg.sub"
  "linalg.sub"(%a, %a, %a) <{operandSegmentSizes = array<i32: 2, 1>}> ({
  ^bb0(%x: f32, %y: f32, %old: f32):
    %z = arith.subf %y, %x : f32
    linalg.yield %z : f32
  }) : (memref<4xf32>, memref<4xf32>, memref<4xf32>) -> ()
  // CHECK: "linalg.copy"
  // CHECK: linalg.yield %arg1
  "linalg.copy"(%a, %a) <{operandSegmentSizes = array<i32: 1, 1>}> ({
  ^bb0(%x: f32, %old: f32):
    linalg.yield %outside : f32
  }) : (memref<4xf32>, memref<4xf32>) -> ()
  return
}

// CHECK-LABEL: @flags_and_effects
func.func @flags_and_effects(%a: memref<4xf32>) {
  // CHECK-NEXT: "linalg.exp"
  // CHECK: fastmath<afn>
  "linalg.exp"(%a, %a) <{operandSegmentSizes = array<i32: 1, 1>}> ({
  ^bb0(%x: f32, %old: f32):
    %y = math.exp %x fastmath<afn> : f32
    linalg.yield %y : f32
  }) : (memref<4xf32>, memref<4xf32>) -> ()
  // CHECK: "linalg.transpose"
  // CHECK: "other.trace"
  "linalg.transpose"(%a, %a) <{permutation = array<i64: 0>}> ({
  ^bb0(%x: f32, %old: f32):
    "other.trace"(%x) : (f32) -> ()
    linalg.yield %x : f32
  }) : (memref<4xf32>, memref<4xf32>) -> ()
  return
}

// Swapped operands of a commutative op, and a constant that was moved out, change nothing.
// CHECK-LABEL: @the_same_computation
func.func @the_same_computation(%a: memref<4xf32>) {
  %one = arith.constant 1.0 : f32
  // CHECK: linalg.add ins(
  "linalg.add"(%a, %a, %a) <{operandSegmentSizes = array<i32: 2, 1>}> ({
  ^bb0(%x: f32, %y: f32, %old: f32):
    %z = arith.addf %y, %x : f32
    linalg.yield %z : f32
  }) : (memref<4xf32>, memref<4xf32>, memref<4xf32>) -> ()
  // CHECK-NEXT: linalg.reciprocal ins(
  "linalg.reciprocal"(%a, %a) <{operandSegmentSizes = array<i32: 1, 1>}> ({
  ^bb0(%x: f32, %old: f32):
    %y = arith.divf %one, %x : f32
    linalg.yield %y : f32
  }) : (memref<4xf32>, memref<4xf32>) -> ()
  return
}

// The short form has no place for the properties of another dialect's op.
// CHECK-LABEL: @no_short_form
func.func @no_short_form(%a: memref<4xf32>) {
  // CHECK-NEXT: linalg.map ins(
  // CHECK: "other.scale"(%in) <{by = 2 : i64}>
  linalg.map ins(%a : memref<4xf32>) outs(%a : memref<4xf32>) (%x: f32, %old: f32) {
    %y = "other.scale"(%x) <{by = 2}> : (f32) -> f32
    linalg.yield %y : f32
  }
  return
}
