// Every op of the dialect is read, and printed as mlir-opt prints it, also after a trip through generic form.
// RUN: pyopt %s | FileCheck %s
// RUN: pyopt %s --mlir-print-op-generic | pyopt | FileCheck %s

// CHECK: memref.global @elsewhere : memref<3xf32, 1>
memref.global @elsewhere : memref<3xf32, 1>
// CHECK-NEXT: memref.global "private" @scratch : memref<2x2xi8> = uninitialized {alignment = 16 : i64}
memref.global "private" @scratch : memref<2x2xi8> = uninitialized {alignment = 16}
// CHECK-NEXT: memref.global "private" constant @table : memref<3xi32> = dense<[3, 1, 4]>
memref.global "private" constant @table : memref<3xi32> = dense<[3, 1, 4]>
// CHECK-NEXT: memref.global "public" @few : memref<4xi32> = sparse<2, 7>
memref.global "public" @few : memref<4xi32> = sparse<[[2]], [7]>
// CHECK-NEXT: memref.global "private" constant @weights : memref<2xf32> = dense_resource<blob>
memref.global "private" constant @weights : memref<2xf32> = dense_resource<blob>

// CHECK-LABEL: @allocation(
func.func @allocation(%n: index) {
  // CHECK-NEXT: %alloc = memref.alloc(%arg0) {alignment = 64 : i64} : memref<?xf32>
  %0 = memref.alloc(%n) {alignment = 64} : memref<?xf32>
  // CHECK-NEXT: %alloc_0 = memref.alloc()[%arg0] : memref<4xf32, strided<[1], offset: ?>>
  %1 = memref.alloc()[%n] : memref<4xf32, strided<[1], offset: ?>>
  // CHECK-NEXT: %0 = memref.realloc %alloc(%arg0) : memref<?xf32> to memref<?xf32>
  %2 = memref.realloc %0(%n) : memref<?xf32> to memref<?xf32>
  // CHECK-NEXT: %1 = memref.realloc %0 : memref<?xf32> to memref<16xf32>
  %3 = memref.realloc %2 : memref<?xf32> to memref<16xf32>
  // CHECK-NEXT: memref.dealloc %1 : memref<16xf32>
  memref.dealloc %3 : memref<16xf32>
  // CHECK-NEXT: %2 = memref.alloca_scope -> (index) {
  %4 = memref.alloca_scope -> index {
    // CHECK-NEXT: %alloca = memref.alloca() : memref<index>
    %5 = memref.alloca() : memref<index>
    // CHECK-NEXT: memref.alloca_scope.return %arg0 : index
    memref.alloca_scope.return %n : index
  // CHECK-NEXT: }
  }
  // CHECK-NEXT: memref.alloca_scope {
  memref.alloca_scope {
  // CHECK-NEXT: }
  }
  // CHECK-NEXT: %3 = memref.get_global @table : memref<3xi32>
  %6 = memref.get_global @table : memref<3xi32>
  return
}

// CHECK-LABEL: @accesses(
func.func @accesses(%m: memref<4x?xf32>, %any: memref<*xf32>, %i: index) {
  // CHECK-NEXT: %0 = memref.load %arg0[%arg2, %arg2] : memref<4x?xf32>
  %0 = memref.load %m[%i, %i] {nontemporal = false} : memref<4x?xf32>
  // CHECK-NEXT: memref.store %0, %arg0[%arg2, %arg2] {alignment = 4 : i64, nontemporal = true} : memref<4x?xf32>
  memref.store %0, %m[%i, %i] {alignment = 4, nontemporal = true} : memref<4x?xf32>
  // CHECK-NEXT: memref.copy %arg0, %arg1 : memref<4x?xf32> to memref<*xf32>
  memref.copy %m, %any : memref<4x?xf32> to memref<*xf32>
  // CHECK-NEXT: %1 = memref.atomic_rmw maxnumf %0, %arg0[%arg2, %arg2] : (f32, memref<4x?xf32>) -> f32
  %1 = memref.atomic_rmw "maxnumf" %0, %m[%i, %i] : (f32, memref<4x?xf32>) -> f32
  // CHECK-NEXT: %2 = memref.generic_atomic_rmw %arg0[%arg2, %arg2] : memref<4x?xf32> {
  %2 = memref.generic_atomic_rmw %m[%i, %i] : memref<4x?xf32> {
  // CHECK-NEXT: ^bb0(%arg3: f32):
  ^bb0(%old: f32):
    // CHECK-NEXT: %3 = arith.mulf %arg3, %1 : f32
    %new = arith.mulf %old, %1 : f32
    // CHECK-NEXT: memref.atomic_yield %3 : f32
    memref.atomic_yield %new : f32
  // CHECK-NEXT: }
  }
  // CHECK-NEXT: memref.prefetch %arg0[%arg2, %arg2], read, locality<3>, data : memref<4x?xf32>
  memref.prefetch %m[%i, %i], read, locality<3>, data : memref<4x?xf32>
  // CHECK-NEXT: memref.prefetch %arg0[%arg2, %arg2], write, locality<0>, instr : memref<4x?xf32>
  memref.prefetch %m[%i, %i], write, locality<0>, instr : memref<4x?xf32>
  return
}

// CHECK-LABEL: @transfers(
func.func @transfers(%far: memref<8x8xf32>, %near: memref<64xf32, 2>, %tag: memref<i32>, %i: index, %n: index) {
  // CHECK-NEXT: memref.dma_start %arg0[%arg3, %arg3], %arg1[%arg3], %arg4, %arg2[] : memref<8x8xf32>, memref<64xf32, 2>, memref<i32>
  memref.dma_start %far[%i, %i], %near[%i], %n, %tag[] : memref<8x8xf32>, memref<64xf32, 2>, memref<i32>
  // CHECK-NEXT: memref.dma_start %arg1[%arg3], %arg0[%arg3, %arg4], %arg4, %arg2[], %arg3, %arg4 : memref<64xf32, 2>, memref<8x8xf32>, memref<i32>
  memref.dma_start %near[%i], %far[%i, %n], %n, %tag[], %i, %n : memref<64xf32, 2>, memref<8x8xf32>, memref<i32>
  // CHECK-NEXT: memref.dma_wait %arg2[], %arg4 : memref<i32>
  memref.dma_wait %tag[], %n : memref<i32>
  return
}

// CHECK-LABEL: @metadata(
func.func @metadata(%m: memref<4x?xf32, 3>, %cell: memref<f32>, %i: index) {
  // CHECK-NEXT: %dim = memref.dim %arg0, %arg2 : memref<4x?xf32, 3>
  %0 = memref.dim %m, %i : memref<4x?xf32, 3>
  // CHECK-NEXT: %0 = memref.rank %arg0 : memref<4x?xf32, 3>
  %1 = memref.rank %m : memref<4x?xf32, 3>
  // CHECK-NEXT: %intptr = memref.extract_aligned_pointer_as_index %arg0 : memref<4x?xf32, 3> -> index
  %2 = memref.extract_aligned_pointer_as_index %m : memref<4x?xf32, 3> -> index
  // CHECK-NEXT: %base_buffer, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %arg0 : memref<4x?xf32, 3> -> memref<f32, 3>, index, index, index, index, index
  %3:6 = memref.extract_strided_metadata %m : memref<4x?xf32, 3> -> memref<f32, 3>, index, index, index, index, index
  // CHECK-NEXT: %base_buffer_0, %offset_1 = memref.extract_strided_metadata %arg1 : memref<f32> -> memref<f32>, index
  %4:2 = memref.extract_strided_metadata %cell : memref<f32> -> memref<f32>, index
  return
}

// CHECK-LABEL: @casts(
func.func @casts(%m: memref<4x6xf32>, %bytes: memref<96xi8>, %shape: memref<1xindex>, %i: index) {
  // CHECK-NEXT: %cast = memref.cast %arg0 : memref<4x6xf32> to memref<?x6xf32, strided<[?, 1], offset: ?>>
  %0 = memref.cast %m : memref<4x6xf32> to memref<?x6xf32, strided<[?, 1], offset: ?>>
  // CHECK-NEXT: %memspacecast = memref.memory_space_cast %arg0 : memref<4x6xf32> to memref<4x6xf32, 1>
  %1 = memref.memory_space_cast %m : memref<4x6xf32> to memref<4x6xf32, 1>
  // CHECK-NEXT: %reinterpret_cast = memref.reinterpret_cast %arg0 to offset: [%arg3], sizes: [3], strides: [2] : memref<4x6xf32> to memref<3xf32, strided<[2], offset: ?>>
  %2 = memref.reinterpret_cast %m to offset: [%i], sizes: [3], strides: [2] : memref<4x6xf32> to memref<3xf32, strided<[2], offset: ?>>
  // CHECK-NEXT: %view = memref.view %arg1[%arg3][%arg3] : memref<96xi8> to memref<?x2xf32>
  %3 = memref.view %bytes[%i][%i] : memref<96xi8> to memref<?x2xf32>
  // CHECK-NEXT: %reshape = memref.reshape %arg0(%arg2) : (memref<4x6xf32>, memref<1xindex>) -> memref<24xf32>
  %4 = memref.reshape %m(%shape) : (memref<4x6xf32>, memref<1xindex>) -> memref<24xf32>
  // CHECK-NEXT: %assume_align = memref.assume_alignment %arg0, 32 : memref<4x6xf32>
  %5 = memref.assume_alignment %m, 32 : memref<4x6xf32>
  // CHECK-NEXT: %0:2 = memref.distinct_objects %arg0, %arg1 : memref<4x6xf32>, memref<96xi8>
  %6:2 = memref.distinct_objects %m, %bytes : memref<4x6xf32>, memref<96xi8>
  return
}

// Where two dimensions of size 1 could be dropped, the strides of the result choose.
// CHECK-LABEL: @layouts(
func.func @layouts(%m: memref<4x6x8xf32>, %i: index) {
  // CHECK-NEXT: %subview = memref.subview %arg0[1, 2, 0] [2, 2, 4] [1, 1, 2] : memref<4x6x8xf32> to memref<2x2x4xf32, strided<[48, 8, 2], offset: 64>>
  %0 = memref.subview %m[1, 2, 0][2, 2, 4][1, 1, 2] : memref<4x6x8xf32> to memref<2x2x4xf32, strided<[48, 8, 2], offset: 64>>
  // CHECK-NEXT: %subview_0 = memref.subview %arg0[%arg1, 0, 0] [1, 1, 8] [1, 1, 1] : memref<4x6x8xf32> to memref<1x8xf32, strided<[8, 1], offset: ?>>
  %1 = memref.subview %m[%i, 0, 0][1, 1, 8][1, 1, 1] : memref<4x6x8xf32> to memref<1x8xf32, strided<[8, 1], offset: ?>>
  // CHECK-NEXT: %subview_1 = memref.subview %arg0[%arg1, 0, 0] [1, 1, 8] [1, 1, 1] : memref<4x6x8xf32> to memref<1x8xf32, strided<[48, 1], offset: ?>>
  %2 = memref.subview %m[%i, 0, 0][1, 1, 8][1, 1, 1] : memref<4x6x8xf32> to memref<1x8xf32, strided<[48, 1], offset: ?>>
  // CHECK-NEXT: %collapse_shape = memref.collapse_shape %subview {{\[\[}}0], [1, 2]] : memref<2x2x4xf32, strided<[48, 8, 2], offset: 64>> into memref<2x8xf32, strided<[48, 2], offset: 64>>
  %3 = memref.collapse_shape %0 [[0], [1, 2]] : memref<2x2x4xf32, strided<[48, 8, 2], offset: 64>> into memref<2x8xf32, strided<[48, 2], offset: 64>>
  // CHECK-NEXT: %expand_shape = memref.expand_shape %collapse_shape {{\[\[}}0], [1, 2]] output_shape [2, 4, 2] : memref<2x8xf32, strided<[48, 2], offset: 64>> into memref<2x4x2xf32, strided<[48, 4, 2], offset: 64>>
  %4 = memref.expand_shape %3 [[0], [1, 2]] output_shape [2, 4, 2] : memref<2x8xf32, strided<[48, 2], offset: 64>> into memref<2x4x2xf32, strided<[48, 4, 2], offset: 64>>
  // CHECK-NEXT: %transpose = memref.transpose %arg0 (d0, d1, d2) -> (d2, d0, d1) : memref<4x6x8xf32> to memref<8x4x6xf32, strided<[1, 48, 8]>>
  %5 = memref.transpose %m (a, b, c) -> (c, a, b) : memref<4x6x8xf32> to memref<8x4x6xf32, strided<[1, 48, 8]>>
  return
}
