// A real model gives hundreds of remarks. The summary counts them by reason, and lists the tensors that are left.
// RUN: pyopt %s --linalg-tile="ops=linalg.exp sizes=4 loop=forall" --fuse-consumer --explain=summary -o /dev/null 2>&1 \
// RUN:   | FileCheck %s

// CHECK:      count pass reason for example remedy
// CHECK-NEXT:     1 linalg-tile tiled {{.*}}explain-summary.mlir:17:8
// CHECK-NEXT:     1 fuse-consumer fused {{.*}}explain-summary.mlir:18:8
// CHECK-NEXT:     2 fuse-consumer splits-softmax {{.*}}explain-summary.mlir:19:8 leave {{.*}} whole
// CHECK-EMPTY:
// CHECK-NEXT: 2 intermediate tensors left, the largest first:
// CHECK-NEXT: bytes type made by at
// CHECK-NEXT:   192 tensor<8x6xf32> scf.forall {{.*}}explain-summary.mlir:17:8
// CHECK-NEXT:    24 tensor<6xf32> linalg.negf {{.*}}explain-summary.mlir:21:8
// CHECK-NOT:  tensor<

func.func @f(%x: tensor<8x6xf32>, %y: tensor<6xf32>) -> (tensor<8x6xf32>, tensor<8x6xf32>, tensor<6xf32>) {
  %a = linalg.exp ins(%x : tensor<8x6xf32>) outs(%x : tensor<8x6xf32>) -> tensor<8x6xf32>
  %b = linalg.abs ins(%a : tensor<8x6xf32>) outs(%x : tensor<8x6xf32>) -> tensor<8x6xf32>
  %c = linalg.softmax dimension(0) ins(%b : tensor<8x6xf32>) outs(%x : tensor<8x6xf32>) -> tensor<8x6xf32>
  %d = linalg.softmax dimension(0) ins(%b : tensor<8x6xf32>) outs(%x : tensor<8x6xf32>) -> tensor<8x6xf32>
  %e = linalg.negf ins(%y : tensor<6xf32>) outs(%y : tensor<6xf32>) -> tensor<6xf32>
  %f = linalg.abs ins(%e : tensor<6xf32>) outs(%y : tensor<6xf32>) -> tensor<6xf32>
  return %c, %d, %f : tensor<8x6xf32>, tensor<8x6xf32>, tensor<6xf32>
}
