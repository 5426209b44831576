// Where custom form would lose something, or mlir-opt could not read it back, the op is printed in generic form.
// RUN: pyopt %s | pyopt | FileCheck %s

// Custom form would give the initial value a plain tensor type.
// CHECK: "memref.global"() <{initial_value = dense<1> : vector<2xi8>,
"memref.global"() <{sym_name = "lanes", type = memref<2xi8>, initial_value = dense<1> : vector<2xi8>}> : () -> ()

func.func @attributes(%m: memref<f32>, %n: index) {
  // CHECK: "memref.dma_start"(%arg0, %arg0, %arg1, %arg0) {channel = 2 : i64}
  "memref.dma_start"(%m, %m, %n, %m) {channel = 2} : (memref<f32>, memref<f32>, index, memref<f32>) -> ()
  // CHECK-NEXT: "memref.prefetch"(%arg0) <{isDataCache = true, isWrite = false, localityHint = 1 : i32}> {early}
  "memref.prefetch"(%m) <{isDataCache = true, isWrite = false, localityHint = 1 : i32}> {early} : (memref<f32>) -> ()
  return
}
