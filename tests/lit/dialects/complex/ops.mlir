// Every op of the dialect is read, and printed as mlir-opt prints it, also after a trip through generic form.
// RUN: pyopt %s --split-input-file --mlir-print-op-generic | pyopt --split-input-file --mlir-print-local-scope \
// RUN:   | FileCheck %s

// CHECK:      func.func @arithmetic(%arg0: complex<f32>, %arg1: complex<f32>, %arg2: i16) {
// CHECK-NEXT: %0 = complex.add %arg0, %arg1 : complex<f32>
// CHECK-NEXT: %1 = complex.sub %arg0, %arg1 fastmath<nnan,ninf> : complex<f32>
// CHECK-NEXT: %2 = complex.mul %arg0, %arg1 {note} : complex<f32>
// CHECK-NEXT: %3 = complex.div %arg0, %arg1 fastmath<fast> : complex<f32>
// CHECK-NEXT: %4 = complex.pow %arg0, %arg1 : complex<f32>
// CHECK-NEXT: %5 = complex.atan2 %arg0, %arg1 : complex<f32>
// CHECK-NEXT: %6 = complex.powi %arg0, %arg2 : complex<f32>, i16
// CHECK-NEXT: %7 = complex.powi %arg0, %arg2 fastmath<none> : complex<f32>, i16
// CHECK-NEXT: %8 = complex.eq %arg0, %arg1 : complex<f32>
// CHECK-NEXT: %9 = complex.neq %arg0, %arg1 : complex<f32>
// CHECK-NEXT: return
// CHECK-NEXT: }
func.func @arithmetic(%z: complex<f32>, %w: complex<f32>, %n: i16) {
  complex.add %z, %w : complex<f32>
  complex.sub %z, %w fastmath<nnan, ninf> : complex<f32>
  complex.mul %z, %w fastmath<none> {note} : complex<f32>
  complex.div %z, %w fastmath<fast> : complex<f32>
  complex.pow %z, %w : complex<f32>
  complex.atan2 %z, %w : complex<f32>
  complex.powi %z, %n : complex<f32>, i16
  complex.powi %z, %n fastmath<none> : complex<f32>, i16
  complex.eq %z, %w : complex<f32>
  complex.neq %z, %w : complex<f32>
  return
}

// -----

// CHECK:      func.func @functions(%arg0: complex<f64>) {
// CHECK-NEXT: %0 = complex.neg %arg0 : complex<f64>
// CHECK-NEXT: %1 = complex.conj %arg0 : complex<f64>
// CHECK-NEXT: %2 = complex.sign %arg0 : complex<f64>
// CHECK-NEXT: %3 = complex.sqrt %arg0 fastmath<afn> : complex<f64>
// CHECK-NEXT: %4 = complex.rsqrt %arg0 : complex<f64>
// CHECK-NEXT: %5 = complex.exp %arg0 : complex<f64>
// CHECK-NEXT: %6 = complex.expm1 %arg0 : complex<f64>
// CHECK-NEXT: %7 = complex.log %arg0 : complex<f64>
// CHECK-NEXT: %8 = complex.log1p %arg0 : complex<f64>
// CHECK-NEXT: %9 = complex.sin %arg0 : complex<f64>
// CHECK-NEXT: %10 = complex.cos %arg0 : complex<f64>
// CHECK-NEXT: %11 = complex.tan %arg0 : complex<f64>
// CHECK-NEXT: %12 = complex.tanh %arg0 : complex<f64>
// CHECK-NEXT: return
// CHECK-NEXT: }
func.func @functions(%z: complex<f64>) {
  complex.neg %z : complex<f64>
  complex.conj %z : complex<f64>
  complex.sign %z : complex<f64>
  complex.sqrt %z fastmath<afn> : complex<f64>
  complex.rsqrt %z : complex<f64>
  complex.exp %z : complex<f64>
  complex.expm1 %z : complex<f64>
  complex.log %z : complex<f64>
  complex.log1p %z : complex<f64>
  complex.sin %z : complex<f64>
  complex.cos %z : complex<f64>
  complex.tan %z : complex<f64>
  complex.tanh %z : complex<f64>
  return
}

// -----

// CHECK:      func.func @parts() attributes {a.short = #complex.number<:f32 1.000000e-01, -2.000000e+00> : complex<f32>, a.typed = #complex.number<:f64 1.000000e+00, 0.000000e+00> : complex<f64>} {
// CHECK-NEXT: %cst = complex.constant [1.500000e+00 : f32, -2.000000e+00 : f32] : complex<f32>
// CHECK-NEXT: %cst_0 = complex.constant [1 : i8, 2 : i8] : complex<i8>
// CHECK-NEXT: %0 = complex.re %cst : complex<f32>
// CHECK-NEXT: %1 = complex.im %cst fastmath<nsz> : complex<f32>
// CHECK-NEXT: %2 = complex.abs %cst : complex<f32>
// CHECK-NEXT: %3 = complex.angle %cst : complex<f32>
// CHECK-NEXT: %4 = complex.create %1, %0 : complex<f32>
// CHECK-NEXT: %5 = complex.bitcast %cst : complex<f32> to i64
// CHECK-NEXT: %6 = complex.bitcast %5 : i64 to complex<f32>
// CHECK-NEXT: return
// CHECK-NEXT: }
func.func @parts() attributes {
    a.short = #complex.number<:f32 0.1, -2.0>, a.typed = #complex.number<:f64 1.0, 0.0> : complex<f64>} {
  %z = complex.constant [1.5 : f32, -2.0 : f32] : complex<f32>
  %i = complex.constant [1 : i8, 2 : i8] : complex<i8>
  %re = complex.re %z : complex<f32>
  %im = complex.im %z fastmath<nsz> : complex<f32>
  complex.abs %z : complex<f32>
  complex.angle %z : complex<f32>
  complex.create %im, %re : complex<f32>
  %bits = complex.bitcast %z : complex<f32> to i64
  complex.bitcast %bits : i64 to complex<f32>
  return
}
