// Affine maps are composed and simplified into the form that mlir-opt prints.
// RUN: pyopt %s --canonicalize --check-results --mlir-print-local-scope | FileCheck %s

// Operands of the function become symbols, and constants fold in.
// CHECK-LABEL: func.func @composition(
// CHECK-NEXT: %c2 = arith.constant 2 : index
// CHECK-NEXT: %0 = affine.apply affine_map<()[s0, s1] -> (s0 * 2 + s1)>()[%arg0, %arg1]
// CHECK-NEXT: return %0, %c2, %arg1 : index, index, index
func.func @composition(%i: index, %j: index) -> (index, index, index) {
  %c2 = arith.constant 2 : index
  %c-4 = arith.constant -4 : index
  %a = affine.apply affine_map<(d0, d1) -> (d0 * 4 + d1)>(%i, %c2)
  %r0 = affine.apply affine_map<(d0, d1) -> (d1 + (d0 - 2) floordiv 2)>(%a, %j)
  %r1 = affine.apply affine_map<(d0) -> (d0 mod 3)>(%c-4)
  %r2 = affine.apply affine_map<(d0, d1) -> (d0 + d1 - d0)>(%i, %j)
  return %r0, %r1, %r2 : index, index, index
}

// A symbol divides its own multiple.
// CHECK-LABEL: func.func @semi_affine(
// CHECK-NEXT: %0 = affine.apply affine_map<()[s0, s1] -> (s0 + s1)>()[%arg0, %arg1]
// CHECK-NEXT: return %0 : index
func.func @semi_affine(%i: index, %j: index) -> index {
  %r0 = affine.apply affine_map<()[s0, s1] -> ((s0 * s1) floordiv s1 + s1)>()[%i, %j]
  return %r0 : index
}

// Nested minima merge, results are ordered and stand once, and one result needs no minimum.
// CHECK-LABEL: func.func @extrema(
// CHECK-NEXT: %c8 = arith.constant 8 : index
// CHECK-NEXT: %0 = affine.min affine_map<()[s0, s1] -> (8, s1, s0 + 1)>()[%arg1, %arg0]
// CHECK-NEXT: %1 = affine.apply affine_map<()[s0] -> (s0 * 2)>()[%arg0]
// CHECK-NEXT: return %0, %1, %c8 : index, index, index
func.func @extrema(%i: index, %j: index) -> (index, index, index) {
  %c4 = arith.constant 4 : index
  %a = affine.min affine_map<()[s0] -> (s0, 8, s0)>()[%i]
  %r0 = affine.min affine_map<()[s0, s1] -> (s1 + 1, s0)>()[%a, %j]
  %r1 = affine.max affine_map<()[s0] -> (s0 * 2)>()[%i]
  %r2 = affine.max affine_map<()[s0] -> (s0 * 2, 3)>()[%c4]
  return %r0, %r1, %r2 : index, index, index
}

// The loop's bounds settle a quotient, a remainder and an inner bound.
// CHECK-LABEL: func.func @ranges(
// CHECK-NEXT: affine.for %arg2 = 0 to 4 {
// CHECK-NEXT:   affine.for %arg3 = 0 to 6 {
// CHECK-NEXT:     affine.store %arg0, %arg1[%arg2, 0] : memref<8x8xi32>
// CHECK-NEXT:   }
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @ranges(%x: i32, %m: memref<8x8xi32>) {
  affine.for %a = 0 to 4 {
    affine.for %b = 0 to min affine_map<(d0) -> (d0 + 8, 6)>(%a) {
      %d = affine.apply affine_map<(d0) -> (d0 mod 4)>(%a)
      affine.store %x, %m[%d, %b floordiv 8] : memref<8x8xi32>
    }
  }
  return
}

// A loop that never runs gives its inits. Constant bounds fold in.
// CHECK-LABEL: func.func @loops(
// CHECK-NEXT: affine.parallel (%arg3) = (0) to (4) {
// CHECK-NEXT:   affine.store %arg0, %arg2[%arg3] : memref<8xi32>
// CHECK-NEXT: }
// CHECK-NEXT: return %arg0 : i32
func.func @loops(%x: i32, %y: i32, %m: memref<8xi32>) -> i32 {
  %c4 = arith.constant 4 : index
  %c2 = arith.constant 2 : index
  %r0 = affine.for %a = %c4 to %c2 iter_args(%s = %x) -> i32 {
    %b = arith.addi %s, %y : i32
    affine.yield %b : i32
  }
  affine.parallel (%a) = (0) to (symbol(%c4)) {
    affine.store %x, %m[%a] : memref<8xi32>
  }
  return %r0 : i32
}

// The set takes in its operand, an empty else goes, and so does a test that always holds.
// CHECK-LABEL: func.func @conditions(
// CHECK-NEXT: affine.if affine_set<()[s0] : (s0 + 1 >= 0)>()[%arg1] {
// CHECK-NEXT:   affine.store %arg0, %arg2[] : memref<i32>
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @conditions(%x: i32, %i: index, %m: memref<i32>) {
  %a = affine.apply affine_map<(d0) -> (d0 + 1)>(%i)
  affine.if affine_set<(d0) : (d0 >= 0)>(%a) {
    affine.if affine_set<() : (0 == 0)>() {
      affine.store %x, %m[] : memref<i32>
    }
  } else {
  }
  return
}

// Constant indices and bases, round trips, and digits of basis 1.
// CHECK-LABEL: func.func @digits(
// CHECK-NEXT: %c1 = arith.constant 1 : index
// CHECK-NEXT: %c3 = arith.constant 3 : index
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %0:2 = affine.delinearize_index %arg1 into (2, 4) : index, index
// CHECK-NEXT: %1 = affine.linearize_index [%arg0, %arg1] by (3, 4) : index
// CHECK-NEXT: return %c1, %c3, %arg0, %0#0, %c0, %0#1, %1 : index, index, index, index, index, index, index
func.func @digits(%i: index, %j: index) -> (index, index, index, index, index, index, index) {
  %c7 = arith.constant 7 : index
  %c4 = arith.constant 4 : index
  %c0 = arith.constant 0 : index
  %r0, %r1 = affine.delinearize_index %c7 into (2, %c4) : index, index
  %a, %b = affine.delinearize_index %i into (2, 4) : index, index
  %r2 = affine.linearize_index [%a, %b] by (2, 4) : index
  %r3, %r4, %r5 = affine.delinearize_index %j into (2, 1, %c4) : index, index, index
  %r6 = affine.linearize_index [%c0, %i, %j] by (2, 3, 4) : index
  return %r0, %r1, %r2, %r3, %r4, %r5, %r6 : index, index, index, index, index, index, index
}
