// A perceptron with one hidden layer, as a framework exports it: whole tensors, and no loops.
//   relu(x * transpose(w1) + b1) * w2 + b2
// docs/tutorial.md tiles and fuses it.
#each = affine_map<(i, j) -> (i, j)>
#column = affine_map<(i, j) -> (j)>

func.func @mlp(%x: tensor<16x32xf32>, %w1: tensor<20x32xf32>, %b1: tensor<20xf32>,
               %w2: tensor<20x10xf32>, %b2: tensor<10xf32>) -> tensor<16x10xf32> {
  %zero = arith.constant 0.0 : f32

  %e0 = tensor.empty() : tensor<32x20xf32>
  %w1t = linalg.transpose ins(%w1 : tensor<20x32xf32>)
      outs(%e0 : tensor<32x20xf32>) permutation = [1, 0]
  %e1 = tensor.empty() : tensor<16x20xf32>
  %zeros1 = linalg.fill ins(%zero : f32)
      outs(%e1 : tensor<16x20xf32>) -> tensor<16x20xf32>
  %product1 = linalg.matmul
      ins(%x, %w1t : tensor<16x32xf32>, tensor<32x20xf32>)
      outs(%zeros1 : tensor<16x20xf32>) -> tensor<16x20xf32>
  %hidden = linalg.generic
      {indexing_maps = [#each, #column, #each], iterator_types = ["parallel", "parallel"]}
      ins(%product1, %b1 : tensor<16x20xf32>, tensor<20xf32>) outs(%e1 : tensor<16x20xf32>) {
  ^bb0(%product: f32, %bias: f32, %unused: f32):
    %sum = arith.addf %product, %bias : f32
    %relu = arith.maximumf %sum, %zero : f32
    linalg.yield %relu : f32
  } -> tensor<16x20xf32>

  %e2 = tensor.empty() : tensor<16x10xf32>
  %zeros2 = linalg.fill ins(%zero : f32)
      outs(%e2 : tensor<16x10xf32>) -> tensor<16x10xf32>
  %product2 = linalg.matmul
      ins(%hidden, %w2 : tensor<16x20xf32>, tensor<20x10xf32>)
      outs(%zeros2 : tensor<16x10xf32>) -> tensor<16x10xf32>
  %scores = linalg.generic
      {indexing_maps = [#each, #column, #each], iterator_types = ["parallel", "parallel"]}
      ins(%product2, %b2 : tensor<16x10xf32>, tensor<10xf32>) outs(%e2 : tensor<16x10xf32>) {
  ^bb0(%product: f32, %bias: f32, %unused: f32):
    %sum = arith.addf %product, %bias : f32
    linalg.yield %sum : f32
  } -> tensor<16x10xf32>
  return %scores : tensor<16x10xf32>
}
