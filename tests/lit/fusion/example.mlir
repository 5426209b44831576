// The README's example ends up as one loop that holds all three ops, with one result.
// RUN: pyopt %examples/matmul-bias-relu.mlir --fuse-consumer --affine-licm --check-results | FileCheck %s

// CHECK: %[[R:.*]] = scf.forall {{.*}} -> (tensor<64x96xf32>) {
// CHECK: linalg.matmul
// CHECK: arith.addf
// CHECK: arith.maximumf
// CHECK: scf.forall.in_parallel
// CHECK-NOT: linalg.
// CHECK: return %[[R]] :
