// Every op of the dialect is read, and printed as mlir-opt prints it, also after a trip through generic form.
// RUN: pyopt %s | FileCheck %s
// RUN: pyopt %s --mlir-print-op-generic | pyopt | FileCheck %s

// CHECK-LABEL: @tensors(
func.func @tensors(%t: tensor<?xf32>, %n: index) {
  // CHECK-NEXT: %0 = bufferization.alloc_tensor(%arg1) {memory_space = 1 : i64} : tensor<?xf32>
  %0 = bufferization.alloc_tensor(%n) {memory_space = 1} : tensor<?xf32>
  // CHECK-NEXT: %1 = bufferization.alloc_tensor() copy(%arg0) size_hint=%arg1 : tensor<?xf32>
  %1 = bufferization.alloc_tensor() copy(%t) size_hint = %n : tensor<?xf32>
  // CHECK-NEXT: %2 = bufferization.materialize_in_destination %arg0 in %0 : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  %2 = bufferization.materialize_in_destination %t in %0 : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  // CHECK-NEXT: bufferization.dealloc_tensor %1 : tensor<?xf32>
  bufferization.dealloc_tensor %1 : tensor<?xf32>
  return
}

// CHECK-LABEL: @conversions(
func.func @conversions(%t: tensor<4xf32>, %m: memref<4xf32>) {
  // CHECK-NEXT: %0 = bufferization.to_tensor %arg1 : memref<4xf32> to tensor<4xf32>
  %0 = bufferization.to_tensor %m : memref<4xf32> to tensor<4xf32>
  // CHECK-NEXT: %1 = bufferization.to_tensor %arg1 restrict writable : memref<4xf32> to tensor<4xf32>
  %1 = bufferization.to_tensor %m restrict writable : memref<4xf32> to tensor<4xf32>
  // CHECK-NEXT: %2 = bufferization.to_buffer %arg0 read_only : tensor<4xf32> to memref<4xf32, strided<[?], offset: ?>>
  %2 = bufferization.to_buffer %t read_only : tensor<4xf32> to memref<4xf32, strided<[?], offset: ?>>
  // CHECK-NEXT: bufferization.materialize_in_destination %arg0 in restrict writable %arg1 : (tensor<4xf32>, memref<4xf32>) -> ()
  bufferization.materialize_in_destination %t in restrict writable %m : (tensor<4xf32>, memref<4xf32>) -> ()
  return
}

// CHECK-LABEL: @buffers(
func.func @buffers(%m: memref<4xf32>, %any: memref<*xi8>, %owned: i1) {
  // CHECK-NEXT: %0 = bufferization.clone %arg0 : memref<4xf32> to memref<4xf32>
  %0 = bufferization.clone %m : memref<4xf32> to memref<4xf32>
  // CHECK-NEXT: bufferization.dealloc (%0, %arg1 : memref<4xf32>, memref<*xi8>) if (%arg2, %arg2)
  bufferization.dealloc (%0, %any : memref<4xf32>, memref<*xi8>) if (%owned, %owned)
  // CHECK-NEXT: %1 = bufferization.dealloc (%0 : memref<4xf32>) if (%arg2) retain (%arg0 : memref<4xf32>)
  %1 = bufferization.dealloc (%0 : memref<4xf32>) if (%owned) retain (%m : memref<4xf32>)
  // CHECK-NEXT: %2:2 = bufferization.dealloc retain (%arg0, %arg1 : memref<4xf32>, memref<*xi8>)
  %2:2 = bufferization.dealloc retain (%m, %any : memref<4xf32>, memref<*xi8>)
  return
}
