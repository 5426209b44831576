// The loops of an op are split so that no reshape parts it from the op after it.
// RUN: pyopt %s --linalg-generalize-named-ops --propagate-reshapes --check-results | FileCheck %s

// CHECK-LABEL: @split_rows
// CHECK:         %[[M:.*]] = linalg.generic {{.*}}iterator_types = ["parallel", "parallel", "parallel", "reduction"]
// CHECK:         linalg.generic {{.*}} ins(%[[M]] : tensor<2x2x6xf32>)
func.func @split_rows(%a: tensor<4x5xf32>, %b: tensor<5x6xf32>, %c: tensor<4x6xf32>) -> tensor<2x2x6xf32> {
  %m = linalg.matmul ins(%a, %b : tensor<4x5xf32>, tensor<5x6xf32>) outs(%c : tensor<4x6xf32>) -> tensor<4x6xf32>
  %x = tensor.expand_shape %m [[0, 1], [2]] output_shape [2, 2, 6] : tensor<4x6xf32> into tensor<2x2x6xf32>
  %e = tensor.empty() : tensor<2x2x6xf32>
  %r = linalg.abs ins(%x : tensor<2x2x6xf32>) outs(%e : tensor<2x2x6xf32>) -> tensor<2x2x6xf32>
  return %r : tensor<2x2x6xf32>
}
