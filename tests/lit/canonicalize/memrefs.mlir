// Allocations, casts and views of memrefs, and conversions from and to tensors.
// RUN: pyopt %s --canonicalize --check-results --mlir-print-local-scope | FileCheck %s

// A constant size becomes static, and a buffer that is never read goes.
// CHECK-LABEL: func.func @allocations(
// CHECK-NEXT: %alloc = memref.alloc(%arg1) : memref<4x?xi32>
// CHECK-NEXT: %cast = memref.cast %alloc : memref<4x?xi32> to memref<?x?xi32>
// CHECK-NEXT: return %cast, %arg1 : memref<?x?xi32>, index
func.func @allocations(%x: i32, %n: index) -> (memref<?x?xi32>, index) {
  %c4 = arith.constant 4 : index
  %c1 = arith.constant 1 : index
  %r0 = memref.alloc(%c4, %n) : memref<?x?xi32>
  %r1 = memref.dim %r0, %c1 : memref<?x?xi32>
  %a = memref.alloc() : memref<i32>
  memref.store %x, %a[] : memref<i32>
  memref.dealloc %a : memref<i32>
  return %r0, %r1 : memref<?x?xi32>, index
}

// Accesses and copies use the source, and a copy to itself goes.
// CHECK-LABEL: func.func @casts(
// CHECK-NEXT: %c1 = arith.constant 1 : index
// CHECK-NEXT: %0 = memref.load %arg0[%c1] : memref<4xi32>
// CHECK-NEXT: memref.copy %arg0, %arg1 : memref<4xi32> to memref<4xi32>
// CHECK-NEXT: return %0, %arg0, %arg0 : i32, memref<4xi32>, memref<4xi32>
func.func @casts(%m: memref<4xi32>, %o: memref<4xi32>) -> (i32, memref<4xi32>, memref<4xi32>) {
  %c1 = arith.constant 1 : index
  %a = memref.cast %m : memref<4xi32> to memref<?xi32>
  %r0 = memref.load %a[%c1] : memref<?xi32>
  memref.copy %a, %o : memref<?xi32> to memref<4xi32>
  memref.copy %m, %m : memref<4xi32> to memref<4xi32>
  %r1 = memref.cast %a : memref<?xi32> to memref<4xi32>
  %b = memref.memory_space_cast %m : memref<4xi32> to memref<4xi32, 1>
  %r2 = memref.memory_space_cast %b : memref<4xi32, 1> to memref<4xi32>
  return %r0, %r1, %r2 : i32, memref<4xi32>, memref<4xi32>
}

// Constants reach the layout, and a view of everything is its source.
// CHECK-LABEL: func.func @subviews(
// CHECK-NEXT: %subview = memref.subview %arg0[1, 2] [1, 4] [1, 1] : memref<4x8xi32> to memref<4xi32, strided<[1], offset: 10>>
// CHECK-NEXT: %cast = memref.cast %subview : memref<4xi32, strided<[1], offset: 10>> to memref<?xi32, strided<[1], offset: ?>>
// CHECK-NEXT: return %cast, %arg0 : memref<?xi32, strided<[1], offset: ?>>, memref<4x8xi32>
func.func @subviews(%m: memref<4x8xi32>) -> (memref<?xi32, strided<[1], offset: ?>>, memref<4x8xi32>) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %r0 = memref.subview %m[%c1, %c2] [1, %c4] [1, 1] : memref<4x8xi32> to memref<?xi32, strided<[1], offset: ?>>
  %r1 = memref.subview %m[0, 0] [4, 8] [1, 1] : memref<4x8xi32> to memref<4x8xi32>
  return %r0, %r1 : memref<?xi32, strided<[1], offset: ?>>, memref<4x8xi32>
}

// Static numbers fold, and a view that is rebuilt as it was is the old one.
// CHECK-LABEL: func.func @metadata(
// CHECK-NEXT: %c4 = arith.constant 4 : index
// CHECK-NEXT: %cast = memref.cast %arg0 : memref<4x?xi32> to memref<4x?xi32, strided<[?, 1]>>
// CHECK-NEXT: %reinterpret_cast = memref.reinterpret_cast %arg0 to offset: [1], sizes: [2], strides: [1] : memref<4x?xi32> to memref<2xi32, strided<[1], offset: 1>>
// CHECK-NEXT: %cast_0 = memref.cast %reinterpret_cast : memref<2xi32, strided<[1], offset: 1>> to memref<2xi32, strided<[1], offset: ?>>
// CHECK-NEXT: return %c4, %cast, %cast_0 : index, memref<4x?xi32, strided<[?, 1]>>, memref<2xi32, strided<[1], offset: ?>>
func.func @metadata(%m: memref<4x?xi32>) -> (index, memref<4x?xi32, strided<[?, 1]>>, memref<2xi32, strided<[1], offset: ?>>) {
  %c1 = arith.constant 1 : index
  %b, %o, %r0, %s, %t:2 = memref.extract_strided_metadata %m : memref<4x?xi32> -> memref<i32>, index, index, index, index, index
  %r1 = memref.reinterpret_cast %b to offset: [0], sizes: [4, %s], strides: [%t#0, 1] : memref<i32> to memref<4x?xi32, strided<[?, 1]>>
  %r2 = memref.reinterpret_cast %b to offset: [%c1], sizes: [2], strides: [1] : memref<i32> to memref<2xi32, strided<[1], offset: ?>>
  return %r0, %r1, %r2 : index, memref<4x?xi32, strided<[?, 1]>>, memref<2xi32, strided<[1], offset: ?>>
}

// Reshapes merge, and see through casts.
// CHECK-LABEL: func.func @reshapes(
// CHECK-NEXT{LITERAL}: %collapse_shape = memref.collapse_shape %arg0 [[0, 1, 2]] : memref<2x3x4xi32> into memref<24xi32>
// CHECK-NEXT{LITERAL}: %collapse_shape_0 = memref.collapse_shape %arg0 [[0, 1, 2]] : memref<2x3x4xi32> into memref<24xi32>
// CHECK-NEXT: %cast = memref.cast %collapse_shape_0 : memref<24xi32> to memref<?xi32>
// CHECK-NEXT{LITERAL}: %expand_shape = memref.expand_shape %arg0 [[0, 1], [2], [3]] output_shape [2, 1, 3, 4] : memref<2x3x4xi32> into memref<2x1x3x4xi32>
// CHECK-NEXT: %cast_1 = memref.cast %expand_shape : memref<2x1x3x4xi32> to memref<?x1x3x4xi32>
// CHECK-NEXT: return %collapse_shape, %cast, %cast_1, %arg0 : memref<24xi32>, memref<?xi32>, memref<?x1x3x4xi32>, memref<2x3x4xi32>
func.func @reshapes(%m: memref<2x3x4xi32>) -> (memref<24xi32>, memref<?xi32>, memref<?x1x3x4xi32>, memref<2x3x4xi32>) {
  %c2 = arith.constant 2 : index
  %a = memref.collapse_shape %m [[0, 1], [2]] : memref<2x3x4xi32> into memref<6x4xi32>
  %r0 = memref.collapse_shape %a [[0, 1]] : memref<6x4xi32> into memref<24xi32>
  %r3 = memref.expand_shape %a [[0, 1], [2]] output_shape [2, 3, 4] : memref<6x4xi32> into memref<2x3x4xi32>
  %b = memref.cast %m : memref<2x3x4xi32> to memref<?x3x4xi32>
  %r1 = memref.collapse_shape %b [[0, 1, 2]] : memref<?x3x4xi32> into memref<?xi32>
  %r2 = memref.expand_shape %b [[0, 1], [2], [3]] output_shape [%c2, 1, 3, 4] : memref<?x3x4xi32> into memref<?x1x3x4xi32>
  return %r0, %r1, %r2, %r3 : memref<24xi32>, memref<?xi32>, memref<?x1x3x4xi32>, memref<2x3x4xi32>
}

// Views and assumptions that change nothing.
// CHECK-LABEL: func.func @idle_views(
// CHECK-NEXT: %assume_align = memref.assume_alignment %arg0, 4 : memref<2x4xi32>
// CHECK-NEXT: return %arg0, %arg1, %assume_align : memref<2x4xi32>, memref<8xi8>, memref<2x4xi32>
func.func @idle_views(%m: memref<2x4xi32>, %bytes: memref<8xi8>) -> (memref<2x4xi32>, memref<8xi8>, memref<2x4xi32>) {
  %c0 = arith.constant 0 : index
  %a = memref.transpose %m (i, j) -> (j, i) : memref<2x4xi32> to memref<4x2xi32, strided<[1, 4]>>
  %r0 = memref.transpose %a (i, j) -> (j, i) : memref<4x2xi32, strided<[1, 4]>> to memref<2x4xi32>
  %b = memref.cast %bytes : memref<8xi8> to memref<?xi8>
  %r1 = memref.view %b[%c0][] : memref<?xi8> to memref<8xi8>
  %d = memref.assume_alignment %m, 4 : memref<2x4xi32>
  %r2 = memref.assume_alignment %d, 4 : memref<2x4xi32>
  return %r0, %r1, %r2 : memref<2x4xi32>, memref<8xi8>, memref<2x4xi32>
}

// Nothing is allocated in it.
// CHECK-LABEL: func.func @scope(
// CHECK-NEXT: memref.store %arg0, %arg1[] : memref<i32>
// CHECK-NEXT: %0 = memref.load %arg1[] : memref<i32>
// CHECK-NEXT: return %0 : i32
func.func @scope(%x: i32, %m: memref<i32>) -> i32 {
  memref.alloca_scope {
    memref.store %x, %m[] : memref<i32>
  }
  %r0 = memref.load %m[] : memref<i32>
  return %r0 : i32
}

// A round trip, a size across a conversion, and a constant size.
// CHECK-LABEL: func.func @conversions(
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %dim = tensor.dim %arg0, %c0 : tensor<?xi32>
// CHECK-NEXT: %0 = bufferization.alloc_tensor() : tensor<4xi32>
// CHECK-NEXT: %cast = tensor.cast %0 : tensor<4xi32> to tensor<?xi32>
// CHECK-NEXT: return %arg0, %dim, %cast : tensor<?xi32>, index, tensor<?xi32>
func.func @conversions(%t: tensor<?xi32>) -> (tensor<?xi32>, index, tensor<?xi32>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %a = bufferization.to_buffer %t : tensor<?xi32> to memref<?xi32>
  %r0 = bufferization.to_tensor %a : memref<?xi32> to tensor<?xi32>
  %r1 = memref.dim %a, %c0 : memref<?xi32>
  %r2 = bufferization.alloc_tensor(%c4) : tensor<?xi32>
  return %r0, %r1, %r2 : tensor<?xi32>, index, tensor<?xi32>
}
