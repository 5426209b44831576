// One layer of a network: relu(x * w + bias). The matmul is already tiled, and the two ops after it are not.
//
//   pyopt --fuse-consumer examples/matmul-bias-relu.mlir
//
// moves both into the loop, so that each 32x32 tile is finished while it is still in the cache.

#each = affine_map<(row, column) -> (row, column)>
#per_column = affine_map<(row, column) -> (column)>

func.func @layer(%x: tensor<64x48xf32>, %w: tensor<48x96xf32>, %bias: tensor<96xf32>) -> tensor<64x96xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<64x96xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<64x96xf32>) -> tensor<64x96xf32>

  %product = scf.forall (%i, %j) = (0, 0) to (64, 96) step (32, 32) shared_outs(%out = %zeros) -> (tensor<64x96xf32>) {
    %rows = tensor.extract_slice %x[%i, 0] [32, 48] [1, 1] : tensor<64x48xf32> to tensor<32x48xf32>
    %columns = tensor.extract_slice %w[0, %j] [48, 32] [1, 1] : tensor<48x96xf32> to tensor<48x32xf32>
    %start = tensor.extract_slice %out[%i, %j] [32, 32] [1, 1] : tensor<64x96xf32> to tensor<32x32xf32>
    %tile = linalg.matmul ins(%rows, %columns : tensor<32x48xf32>, tensor<48x32xf32>)
                          outs(%start : tensor<32x32xf32>) -> tensor<32x32xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %tile into %out[%i, %j] [32, 32] [1, 1] : tensor<32x32xf32> into tensor<64x96xf32>
    }
  }

  %biased = linalg.generic {indexing_maps = [#each, #per_column, #each], iterator_types = ["parallel", "parallel"]}
      ins(%product, %bias : tensor<64x96xf32>, tensor<96xf32>) outs(%empty : tensor<64x96xf32>) {
  ^bb0(%p: f32, %b: f32, %unused: f32):
    %sum = arith.addf %p, %b : f32
    linalg.yield %sum : f32
  } -> tensor<64x96xf32>

  %activated = linalg.generic {indexing_maps = [#each, #each], iterator_types = ["parallel", "parallel"]}
      ins(%biased : tensor<64x96xf32>) outs(%empty : tensor<64x96xf32>) {
  ^bb0(%v: f32, %unused: f32):
    %relu = arith.maximumf %v, %zero : f32
    linalg.yield %relu : f32
  } -> tensor<64x96xf32>

  return %activated : tensor<64x96xf32>
}
