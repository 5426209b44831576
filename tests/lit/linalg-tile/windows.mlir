// A tile of a convolution or a pool reads a slice of its input with the halo that strides and dilations ask for.
// RUN: pyopt %s --split-input-file --linalg-tile=sizes=0,2 --check-results --mlir-print-local-scope 2>&1 | FileCheck %s

// Two outputs at stride 3, with three taps at dilation 2, read (2 - 1) * 3 + (3 - 1) * 2 + 1 = 8 positions.
// CHECK-NOT: warning
// CHECK-LABEL: @convolution(
// CHECK: scf.for %[[I:.*]] = %c0 to %c4 step %c2
// CHECK-NEXT: %[[AT:.*]] = affine.apply affine_map<(d0) -> (d0 * 3)>(%[[I]])
// CHECK-NEXT: tensor.extract_slice %arg0[0, %[[AT]], 0] [1, 8, 2] [1, 1, 1]
// CHECK: linalg.conv_1d_nwc_wcf {dilations = dense<2> : tensor<1xi64>, strides = dense<3> : tensor<1xi64>}
func.func @convolution(%in: tensor<1x14x2xf32>, %w: tensor<3x2x5xf32>, %out: tensor<1x4x5xf32>) -> tensor<1x4x5xf32> {
  %r = linalg.conv_1d_nwc_wcf {dilations = dense<2> : tensor<1xi64>, strides = dense<3> : tensor<1xi64>}
      ins(%in, %w : tensor<1x14x2xf32>, tensor<3x2x5xf32>) outs(%out : tensor<1x4x5xf32>) -> tensor<1x4x5xf32>
  return %r : tensor<1x4x5xf32>
}

// -----

// With a window of no taps the formula gives a negative size, so a dynamic window is clamped.
// ARGS: @pool(tensor<1x9x2xf32>, tensor<2xf32>, tensor<1x5x2xf32>)
// ARGS: @pool(tensor<1x1x2xf32>, tensor<0xf32>, tensor<1x5x2xf32>)
// CHECK-LABEL: @pool(
// CHECK: scf.for
// CHECK: affine.max
// CHECK: linalg.pooling_nwc_max
// CHECK-NOT: warning
func.func @pool(%in: tensor<1x?x2xf32>, %window: tensor<?xf32>, %out: tensor<1x?x2xf32>) -> tensor<1x?x2xf32> {
  %r = linalg.pooling_nwc_max {dilations = dense<4> : tensor<1xi64>, strides = dense<1> : tensor<1xi64>}
      ins(%in, %window : tensor<1x?x2xf32>, tensor<?xf32>) outs(%out : tensor<1x?x2xf32>) -> tensor<1x?x2xf32>
  return %r : tensor<1x?x2xf32>
}
