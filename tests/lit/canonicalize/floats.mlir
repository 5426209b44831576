// Float folds round at the type's width, and respect NaN and the sign of zero.
// RUN: pyopt %s --canonicalize --check-results --mlir-print-local-scope | FileCheck %s

// 2048 + 1 is not an f16, and 65504 * 65504 is too large for one.
// CHECK-LABEL: func.func @rounds(
// CHECK-NEXT: %cst = arith.constant 2.048000e+03 : f16
// CHECK-NEXT: %cst_0 = arith.constant 0x7C00 : f16
// CHECK-NEXT: return %cst, %cst_0 : f16, f16
func.func @rounds() -> (f16, f16) {
  %a = arith.constant 2048.0 : f16
  %b = arith.constant 1.0 : f16
  %m = arith.constant 65504.0 : f16
  %r0 = arith.addf %a, %b : f16
  %r1 = arith.mulf %m, %m : f16
  return %r0, %r1 : f16, f16
}

// Adding +0 changes -0, and a product with 0 may be NaN or -0.
// CHECK-LABEL: func.func @zeros(
// CHECK-NEXT: %cst = arith.constant 0x7FC00000 : f32
// CHECK-NEXT: %cst_0 = arith.constant -0.000000e+00 : f32
// CHECK-NEXT: %cst_1 = arith.constant 0.000000e+00 : f32
// CHECK-NEXT: %0 = arith.addf %arg0, %cst_1 : f32
// CHECK-NEXT: %1 = arith.mulf %arg0, %cst_1 : f32
// CHECK-NEXT: return %0, %arg0, %1, %cst_1, %cst_0, %cst : f32, f32, f32, f32, f32, f32
func.func @zeros(%f: f32) -> (f32, f32, f32, f32, f32, f32) {
  %plus = arith.constant 0.0 : f32
  %minus = arith.constant -0.0 : f32
  %r0 = arith.addf %f, %plus : f32
  %r1 = arith.addf %f, %minus : f32
  %r2 = arith.mulf %f, %plus : f32
  %r3 = arith.mulf %f, %plus fastmath<nnan,nsz> : f32
  %r4 = arith.minimumf %plus, %minus : f32
  %r5 = arith.divf %plus, %plus : f32
  return %r0, %r1, %r2, %r3, %r4, %r5 : f32, f32, f32, f32, f32, f32
}

// maxnumf ignores a NaN, and x need not equal itself.
// CHECK-LABEL: func.func @nans(
// CHECK-NEXT: %true = arith.constant true
// CHECK-NEXT: %0 = arith.cmpf oeq, %arg0, %arg0 : f32
// CHECK-NEXT: %1 = arith.subf %arg0, %arg0 : f32
// CHECK-NEXT: return %arg0, %0, %true, %arg1, %1 : f32, i1, i1, f32, f32
func.func @nans(%f: f32, %g: f32) -> (f32, i1, i1, f32, f32) {
  %nan = arith.constant 0x7FC00000 : f32
  %r0 = arith.maxnumf %f, %nan : f32
  %r1 = arith.cmpf oeq, %f, %f : f32
  %r2 = arith.cmpf ult, %f, %nan : f32
  %r3 = arith.maximumf %g, %g : f32
  %r4 = arith.subf %f, %f : f32
  return %r0, %r1, %r2, %r3, %r4 : f32, i1, i1, f32, f32
}

// Two negations cancel.
// CHECK-LABEL: func.func @negations(
// CHECK-NEXT: %0 = arith.mulf %arg0, %arg1 : f32
// CHECK-NEXT: return %arg0, %0 : f32, f32
func.func @negations(%f: f32, %g: f32) -> (f32, f32) {
  %a = arith.negf %f : f32
  %b = arith.negf %g : f32
  %r0 = arith.negf %a : f32
  %r1 = arith.mulf %a, %b : f32
  return %r0, %r1 : f32, f32
}

// Math functions of constants, but not outside their domain.
// CHECK-LABEL: func.func @functions(
// CHECK-NEXT: %c9_i32 = arith.constant 9 : i32
// CHECK-NEXT: %c29_i32 = arith.constant 29 : i32
// CHECK-NEXT: %false = arith.constant false
// CHECK-NEXT: %cst = arith.constant 2.500000e+00 : f32
// CHECK-NEXT: %cst_0 = arith.constant -3.000000e+00 : f32
// CHECK-NEXT: %cst_1 = arith.constant -2.500000e+00 : f32
// CHECK-NEXT: %cst_2 = arith.constant 2.000000e+00 : f32
// CHECK-NEXT: %0 = math.sqrt %cst_1 : f32
// CHECK-NEXT: return %cst_2, %0, %cst_0, %cst, %false, %c29_i32, %c9_i32 : f32, f32, f32, f32, i1, i32, i32
func.func @functions() -> (f32, f32, f32, f32, i1, i32, i32) {
  %k7 = arith.constant 7 : i32
  %k3 = arith.constant 3 : i32
  %k2 = arith.constant 2 : i32
  %a = arith.constant -2.5 : f32
  %b = arith.constant 4.0 : f32
  %r0 = math.sqrt %b : f32
  %r1 = math.sqrt %a : f32
  %r2 = math.round %a : f32
  %r3 = math.absf %a : f32
  %r4 = math.isnan %a : f32
  %r5 = math.ctlz %k7 : i32
  %r6 = math.ipowi %k3, %k2 : i32
  return %r0, %r1, %r2, %r3, %r4, %r5, %r6 : f32, f32, f32, f32, i1, i32, i32
}
