// Where constants go, which unused ops are erased, and what the options do.
// RUN: pyopt %s --canonicalize --allow-unregistered-dialect > %t
// RUN: FileCheck %s < %t
// RUN: pyopt %s --canonicalize="disable-patterns=combine_constants region-simplify=disabled" --allow-unregistered-dialect | FileCheck %s --check-prefix=LESS
// RUN: not pyopt %s --canonicalize="max-iterations=1 test-convergence" --allow-unregistered-dialect 2>&1 | FileCheck %s --check-prefix=LIMIT
// RUN: pyopt %s --canonicalize="top-down=true region-simplify=aggressive max-iterations=10 test-convergence" --canonicalize --allow-unregistered-dialect | diff %t -

// LIMIT: error: canonicalize stopped at its limit while ops were still changing

// The leading constants keep their order. Each later one goes to the front, unless an equal one is there.
// CHECK-LABEL: func.func @constant_order(
// CHECK-NEXT: %c4_i32 = arith.constant 4
// CHECK-NEXT: %c3_i32 = arith.constant 3
// CHECK-NEXT: %c1_i32 = arith.constant 1
// CHECK-NEXT: %c2_i32 = arith.constant 2
// CHECK-NEXT: "other.use"(%c1_i32, %c2_i32)
// CHECK-NEXT: scf.if %arg0 {
// CHECK-NEXT: "other.use"(%c3_i32, %c1_i32, %c4_i32)
func.func @constant_order(%p: i1) {
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  "other.use"(%one, %two) : (i32, i32) -> ()
  %three = arith.constant 3 : i32
  scf.if %p {
    %again = arith.constant 1 : i32
    %four = arith.constant 4 : i32
    "other.use"(%three, %again, %four) : (i32, i32, i32) -> ()
  }
  return
}

// An op of another dialect may be isolated, so constants stay inside it. It may have effects, so it stays too.
// CHECK-LABEL: func.func @unknown_op(
// CHECK-NEXT: "other.region"() ({
// CHECK-NEXT: %c2_i32 = arith.constant 2
// CHECK-NEXT: "other.use"(%c2_i32)
func.func @unknown_op() {
  %unused = "other.region"() ({
    %one = arith.constant 1 : i32
    %two = arith.addi %one, %one : i32
    "other.use"(%two) : (i32) -> ()
  }) : () -> i32
  return
}

// Reads, allocations and loops without effects go when they are unused. Writes stay.
// CHECK-LABEL: func.func @dead_ops(
// CHECK-NEXT: affine.for
// CHECK-NEXT: affine.store
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @dead_ops(%m: memref<4xi32>, %x: i32) {
  %buffer = memref.alloc() : memref<4xi32>
  affine.for %i = 0 to 4 {
    %a = affine.load %m[%i] : memref<4xi32>
    %b = arith.addi %a, %a : i32
  }
  affine.for %i = 0 to 4 {
    affine.store %x, %m[%i] : memref<4xi32>
  }
  return
}

// CHECK-LABEL: func.func @one_pattern(
// CHECK: arith.addi %arg0, %c2_i32
// LESS-LABEL: func.func @one_pattern(
// LESS: %0 = arith.addi %arg0, %c1_i32
// LESS-NEXT: arith.addi %0, %c1_i32
func.func @one_pattern(%x: i32) -> i32 {
  %one = arith.constant 1 : i32
  %a = arith.addi %x, %one : i32
  %b = arith.addi %one, %a : i32
  return %b : i32
}

// CHECK-LABEL: func.func @dead_argument(
// CHECK: ^bb1: // 2 preds
// LESS-LABEL: func.func @dead_argument(
// LESS: ^bb1(%0: i32):
func.func @dead_argument(%x: i32, %p: i1) {
  cf.br ^again(%x : i32)
^again(%a: i32):
  cf.cond_br %p, ^again(%a : i32), ^end
^end:
  return
}

// What an unknown terminator passes is unknown, so the arguments of its successors stay.
// CHECK-LABEL: func.func @unknown_terminator(
// CHECK: ^bb1(%0: i32):
func.func @unknown_terminator(%x: i32) {
  "other.jump"(%x)[^end] : (i32) -> ()
^end(%a: i32):
  return
}

// In a graph region an op may use itself. The pass must still end.
// CHECK-LABEL: module @cycles
// CHECK: %0 = arith.addi %0, %c0_i32
// CHECK: "other.use"(%0, %1)
module @cycles {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %a = arith.addi %a, %zero : i32
  %b = arith.addi %b, %one : i32
  "other.use"(%a, %b) : (i32, i32) -> ()
}
