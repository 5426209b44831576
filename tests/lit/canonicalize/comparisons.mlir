// Comparisons and selections.
// RUN: pyopt %s --canonicalize --check-results --mlir-print-local-scope | FileCheck %s

// Known answers, and the constant moves to the right.
// CHECK-LABEL: func.func @integers(
// CHECK-NEXT: %c2_i32 = arith.constant 2 : i32
// CHECK-NEXT: %false = arith.constant false
// CHECK-NEXT: %true = arith.constant true
// CHECK-NEXT: %0 = arith.cmpi sgt, %arg0, %c2_i32 : i32
// CHECK-NEXT: return %false, %true, %0 : i1, i1, i1
func.func @integers(%x: i32) -> (i1, i1, i1) {
  %k-1 = arith.constant -1 : i32
  %k2 = arith.constant 2 : i32
  %r0 = arith.cmpi ult, %k-1, %k2 : i32
  %r1 = arith.cmpi sle, %x, %x : i32
  %r2 = arith.cmpi slt, %k2, %x : i32
  return %r0, %r1, %r2 : i1, i1, i1
}

// A negated comparison becomes the opposite one.
// CHECK-LABEL: func.func @negated(
// CHECK-NEXT: %0 = arith.cmpi sge, %arg0, %arg1 : i32
// CHECK-NEXT: return %0 : i1
func.func @negated(%x: i32, %y: i32) -> i1 {
  %t = arith.constant true
  %a = arith.cmpi slt, %x, %y : i32
  %r0 = arith.xori %a, %t : i1
  return %r0 : i1
}

// Equality does not need the extension.
// CHECK-LABEL: func.func @extensions(
// CHECK-NEXT: %0 = arith.cmpi eq, %arg0, %arg1 : i1
// CHECK-NEXT: return %0, %arg0 : i1, i1
func.func @extensions(%p: i1, %q: i1) -> (i1, i1) {
  %k0 = arith.constant 0 : i32
  %a = arith.extui %p : i1 to i32
  %b = arith.extui %q : i1 to i32
  %r0 = arith.cmpi eq, %a, %b : i32
  %r1 = arith.cmpi ne, %a, %k0 : i32
  return %r0, %r1 : i1, i1
}

// A known, repeated or negated condition, and a choice between 1 and 0.
// CHECK-LABEL: func.func @selections(
// CHECK-NEXT: %0 = arith.select %arg3, %arg0, %arg2 : i32
// CHECK-NEXT: %1 = arith.select %arg4, %arg1, %arg0 : i32
// CHECK-NEXT: %2 = arith.extui %arg3 : i1 to i32
// CHECK-NEXT: return %arg0, %0, %1, %2 : i32, i32, i32, i32
func.func @selections(%x: i32, %y: i32, %z: i32, %p: i1, %q: i1) -> (i32, i32, i32, i32) {
  %k1 = arith.constant 1 : i32
  %k0 = arith.constant 0 : i32
  %t = arith.constant true
  %r0 = arith.select %t, %x, %y : i32
  %a = arith.select %p, %x, %y : i32
  %r1 = arith.select %p, %a, %z : i32
  %not = arith.xori %q, %t : i1
  %r2 = arith.select %not, %x, %y : i32
  %r3 = arith.select %p, %k1, %k0 : i32
  return %r0, %r1, %r2, %r3 : i32, i32, i32, i32
}
