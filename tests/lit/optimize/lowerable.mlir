// -O stays clear of what MLIR 22's lowering miscompiles or crashes on.
// RUN: pyopt %s -O --check-results | FileCheck %s

// --fold-memref-alias-ops would read these two rows as if they were rows of %x.
// CHECK-LABEL: @box_of_an_expansion
// CHECK-COUNT-2: vector.transfer_read {{.*}}, vector<4xf32>
func.func @box_of_an_expansion(%x: tensor<3x8xf32>, %o: tensor<2x4xf32>) -> tensor<2x4xf32> {
  %e = tensor.expand_shape %x [[0], [1, 2]] output_shape [3, 2, 4] : tensor<3x8xf32> into tensor<3x2x4xf32>
  %s = tensor.extract_slice %e[1, 0, 0] [1, 2, 4] [1, 1, 1] : tensor<3x2x4xf32> to tensor<2x4xf32>
  %r = linalg.abs ins(%s : tensor<2x4xf32>) outs(%o : tensor<2x4xf32>) -> tensor<2x4xf32>
  return %r : tensor<2x4xf32>
}

// --expand-strided-metadata would crash on an expansion into two dynamic sizes.
// CHECK-LABEL: @two_dynamic_sizes
// CHECK:         tensor.reshape {{.*}} (tensor<?xf32>, tensor<2xi64>) -> tensor<?x?xf32>
func.func @two_dynamic_sizes(%x: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %r = linalg.abs ins(%x : tensor<?x?xf32>) outs(%x : tensor<?x?xf32>) -> tensor<?x?xf32>
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %m = tensor.dim %x, %c0 : tensor<?x?xf32>
  %n = tensor.dim %x, %c1 : tensor<?x?xf32>
  %flat = tensor.collapse_shape %r [[0, 1]] : tensor<?x?xf32> into tensor<?xf32>
  %e = tensor.expand_shape %flat [[0, 1]] output_shape [%n, %m] : tensor<?xf32> into tensor<?x?xf32>
  return %e : tensor<?x?xf32>
}

// With dynamic strides it would take the wrong dimension for the one that a slice drops.
// CHECK-LABEL: @border_with_dynamic_strides
// CHECK:         tensor.extract_slice {{.*}} to tensor<{{.*}}x1x?xf32>
func.func @border_with_dynamic_strides(%x: tensor<?x3x?xf32>, %v: f32) -> tensor<?x4x?xf32> {
  %r = tensor.pad %x low[0, 0, 0] high[0, 1, 0] {
  ^bb0(%i: index, %j: index, %k: index):
    tensor.yield %v : f32
  } : tensor<?x3x?xf32> to tensor<?x4x?xf32>
  return %r : tensor<?x4x?xf32>
}
