// What an export writes for dynamic sizes becomes plain reshapes.
// RUN: pyopt %s --simplify-sizes --check-results | FileCheck %s
// RUN: pyopt %s --simplify-sizes --explain=json -o /dev/null 2>&1 | FileCheck %s --check-prefix=WHY

// CHECK-LABEL: @known
// CHECK-NOT:     tensor.reshape
// CHECK:         tensor.expand_shape %arg0
func.func @known(%x: tensor<?x6xf32>) -> tensor<?x2x3xf32> {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %n = tensor.dim %x, %c0 : tensor<?x6xf32>
  %shape = tensor.from_elements %n, %c2, %c3 : tensor<3xindex>
  %r = tensor.reshape %x(%shape) : (tensor<?x6xf32>, tensor<3xindex>) -> tensor<?x2x3xf32>
  return %r : tensor<?x2x3xf32>
}

// CHECK-LABEL: @unknown
// CHECK:         tensor.reshape
// WHY:           "code": "unknown-shape"
func.func private @unknown(%x: tensor<?x6xf32>, %shape: tensor<2xindex>) -> tensor<?x?xf32> {
  %r = tensor.reshape %x(%shape) : (tensor<?x6xf32>, tensor<2xindex>) -> tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}
