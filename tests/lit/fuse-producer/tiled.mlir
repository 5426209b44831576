// Producers go into the loops that --linalg-tile makes, as deep as they can without computing an element twice.
// RUN: pyopt %s --linalg-tile="ops=linalg.matmul sizes=4,3,5" --fuse-producer --check-results | FileCheck %s
// RUN: pyopt %s --linalg-tile="ops=linalg.matmul sizes=4,3,5" --fuse-producer=recompute --check-results | FileCheck %s --check-prefix=AGAIN
// RUN: pyopt %s --linalg-tile="ops=linalg.matmul sizes=4,3,5 interchange=2,0,1" --fuse-producer --check-results | FileCheck %s --check-prefix=K-FIRST
// RUN: pyopt %s --linalg-tile="ops=linalg.matmul sizes=4,3 loop=forall" --fuse-producer --check-results | FileCheck %s --check-prefix=FORALL

// Every loop over columns needs the same rows of the chain, and every loop over rows the same weights.
// CHECK: linalg.transpose {{.*}} outs({{.*}} : tensor<10x7xf32>)
// CHECK-NOT: linalg.
// CHECK: scf.for {{.*}} step %c4
// CHECK: linalg.abs {{.*}} -> tensor<4x10xf32>
// CHECK: linalg.sqrt {{.*}} -> tensor<4x10xf32>
// CHECK: scf.for {{.*}} step %c3
// CHECK: linalg.fill {{.*}} -> tensor<4x?xf32>
// CHECK: scf.for {{.*}} step %c5
// CHECK-NOT: linalg.fill
// CHECK: linalg.matmul

// With `recompute` they go all the way. The fill still stays above the reduction.
// AGAIN-NOT: linalg.
// AGAIN: scf.for {{.*}} step %c3
// AGAIN: linalg.fill
// AGAIN: scf.for {{.*}} step %c5
// AGAIN: linalg.abs {{.*}} -> tensor<4x5xf32>
// AGAIN: linalg.sqrt
// AGAIN: linalg.transpose
// AGAIN: linalg.matmul

// Where the reduction is outermost, the fill enters no loop.
// K-FIRST: linalg.fill {{.*}} -> tensor<8x7xf32>
// K-FIRST: scf.for {{.*}} step %c5
// K-FIRST-NOT: linalg.fill
// K-FIRST: return

// FORALL: scf.forall {{.*}} shared_outs(%[[O:.*]] = %arg3)
// FORALL: %[[DEST:.*]] = tensor.extract_slice %[[O]]
// FORALL-NEXT: %[[ZERO:.*]] = linalg.fill {{.*}} outs(%[[DEST]] :
// FORALL-NEXT: linalg.matmul {{.*}} outs(%[[ZERO]] :
func.func @f(%a: tensor<8x10xf32>, %w: tensor<7x10xf32>, %x: f32, %out: tensor<8x7xf32>) -> tensor<8x7xf32> {
  %e = tensor.empty() : tensor<8x10xf32>
  %abs = linalg.abs ins(%a : tensor<8x10xf32>) outs(%e : tensor<8x10xf32>) -> tensor<8x10xf32>
  %root = linalg.sqrt ins(%abs : tensor<8x10xf32>) outs(%e : tensor<8x10xf32>) -> tensor<8x10xf32>
  %f = tensor.empty() : tensor<10x7xf32>
  %b = linalg.transpose ins(%w : tensor<7x10xf32>) outs(%f : tensor<10x7xf32>) permutation = [1, 0]
  %c = linalg.fill ins(%x : f32) outs(%out : tensor<8x7xf32>) -> tensor<8x7xf32>
  %r = linalg.matmul ins(%root, %b : tensor<8x10xf32>, tensor<10x7xf32>) outs(%c : tensor<8x7xf32>) -> tensor<8x7xf32>
  return %r : tensor<8x7xf32>
}
