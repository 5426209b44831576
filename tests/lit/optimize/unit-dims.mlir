// Loops that run once, and dimensions of size 1, are dropped.
// RUN: pyopt %s --linalg-generalize-named-ops --linalg-fold-unit-extent-dims --check-results | FileCheck %s
// RUN: pyopt %s --linalg-generalize-named-ops --linalg-fold-unit-extent-dims --explain=json -o /dev/null 2>&1 | FileCheck %s --check-prefix=WHY

// CHECK-LABEL: @dropped
// CHECK:         tensor.collapse_shape %arg0 {{.*}} into tensor<4xf32>
// CHECK:         linalg.generic {{.*}}iterator_types = ["parallel"]
// CHECK:         tensor.expand_shape
func.func @dropped(%x: tensor<1x4x1xf32>) -> tensor<1x4x1xf32> {
  %e = tensor.empty() : tensor<1x4x1xf32>
  %r = linalg.abs ins(%x : tensor<1x4x1xf32>) outs(%e : tensor<1x4x1xf32>) -> tensor<1x4x1xf32>
  return %r : tensor<1x4x1xf32>
}

// A reshape would part the op from the tensor that it updates.
// CHECK-LABEL: @in_place
// CHECK:         linalg.generic {{.*}} outs(%{{.*}} : tensor<1x4x1xf32>)
// WHY:           "code": "writes-in-place"
func.func @in_place(%x: tensor<1x4x1xf32>, %whole: tensor<2x4x1xf32>) -> tensor<2x4x1xf32> {
  %e = tensor.extract_slice %whole[1, 0, 0] [1, 4, 1] [1, 1, 1] : tensor<2x4x1xf32> to tensor<1x4x1xf32>
  %a = linalg.abs ins(%x : tensor<1x4x1xf32>) outs(%e : tensor<1x4x1xf32>) -> tensor<1x4x1xf32>
  %r = tensor.insert_slice %a into %whole[1, 0, 0] [1, 4, 1] [1, 1, 1] : tensor<1x4x1xf32> into tensor<2x4x1xf32>
  return %r : tensor<2x4x1xf32>
}

// Without its one-step loop the window would be a plain subscript, which says that it covers all 4 elements.
// CHECK-LABEL: @window_over_a_part
// CHECK:         linalg.generic {{.*}}iterator_types = ["parallel", "reduction"]
func.func @window_over_a_part(%x: tensor<4xf32>, %w: tensor<3xf32>, %c: tensor<1xf32>) -> tensor<1xf32> {
  %r = linalg.conv_1d ins(%x, %w : tensor<4xf32>, tensor<3xf32>) outs(%c : tensor<1xf32>) -> tensor<1xf32>
  return %r : tensor<1xf32>
}
