// For the plugin in running_sum.py: the running sums of the absolute values of each row, negated.
func.func @totals(%x: tensor<10x6xf32>) -> tensor<10x6xf32> {
  %empty = tensor.empty() : tensor<10x6xf32>
  %sizes = linalg.abs ins(%x : tensor<10x6xf32>) outs(%empty : tensor<10x6xf32>) -> tensor<10x6xf32>
  %sums = rows.running_sum %sizes into %empty : tensor<10x6xf32>
  %negated = linalg.negf ins(%sums : tensor<10x6xf32>) outs(%empty : tensor<10x6xf32>) -> tensor<10x6xf32>
  return %negated : tensor<10x6xf32>
}
