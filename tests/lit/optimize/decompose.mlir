// Pads, concatenations and softmax become structured ops, which can be fused.
// RUN: pyopt %s --decompose-ops --check-results | FileCheck %s
// RUN: pyopt %s --decompose-ops --explain=json -o /dev/null 2>&1 | FileCheck %s --check-prefix=WHY

// CHECK-LABEL: @padded
// CHECK-NOT:     tensor.pad
// CHECK:         linalg.generic {{.*}} ins(%arg0 : tensor<4xindex>)
// CHECK:         tensor.insert_slice %{{.*}}[1] [4] [1]
func.func @padded(%x: tensor<4xindex>, %v: index) -> tensor<7xindex> {
  %r = tensor.pad %x low[1] high[2] {
  ^bb0(%i: index):
    tensor.yield %v : index
  } : tensor<4xindex> to tensor<7xindex>
  return %r : tensor<7xindex>
}

// CHECK-LABEL: @joined
// CHECK:         tensor.insert_slice %{{.*}}[0, 0] [4, 6]
// CHECK:         tensor.insert_slice %{{.*}}[4, 0] [4, 6]
func.func @joined(%x: tensor<4x6xf32>, %y: tensor<4x6xf32>) -> tensor<8x6xf32> {
  %r = tensor.concat dim(0) %x, %y : (tensor<4x6xf32>, tensor<4x6xf32>) -> tensor<8x6xf32>
  return %r : tensor<8x6xf32>
}

// CHECK-LABEL: @softmax
// CHECK:         math.exp
// CHECK:         arith.divf
func.func @softmax(%x: tensor<4x6xf32>) -> tensor<4x6xf32> {
  %r = linalg.softmax dimension(1) ins(%x : tensor<4x6xf32>) outs(%x : tensor<4x6xf32>) -> tensor<4x6xf32>
  return %r : tensor<4x6xf32>
}

// CHECK-LABEL: @padded_by_position
// CHECK:         tensor.pad
// WHY:           "code": "irregular-padding"
func.func @padded_by_position(%x: tensor<4xindex>) -> tensor<7xindex> {
  %r = tensor.pad %x low[1] high[2] {
  ^bb0(%i: index):
    tensor.yield %i : index
  } : tensor<4xindex> to tensor<7xindex>
  return %r : tensor<7xindex>
}
