// Weights are transposed at compile time, unless the file would hold them twice.
// RUN: pyopt %s --linalg-generalize-named-ops --fold-constant-layouts --check-results | FileCheck %s
// RUN: pyopt %s --linalg-generalize-named-ops --fold-constant-layouts --explain=json -o /dev/null 2>&1 | FileCheck %s --check-prefix=WHY

// CHECK-LABEL: @transposed
// CHECK-NEXT:    arith.constant dense<{{\[}}[1, 4], [2, 5], [3, 6]]>
// CHECK-NEXT:    return
func.func @transposed() -> tensor<3x2xi32> {
  %w = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %e = tensor.empty() : tensor<3x2xi32>
  %r = linalg.transpose ins(%w : tensor<2x3xi32>) outs(%e : tensor<3x2xi32>) permutation = [1, 0]
  return %r : tensor<3x2xi32>
}

// CHECK-LABEL: @also_used
// CHECK:         linalg.generic
// WHY:           "code": "other-users"
func.func @also_used() -> (tensor<2x3xi32>, tensor<3x2xi32>) {
  %w = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %e = tensor.empty() : tensor<3x2xi32>
  %r = linalg.transpose ins(%w : tensor<2x3xi32>) outs(%e : tensor<3x2xi32>) permutation = [1, 0]
  return %w, %r : tensor<2x3xi32>, tensor<3x2xi32>
}

// CHECK-LABEL: @elided
// CHECK:         linalg.generic
// WHY:           "code": "unknown-elements"
func.func private @elided() -> tensor<3x2xi32> {
  %w = arith.constant dense_resource<__elided__> : tensor<2x3xi32>
  %e = tensor.empty() : tensor<3x2xi32>
  %r = linalg.transpose ins(%w : tensor<2x3xi32>) outs(%e : tensor<3x2xi32>) permutation = [1, 0]
  return %r : tensor<3x2xi32>
}
