// Each op gets one remark for where it went, and one for why it went no deeper.
// RUN: pyopt %s --fuse-consumer --check-results --explain --verify-diagnostics -o %t

func.func @row_statistic(%a: tensor<4x4xf32>, %e: tensor<4x4xf32>, %zeros: tensor<4xf32>, %out: tensor<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %r = scf.for %i = %c0 to %c4 step %c2 iter_args(%o = %e) -> (tensor<4x4xf32>) {
    %row = scf.for %j = %c0 to %c4 step %c2 iter_args(%p = %o) -> (tensor<4x4xf32>) {
      %t = tensor.extract_slice %a[%i, %j] [2, 2] [1, 1] : tensor<4x4xf32> to tensor<2x2xf32>
      %n = tensor.insert_slice %t into %p[%i, %j] [2, 2] [1, 1] : tensor<2x2xf32> into tensor<4x4xf32>
      scf.yield %n : tensor<4x4xf32>
    }
    scf.yield %row : tensor<4x4xf32>
  }
  // expected-note @+2 {{this op accumulates it}}
  // expected-remark @below {{fused 'linalg.reduce' into the scf.for at line 9, 2 loops deep}}
  %sums = linalg.reduce { arith.addf } ins(%r : tensor<4x4xf32>) outs(%zeros : tensor<4xf32>) dimensions = [1]
  // expected-note @+3 {{this op stays here}}
  // expected-remark @+2 {{fused 'linalg.negf' into the scf.for at line 8}}
  // expected-remark @below {{not fused: it stops above an inner loop: %sums is reduced along a dimension that the loop}}
  %s = linalg.negf ins(%sums : tensor<4xf32>) outs(%out : tensor<4xf32>) -> tensor<4xf32>
  // expected-remark @+2 {{fused 'linalg.square' into the scf.for at line 8}}
  // expected-remark @below {{it stops above an inner loop: it uses the result of 'linalg.negf', which goes no deeper}}
  %u = linalg.square ins(%s : tensor<4xf32>) outs(%out : tensor<4xf32>) -> tensor<4xf32>
  return %u : tensor<4xf32>
}
