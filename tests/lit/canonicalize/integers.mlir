// Integer folds wrap at the type's width, and leave undefined operations in the program.
// RUN: pyopt %s --canonicalize --check-results --mlir-print-local-scope | FileCheck %s

// Constants wrap, and signed and unsigned ops read the same bits differently.
// CHECK-LABEL: func.func @wraps(
// CHECK-NEXT: %c44_i8 = arith.constant 44 : i8
// CHECK-NEXT: %c2_i8 = arith.constant 2 : i8
// CHECK-NEXT: %c100_i8 = arith.constant 100 : i8
// CHECK-NEXT: %c32_i8 = arith.constant 32 : i8
// CHECK-NEXT: return %c44_i8, %c2_i8, %c100_i8, %c32_i8 : i8, i8, i8, i8
func.func @wraps() -> (i8, i8, i8, i8) {
  %a = arith.constant 200 : i8
  %b = arith.constant 100 : i8
  %r0 = arith.addi %a, %b : i8
  %r1 = arith.divui %a, %b : i8
  %r2 = arith.maxsi %a, %b : i8
  %r3 = arith.muli %a, %b : i8
  return %r0, %r1, %r2, %r3 : i8, i8, i8, i8
}

// Each division rounds in its own direction.
// CHECK-LABEL: func.func @rounding(
// CHECK-NEXT: %c-3_i32 = arith.constant -3 : i32
// CHECK-NEXT: %c-4_i32 = arith.constant -4 : i32
// CHECK-NEXT: %c4_i32 = arith.constant 4 : i32
// CHECK-NEXT: %c-1_i32 = arith.constant -1 : i32
// CHECK-NEXT: %c15_i32 = arith.constant 15 : i32
// CHECK-NEXT: return %c-3_i32, %c-4_i32, %c4_i32, %c-1_i32, %c15_i32 : i32, i32, i32, i32, i32
func.func @rounding() -> (i32, i32, i32, i32, i32) {
  %k-7 = arith.constant -7 : i32
  %k2 = arith.constant 2 : i32
  %k7 = arith.constant 7 : i32
  %k28 = arith.constant 28 : i32
  %r0 = arith.divsi %k-7, %k2 : i32
  %r1 = arith.floordivsi %k-7, %k2 : i32
  %r2 = arith.ceildivsi %k7, %k2 : i32
  %r3 = arith.remsi %k-7, %k2 : i32
  %r4 = arith.shrui %k-7, %k28 : i32
  return %r0, %r1, %r2, %r3, %r4 : i32, i32, i32, i32, i32
}

// Division by zero, overflowing division and too wide a shift stay.
// CHECK-LABEL: func.func @undefined(
// CHECK-NEXT: %c7_i32 = arith.constant 7 : i32
// CHECK-NEXT: %c0_i32 = arith.constant 0 : i32
// CHECK-NEXT: %c-2147483648_i32 = arith.constant -2147483648 : i32
// CHECK-NEXT: %c-1_i32 = arith.constant -1 : i32
// CHECK-NEXT: %c32_i32 = arith.constant 32 : i32
// CHECK-NEXT: %0 = arith.divsi %c7_i32, %c0_i32 : i32
// CHECK-NEXT: %1 = arith.divsi %c-2147483648_i32, %c-1_i32 : i32
// CHECK-NEXT: %2 = arith.shli %c7_i32, %c32_i32 : i32
// CHECK-NEXT: return %0, %1, %2 : i32, i32, i32
func.func @undefined() -> (i32, i32, i32) {
  %k7 = arith.constant 7 : i32
  %k0 = arith.constant 0 : i32
  %k-2147483648 = arith.constant -2147483648 : i32
  %k-1 = arith.constant -1 : i32
  %k32 = arith.constant 32 : i32
  %r0 = arith.divsi %k7, %k0 : i32
  %r1 = arith.divsi %k-2147483648, %k-1 : i32
  %r2 = arith.shli %k7, %k32 : i32
  return %r0, %r1, %r2 : i32, i32, i32
}

// Dense constants fold element by element, and poison spreads.
// CHECK-LABEL: func.func @elementwise(
// CHECK-NEXT: %cst = arith.constant dense<[-9, -8]> : vector<2xi32>
// CHECK-NEXT: %0 = ub.poison : i32
// CHECK-NEXT: return %cst, %0 : vector<2xi32>, i32
func.func @elementwise(%x: i32) -> (vector<2xi32>, i32) {
  %a = arith.constant dense<[1, 2]> : vector<2xi32>
  %b = arith.constant dense<10> : vector<2xi32>
  %r0 = arith.subi %a, %b : vector<2xi32>
  %u = ub.poison : i32
  %r1 = arith.addi %x, %u : i32
  return %r0, %r1 : vector<2xi32>, i32
}

// Neutral and absorbing constants, on either side, and equal operands.
// CHECK-LABEL: func.func @identities(
// CHECK-NEXT: %c0_i32 = arith.constant 0 : i32
// CHECK-NEXT: %c-1_i32 = arith.constant -1 : i32
// CHECK-NEXT: return %arg0, %c0_i32, %c0_i32, %arg1, %c0_i32, %c-1_i32 : i32, i32, i32, i32, i32, i32
func.func @identities(%x: i32, %y: i32) -> (i32, i32, i32, i32, i32, i32) {
  %k0 = arith.constant 0 : i32
  %k1 = arith.constant 1 : i32
  %k-1 = arith.constant -1 : i32
  %r0 = arith.addi %k0, %x : i32
  %r1 = arith.muli %x, %k0 : i32
  %r2 = arith.subi %x, %x : i32
  %r3 = arith.minui %y, %y : i32
  %r4 = arith.remui %x, %k1 : i32
  %r5 = arith.ori %x, %k-1 : i32
  return %r0, %r1, %r2, %r3, %r4, %r5 : i32, i32, i32, i32, i32, i32
}

// An op that undoes the one before it.
// CHECK-LABEL: func.func @inverses(
// CHECK-NEXT: %c0_i32 = arith.constant 0 : i32
// CHECK-NEXT: %0 = arith.subi %c0_i32, %arg1 : i32
// CHECK-NEXT: return %arg0, %arg1, %arg0, %0 : i32, i32, i32, i32
func.func @inverses(%x: i32, %y: i32) -> (i32, i32, i32, i32) {
  %d = arith.subi %x, %y : i32
  %r0 = arith.addi %d, %y : i32
  %s = arith.addi %x, %y : i32
  %r1 = arith.subi %s, %x : i32
  %e = arith.xori %x, %y : i32
  %r2 = arith.xori %e, %y : i32
  %r3 = arith.subi %d, %x : i32
  return %r0, %r1, %r2, %r3 : i32, i32, i32, i32
}

// A product is divided again only if it promises not to wrap.
// CHECK-LABEL: func.func @quotient(
// CHECK-NEXT: %0 = arith.muli %arg0, %arg1 overflow<nsw> : i32
// CHECK-NEXT: %1 = arith.divui %0, %arg1 : i32
// CHECK-NEXT: return %arg0, %1 : i32, i32
func.func @quotient(%x: i32, %y: i32) -> (i32, i32) {
  %a = arith.muli %x, %y overflow<nsw> : i32
  %r0 = arith.divsi %a, %y : i32
  %r1 = arith.divui %a, %y : i32
  return %r0, %r1 : i32, i32
}

// A value with its own negation, and a repeated conjunct.
// CHECK-LABEL: func.func @bitwise(
// CHECK-NEXT: %c0_i32 = arith.constant 0 : i32
// CHECK-NEXT: %0 = arith.andi %arg0, %arg1 : i32
// CHECK-NEXT: return %c0_i32, %0 : i32, i32
func.func @bitwise(%x: i32, %y: i32) -> (i32, i32) {
  %k-1 = arith.constant -1 : i32
  %a = arith.xori %x, %k-1 : i32
  %r0 = arith.andi %x, %a : i32
  %b = arith.andi %x, %y : i32
  %r1 = arith.andi %b, %y : i32
  return %r0, %r1 : i32, i32
}

// Constants meet across sums, differences and products.
// CHECK-LABEL: func.func @regrouping(
// CHECK-NEXT: %c30_i32 = arith.constant 30 : i32
// CHECK-NEXT: %c7_i32 = arith.constant 7 : i32
// CHECK-NEXT: %0 = arith.subi %c7_i32, %arg0 : i32
// CHECK-NEXT: %1 = arith.muli %arg0, %c30_i32 : i32
// CHECK-NEXT: %2 = arith.subi %arg0, %arg1 : i32
// CHECK-NEXT: return %0, %1, %2 : i32, i32, i32
func.func @regrouping(%x: i32, %y: i32) -> (i32, i32, i32) {
  %k3 = arith.constant 3 : i32
  %k10 = arith.constant 10 : i32
  %k-1 = arith.constant -1 : i32
  %a = arith.addi %x, %k3 : i32
  %r0 = arith.subi %k10, %a : i32
  %b = arith.muli %x, %k3 : i32
  %r1 = arith.muli %b, %k10 : i32
  %m = arith.muli %y, %k-1 : i32
  %r2 = arith.addi %x, %m : i32
  return %r0, %r1, %r2 : i32, i32, i32
}

// The constants' own sum overflows, so the merged op may not keep nsw. mlir-opt keeps it.
// CHECK-LABEL: func.func @broken_promise(
// CHECK-NEXT: %c-2147483647_i32 = arith.constant -2147483647 : i32
// CHECK-NEXT: %0 = arith.addi %arg0, %c-2147483647_i32 : i32
// CHECK-NEXT: return %0 : i32
func.func @broken_promise(%x: i32) -> i32 {
  %k2147483647 = arith.constant 2147483647 : i32
  %k2 = arith.constant 2 : i32
  %a = arith.addi %x, %k2147483647 overflow<nsw> : i32
  %r0 = arith.addi %a, %k2 overflow<nsw> : i32
  return %r0 : i32
}

// Carries and high halves.
// CHECK-LABEL: func.func @two_results(
// CHECK-NEXT: %c1_i32 = arith.constant 1 : i32
// CHECK-NEXT: %true = arith.constant true
// CHECK-NEXT: %c-14_i32 = arith.constant -14 : i32
// CHECK-NEXT: %c-1_i32 = arith.constant -1 : i32
// CHECK-NEXT: %0 = arith.muli %arg0, %arg1 : i32
// CHECK-NEXT: return %c1_i32, %true, %c-14_i32, %c-1_i32, %0 : i32, i1, i32, i32, i32
func.func @two_results(%x: i32, %y: i32) -> (i32, i1, i32, i32, i32) {
  %k-1 = arith.constant -1 : i32
  %k2 = arith.constant 2 : i32
  %k-7 = arith.constant -7 : i32
  %r0, %r1 = arith.addui_extended %k-1, %k2 : i32, i1
  %r2, %r3 = arith.mulsi_extended %k-7, %k2 : i32
  %r4, %h = arith.mului_extended %x, %y : i32
  return %r0, %r1, %r2, %r3, %r4 : i32, i1, i32, i32, i32
}

// Its folds make its own constants, and must hold for 32 bits too.
// CHECK-LABEL: func.func @index_dialect(
// CHECK-NEXT: %idx-7 = index.constant -7
// CHECK-NEXT: %idx9 = index.constant 9
// CHECK-NEXT: %true = index.bool.constant true
// CHECK-NEXT: %idx3 = index.constant 3
// CHECK-NEXT: %idx4294967296 = index.constant 4294967296
// CHECK-NEXT: %idx6 = index.constant 6
// CHECK-NEXT: %0 = index.add %arg0, %idx6
// CHECK-NEXT: %1 = index.maxs %idx3, %idx4294967296
// CHECK-NEXT: return %0, %true, %1, %idx-7, %idx9 : index, i1, index, index, index
func.func @index_dialect(%i: index) -> (index, i1, index, index, index) {
  %c4 = arith.constant 4 : index
  %k-7 = arith.constant -7 : i32
  %a = index.constant 3
  %w = index.constant 4294967296
  %s = index.add %i, %a
  %r0 = index.add %s, %a
  %r1 = index.cmp slt(%a, %c4)
  %r2 = index.maxs %a, %w
  %r4 = index.mul %a, %a
  %r3 = index.casts %k-7 : i32 to index
  return %r0, %r1, %r2, %r3, %r4 : index, i1, index, index, index
}
