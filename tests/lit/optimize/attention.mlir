// The scores of attention exist only a block of rows at a time.
// RUN: pyopt %s -O | FileCheck %s

// CHECK-NOT: 1024x1024
// CHECK:     scf.forall
// CHECK-NOT: 1024x1024
func.func @attention(%q: tensor<2x1024x16xf32>, %k: tensor<2x16x1024xf32>, %v: tensor<2x1024x16xf32>) -> tensor<2x1024x16xf32> {
  %zero = arith.constant 0.0 : f32
  %e = tensor.empty() : tensor<2x1024x1024xf32>
  %z = linalg.fill ins(%zero : f32) outs(%e : tensor<2x1024x1024xf32>) -> tensor<2x1024x1024xf32>
  %s = linalg.batch_matmul ins(%q, %k : tensor<2x1024x16xf32>, tensor<2x16x1024xf32>)
      outs(%z : tensor<2x1024x1024xf32>) -> tensor<2x1024x1024xf32>
  %p = linalg.softmax dimension(2) ins(%s : tensor<2x1024x1024xf32>) outs(%e : tensor<2x1024x1024xf32>)
      -> tensor<2x1024x1024xf32>
  %o = tensor.empty() : tensor<2x1024x16xf32>
  %c = linalg.fill ins(%zero : f32) outs(%o : tensor<2x1024x16xf32>) -> tensor<2x1024x16xf32>
  %r = linalg.batch_matmul ins(%p, %v : tensor<2x1024x1024xf32>, tensor<2x1024x16xf32>)
      outs(%c : tensor<2x1024x16xf32>) -> tensor<2x1024x16xf32>
  return %r : tensor<2x1024x16xf32>
}
