// Casts of scalars fold where nothing is lost.
// RUN: pyopt %s --canonicalize --check-results --mlir-print-local-scope | FileCheck %s

// Integers extend by their kind, and floats convert if they fit.
// CHECK-LABEL: func.func @constants(
// CHECK-NEXT: %c-2_i32 = arith.constant -2 : i32
// CHECK-NEXT: %c254_i32 = arith.constant 254 : i32
// CHECK-NEXT: %cst = arith.constant 2.540000e+02 : f32
// CHECK-NEXT: %c2_i32 = arith.constant 2 : i32
// CHECK-NEXT: %cst_0 = arith.constant 2.500000e+00 : f16
// CHECK-NEXT: return %c-2_i32, %c254_i32, %cst, %c2_i32, %cst_0 : i32, i32, f32, i32, f16
func.func @constants() -> (i32, i32, f32, i32, f16) {
  %a = arith.constant -2 : i8
  %b = arith.constant 2.5 : f32
  %r0 = arith.extsi %a : i8 to i32
  %r1 = arith.extui %a : i8 to i32
  %r2 = arith.uitofp %a : i8 to f32
  %r3 = arith.fptosi %b : f32 to i32
  %r4 = arith.truncf %b : f32 to f16
  return %r0, %r1, %r2, %r3, %r4 : i32, i32, f32, i32, f16
}

// 0.1 is no f16, and 300 is no i8.
// CHECK-LABEL: func.func @unfit(
// CHECK-NEXT: %cst = arith.constant 1.000000e-01 : f32
// CHECK-NEXT: %cst_0 = arith.constant 3.000000e+02 : f32
// CHECK-NEXT: %0 = arith.truncf %cst : f32 to f16
// CHECK-NEXT: %1 = arith.fptosi %cst_0 : f32 to i8
// CHECK-NEXT: return %0, %1 : f16, i8
func.func @unfit() -> (f16, i8) {
  %a = arith.constant 0.1 : f32
  %b = arith.constant 300.0 : f32
  %r0 = arith.truncf %a : f32 to f16
  %r1 = arith.fptosi %b : f32 to i8
  return %r0, %r1 : f16, i8
}

// 2^60 + 2^36 + 1 rounds up to an f32, but would round down by way of an f64.
// CHECK-LABEL: func.func @rounded_once(
// CHECK-NEXT: %cst = arith.constant 1.15292164E+18 : f32
// CHECK-NEXT: return %cst : f32
func.func @rounded_once() -> f32 {
  %a = arith.constant 1152921573326323713 : i64
  %r0 = arith.sitofp %a : i64 to f32
  return %r0 : f32
}

// One cast does the work of two.
// CHECK-LABEL: func.func @integer_chains(
// CHECK-NEXT: %c24_i32 = arith.constant 24 : i32
// CHECK-NEXT: %0 = arith.extui %arg1 : i1 to i32
// CHECK-NEXT: %1 = arith.extui %arg1 : i1 to i64
// CHECK-NEXT: %2 = arith.trunci %arg0 : i32 to i8
// CHECK-NEXT: %3 = arith.index_cast %arg0 : i32 to index
// CHECK-NEXT: %4 = arith.andi %arg1, %arg2 : i1
// CHECK-NEXT: %5 = arith.extui %4 : i1 to i8
// CHECK-NEXT: %6 = arith.shrui %arg0, %c24_i32 : i32
// CHECK-NEXT: %7 = arith.trunci %6 : i32 to i8
// CHECK-NEXT: return %0, %1, %2, %3, %5, %7 : i32, i64, i8, index, i8, i8
func.func @integer_chains(%x: i32, %p: i1, %q: i1) -> (i32, i64, i8, index, i8, i8) {
  %k24 = arith.constant 24 : i32
  %a = arith.extui %p : i1 to i8
  %r0 = arith.extui %a : i8 to i32
  %r1 = arith.extsi %a : i8 to i64
  %b = arith.extsi %x : i32 to i64
  %r2 = arith.trunci %b : i64 to i8
  %r3 = arith.index_cast %b : i64 to index
  %e = arith.extui %q : i1 to i8
  %r4 = arith.andi %a, %e : i8
  %s = arith.shrsi %x, %k24 : i32
  %r5 = arith.trunci %s : i32 to i8
  return %r0, %r1, %r2, %r3, %r4, %r5 : i32, i64, i8, index, i8, i8
}

// A round trip through a wider type is exact. One through a narrower type needs `contract`.
// CHECK-LABEL: func.func @float_chains(
// CHECK-NEXT: %0 = arith.truncf %arg2 : f32 to f16
// CHECK-NEXT: %1 = arith.extf %0 : f16 to f32
// CHECK-NEXT: %2 = arith.sitofp %arg0 : i32 to f32
// CHECK-NEXT: return %arg1, %arg1, %1, %2 : f32, f32, f32, f32
func.func @float_chains(%x: i32, %f: f32, %g: f32) -> (f32, f32, f32, f32) {
  %a = arith.extf %f : f32 to f64
  %r0 = arith.truncf %a : f64 to f32
  %b = arith.truncf %f fastmath<contract> : f32 to f16
  %r1 = arith.extf %b fastmath<contract> : f16 to f32
  %d = arith.truncf %g : f32 to f16
  %r2 = arith.extf %d : f16 to f32
  %e = arith.sitofp %x : i32 to f64
  %r3 = arith.truncf %e : f64 to f32
  return %r0, %r1, %r2, %r3 : f32, f32, f32, f32
}

// The high bits are gone. mlir-opt drops both casts.
// CHECK-LABEL: func.func @lossy_round_trip(
// CHECK-NEXT: %0 = arith.index_cast %arg0 : index to i8
// CHECK-NEXT: %1 = arith.index_cast %0 : i8 to index
// CHECK-NEXT: return %1 : index
func.func @lossy_round_trip(%i: index) -> index {
  %a = arith.index_cast %i : index to i8
  %r0 = arith.index_cast %a : i8 to index
  return %r0 : index
}

// A conversion and its reverse.
// CHECK-LABEL: func.func @conversion_casts(
// CHECK-NEXT: return %arg0 : i32
func.func @conversion_casts(%x: i32) -> i32 {
  %a = builtin.unrealized_conversion_cast %x : i32 to f32
  %r0 = builtin.unrealized_conversion_cast %a : f32 to i32
  return %r0 : i32
}
