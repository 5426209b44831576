// Every op of the dialect is read, and printed as mlir-opt prints it, also after a trip through generic form.
// RUN: pyopt %s --mlir-print-local-scope | FileCheck %s
// RUN: pyopt %s --mlir-print-op-generic | pyopt --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: @floats(
func.func @floats(%x: f32, %v: vector<4xf64>) {
  // CHECK-NEXT: %0 = math.absf %arg0 : f32
  math.absf %x : f32
  // CHECK-NEXT: %1 = math.ceil %arg0 : f32
  math.ceil %x : f32
  // CHECK-NEXT: %2 = math.floor %arg0 : f32
  math.floor %x : f32
  // CHECK-NEXT: %3 = math.round %arg0 : f32
  math.round %x : f32
  // CHECK-NEXT: %4 = math.roundeven %arg0 : f32
  math.roundeven %x : f32
  // CHECK-NEXT: %5 = math.trunc %arg0 : f32
  math.trunc %x : f32
  // CHECK-NEXT: %6 = math.sin %arg0 : f32
  math.sin %x : f32
  // CHECK-NEXT: %7 = math.cos %arg0 : f32
  math.cos %x : f32
  // CHECK-NEXT: %8 = math.tan %arg0 : f32
  math.tan %x : f32
  // CHECK-NEXT: %9 = math.asin %arg0 : f32
  math.asin %x : f32
  // CHECK-NEXT: %10 = math.acos %arg0 : f32
  math.acos %x : f32
  // CHECK-NEXT: %11 = math.atan %arg0 : f32
  math.atan %x : f32
  // CHECK-NEXT: %12 = math.sinh %arg0 : f32
  math.sinh %x : f32
  // CHECK-NEXT: %13 = math.cosh %arg0 : f32
  math.cosh %x : f32
  // CHECK-NEXT: %14 = math.tanh %arg0 : f32
  math.tanh %x : f32
  // CHECK-NEXT: %15 = math.asinh %arg0 : f32
  math.asinh %x : f32
  // CHECK-NEXT: %16 = math.acosh %arg0 : f32
  math.acosh %x : f32
  // CHECK-NEXT: %17 = math.atanh %arg0 : f32
  math.atanh %x : f32
  // CHECK-NEXT: %18 = math.exp %arg0 : f32
  math.exp %x : f32
  // CHECK-NEXT: %19 = math.exp2 %arg0 : f32
  math.exp2 %x : f32
  // CHECK-NEXT: %20 = math.expm1 %arg0 : f32
  math.expm1 %x : f32
  // CHECK-NEXT: %21 = math.log %arg0 : f32
  math.log %x : f32
  // CHECK-NEXT: %22 = math.log2 %arg0 : f32
  math.log2 %x : f32
  // CHECK-NEXT: %23 = math.log10 %arg0 : f32
  math.log10 %x : f32
  // CHECK-NEXT: %24 = math.log1p %arg0 : f32
  math.log1p %x : f32
  // CHECK-NEXT: %25 = math.sqrt %arg0 : f32
  math.sqrt %x : f32
  // CHECK-NEXT: %26 = math.rsqrt %arg0 : f32
  math.rsqrt %x : f32
  // CHECK-NEXT: %27 = math.cbrt %arg0 : f32
  math.cbrt %x : f32
  // CHECK-NEXT: %28 = math.erf %arg0 : f32
  math.erf %x : f32
  // CHECK-NEXT: %29 = math.erfc %arg0 : f32
  math.erfc %x : f32
  // CHECK-NEXT: %sin, %cos = math.sincos %arg0 : f32
  math.sincos %x : f32
  // CHECK-NEXT: %30 = math.isfinite %arg0 : f32
  math.isfinite %x : f32
  // CHECK-NEXT: %31 = math.isinf %arg0 : f32
  math.isinf %x : f32
  // CHECK-NEXT: %32 = math.isnan %arg0 : f32
  math.isnan %x : f32
  // CHECK-NEXT: %33 = math.isnormal %arg0 : f32
  math.isnormal %x : f32
  // CHECK-NEXT: %34 = math.atan2 %arg0, %arg0 : f32
  math.atan2 %x, %x : f32
  // CHECK-NEXT: %35 = math.copysign %arg0, %arg0 : f32
  math.copysign %x, %x : f32
  // CHECK-NEXT: %36 = math.powf %arg0, %arg0 : f32
  math.powf %x, %x : f32
  // CHECK-NEXT: %37 = math.exp %arg1 fastmath<afn> : vector<4xf64>
  math.exp %v fastmath<afn> : vector<4xf64>
  // CHECK-NEXT: %38 = math.isnan %arg1 {fastmath = #arith.fastmath<ninf>} : vector<4xf64>
  math.isnan %v {fastmath = #arith.fastmath<ninf>} : vector<4xf64>
  // CHECK-NEXT: %39 = math.fma %arg1, %arg1, %arg1 fastmath<contract> : vector<4xf64>
  math.fma %v, %v, %v fastmath<contract> : vector<4xf64>
  // CHECK-NEXT: %40 = math.clampf %arg0 to [%arg0, %arg0] fastmath<nnan> : f32
  math.clampf %x to [%x, %x] fastmath<nnan> : f32
  return
}

// CHECK-LABEL: @integers(
func.func @integers(%n: i32, %t: tensor<3xi8>, %bases: tensor<3xf32>) {
  // CHECK-NEXT: %0 = math.absi %arg0 : i32
  math.absi %n : i32
  // CHECK-NEXT: %1 = math.ctlz %arg0 : i32
  math.ctlz %n : i32
  // CHECK-NEXT: %2 = math.cttz %arg0 : i32
  math.cttz %n : i32
  // CHECK-NEXT: %3 = math.ctpop %arg0 : i32
  math.ctpop %n : i32
  // CHECK-NEXT: %4 = math.ipowi %arg1, %arg1 : tensor<3xi8>
  math.ipowi %t, %t : tensor<3xi8>
  // CHECK-NEXT: %5 = math.fpowi %arg2, %arg1 : tensor<3xf32>, tensor<3xi8>
  math.fpowi %bases, %t : tensor<3xf32>, tensor<3xi8>
  return
}
