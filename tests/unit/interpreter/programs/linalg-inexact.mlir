// INEXACT: einsum adds in its own order, and exp() is rounded by another library.

func.func @large_matmul(%a: tensor<2x24x900xf32>, %b: tensor<2x900x30xf32>, %c: tensor<2x24x30xf32>) -> tensor<2x24x30xf32> {
  %r = linalg.batch_matmul ins(%a, %b : tensor<2x24x900xf32>, tensor<2x900x30xf32>) outs(%c : tensor<2x24x30xf32>) -> tensor<2x24x30xf32>
  return %r : tensor<2x24x30xf32>
}

func.func @softmax(%a: tensor<2x5x3xf32>) -> tensor<2x5x3xf32> {
  %e = tensor.empty() : tensor<2x5x3xf32>
  %r = linalg.softmax dimension(1) ins(%a : tensor<2x5x3xf32>) outs(%e : tensor<2x5x3xf32>) -> tensor<2x5x3xf32>
  return %r : tensor<2x5x3xf32>
}
