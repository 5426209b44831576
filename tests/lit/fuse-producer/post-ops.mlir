// An op between two loops could go into either. It is left for the first, unless the option says otherwise.
// RUN: pyopt %s --linalg-tile="ops=linalg.mul sizes=4" --fuse-producer --fuse-consumer=skip=linalg.mul --check-results | FileCheck %s
// RUN: pyopt %s --linalg-tile="ops=linalg.mul sizes=4" --fuse-producer=post-ops --check-results | FileCheck %s --check-prefix=TAKEN
// RUN: pyopt %s --linalg-tile="ops=linalg.mul sizes=4" --fuse-producer --explain 2>&1 | FileCheck %s --check-prefix=WHY

// CHECK: linalg.mul
// CHECK: linalg.floor {{.*}} -> tensor<4xf32>
// CHECK: scf.for
// TAKEN: linalg.mul
// TAKEN: scf.for
// TAKEN: linalg.floor {{.*}} -> tensor<4xf32>
// WHY: not fused: it is a post-op of an earlier tiled loop
func.func @f(%a: tensor<8xf32>) -> tensor<8xf32> {
  %0 = linalg.mul ins(%a, %a : tensor<8xf32>, tensor<8xf32>) outs(%a : tensor<8xf32>) -> tensor<8xf32>
  %1 = linalg.floor ins(%0 : tensor<8xf32>) outs(%a : tensor<8xf32>) -> tensor<8xf32>
  %2 = linalg.mul ins(%1, %a : tensor<8xf32>, tensor<8xf32>) outs(%a : tensor<8xf32>) -> tensor<8xf32>
  return %2 : tensor<8xf32>
}
