// Elementwise ops and transpositions move into the op that reads them, unless work would be repeated.
// RUN: pyopt %s --linalg-generalize-named-ops --linalg-fuse-elementwise-ops --check-results | FileCheck %s
// RUN: pyopt %s --linalg-generalize-named-ops --linalg-fuse-elementwise-ops --explain=json -o /dev/null 2>&1 | FileCheck %s --check-prefix=WHY

// CHECK-LABEL: @chain
// CHECK:         linalg.generic {{.*}} ins(%arg0 : tensor<6x4xf32>)
// CHECK:         math.absf
// CHECK-NEXT:    arith.negf
// CHECK-NOT:     linalg.generic
func.func @chain(%x: tensor<6x4xf32>) -> tensor<4x6xf32> {
  %e = tensor.empty() : tensor<4x6xf32>
  %t = linalg.transpose ins(%x : tensor<6x4xf32>) outs(%e : tensor<4x6xf32>) permutation = [1, 0]
  %a = linalg.abs ins(%t : tensor<4x6xf32>) outs(%e : tensor<4x6xf32>) -> tensor<4x6xf32>
  %r = linalg.negf ins(%a : tensor<4x6xf32>) outs(%e : tensor<4x6xf32>) -> tensor<4x6xf32>
  return %r : tensor<4x6xf32>
}

// CHECK-LABEL: @shared
// CHECK-COUNT-2: linalg.generic
// WHY-DAG:       "code": "other-users"
func.func @shared(%x: tensor<4x6xf32>) -> (tensor<4x6xf32>, tensor<4x6xf32>) {
  %e = tensor.empty() : tensor<4x6xf32>
  %a = linalg.tanh ins(%x : tensor<4x6xf32>) outs(%e : tensor<4x6xf32>) -> tensor<4x6xf32>
  %r = linalg.negf ins(%a : tensor<4x6xf32>) outs(%e : tensor<4x6xf32>) -> tensor<4x6xf32>
  return %a, %r : tensor<4x6xf32>, tensor<4x6xf32>
}

// Each element of the left operand is used 8 times.
// CHECK-LABEL: @into_matmul
// CHECK:         math.tanh
// CHECK:         linalg.generic
// WHY-DAG:       "code": "repeats-work"
func.func @into_matmul(%a: tensor<4x6xf32>, %b: tensor<6x8xf32>, %c: tensor<4x8xf32>) -> tensor<4x8xf32> {
  %e = tensor.empty() : tensor<4x6xf32>
  %t = linalg.tanh ins(%a : tensor<4x6xf32>) outs(%e : tensor<4x6xf32>) -> tensor<4x6xf32>
  %r = linalg.matmul ins(%t, %b : tensor<4x6xf32>, tensor<6x8xf32>) outs(%c : tensor<4x8xf32>) -> tensor<4x8xf32>
  return %r : tensor<4x8xf32>
}

// CHECK-LABEL: @into_window
// CHECK:         math.tanh
// CHECK:         linalg.generic
// WHY-DAG:       "code": "compound-subscript"
func.func @into_window(%x: tensor<9xf32>, %w: tensor<3xf32>, %c: tensor<7xf32>) -> tensor<7xf32> {
  %e = tensor.empty() : tensor<9xf32>
  %t = linalg.tanh ins(%x : tensor<9xf32>) outs(%e : tensor<9xf32>) -> tensor<9xf32>
  %r = linalg.conv_1d ins(%t, %w : tensor<9xf32>, tensor<3xf32>) outs(%c : tensor<7xf32>) -> tensor<7xf32>
  return %r : tensor<7xf32>
}

// CHECK-LABEL: @into_loop
// CHECK:         math.tanh
// CHECK:         affine.for
// WHY-DAG:       "code": "other-block"
func.func @into_loop(%x: tensor<4x6xf32>) -> tensor<4x6xf32> {
  %e = tensor.empty() : tensor<4x6xf32>
  %t = linalg.tanh ins(%x : tensor<4x6xf32>) outs(%e : tensor<4x6xf32>) -> tensor<4x6xf32>
  %r = affine.for %i = 0 to 3 iter_args(%s = %x) -> tensor<4x6xf32> {
    %n = linalg.add ins(%t, %s : tensor<4x6xf32>, tensor<4x6xf32>) outs(%s : tensor<4x6xf32>) -> tensor<4x6xf32>
    affine.yield %n : tensor<4x6xf32>
  }
  return %r : tensor<4x6xf32>
}

// CHECK-LABEL: @printing
// CHECK:         vector.print
// CHECK:         linalg.generic
// WHY-DAG:       "code": "body-has-effects"
func.func @printing(%x: tensor<2xf32>) -> tensor<2xf32> {
  %p = linalg.map ins(%x : tensor<2xf32>) outs(%x : tensor<2xf32>) (%in: f32, %old: f32) {
    vector.print %in : f32
    linalg.yield %in : f32
  }
  %e = tensor.empty() : tensor<2xf32>
  %r = linalg.abs ins(%p : tensor<2xf32>) outs(%e : tensor<2xf32>) -> tensor<2xf32>
  return %r : tensor<2xf32>
}

// As a scalar, the input would no longer tell how many terms the sum has.
// CHECK-LABEL: @number_of_terms
// CHECK:         linalg.generic
// CHECK:         linalg.generic {{.*}}"reduction"
// WHY-DAG:       "code": "gives-extent"
func.func @number_of_terms(%v: tensor<f32>, %c: tensor<f32>) -> tensor<f32> {
  %e = tensor.empty() : tensor<3xf32>
  %x = linalg.broadcast ins(%v : tensor<f32>) outs(%e : tensor<3xf32>) dimensions = [0]
  %r = linalg.reduce { arith.addf } ins(%x : tensor<3xf32>) outs(%c : tensor<f32>) dimensions = [0]
  return %r : tensor<f32>
}
