// A script tiles and fuses through the scheduling primitives, and each step keeps the results.
// RUN: pyopt %s --split-input-file --transform-interpreter --test-transform-dialect-erase-schedule --check-results \
// RUN:   | FileCheck %s

// CHECK-LABEL: @interchanged
// CHECK:         scf.for %{{.*}} = %c0 to %c8 step %c2
// CHECK-NEXT:      scf.for %{{.*}} = %c0 to %c6 step %c3
// CHECK:             linalg.matmul {{.*}} -> tensor<3x2xf32>
func.func @interchanged(%a: tensor<6x5xf32>, %b: tensor<5x8xf32>, %c: tensor<6x8xf32>) -> tensor<6x8xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<6x5xf32>, tensor<5x8xf32>) outs(%c : tensor<6x8xf32>) -> tensor<6x8xf32>
  return %r : tensor<6x8xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %tile, %loops:2 = transform.structured.tile_using_for %op tile_sizes [3, 2] interchange = [1, 0]
      : (!op) -> (!op, !op, !op)
    transform.yield
  }
}

// -----

// The sizes of a linalg.pack count the dimensions of its result.
// CHECK-LABEL: @packed
// CHECK:         linalg.pack {{.*}} tensor<8x6xf32> -> tensor<3x2x4x2xf32>
func.func @packed(%x: tensor<8x12xf32>, %o: tensor<6x2x4x2xf32>) -> tensor<6x2x4x2xf32> {
  %r = linalg.pack %x outer_dims_perm = [1, 0] inner_dims_pos = [0, 1] inner_tiles = [4, 2] into %o
    : tensor<8x12xf32> -> tensor<6x2x4x2xf32>
  return %r : tensor<6x2x4x2xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match ops{["linalg.pack"]} in %root : (!op) -> !op
    %tile, %loop = transform.structured.tile_using_for %op tile_sizes [3] : (!op) -> (!op, !op)
    transform.yield
  }
}

// -----

// CHECK-LABEL: @with_producer
// CHECK-NOT:     linalg.matmul
// CHECK:         scf.for
// CHECK:           linalg.matmul
// CHECK:           linalg.abs
func.func @with_producer(%a: tensor<6x5xf32>, %b: tensor<5x8xf32>, %c: tensor<6x8xf32>) -> tensor<6x8xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<6x5xf32>, tensor<5x8xf32>) outs(%c : tensor<6x8xf32>) -> tensor<6x8xf32>
  %e = linalg.abs ins(%r : tensor<6x8xf32>) outs(%c : tensor<6x8xf32>) -> tensor<6x8xf32>
  return %e : tensor<6x8xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match ops{["linalg.abs"]} in %root : (!op) -> !op
    %tile, %loop = transform.structured.fuse %op tile_sizes [2] : (!op) -> (!op, !op)
    transform.yield
  }
}

// -----

// A producer that is also needed afterwards is computed once.
// CHECK-LABEL: @yielded
// CHECK-NOT:     linalg.matmul
// CHECK:         %[[R:.*]]:2 = scf.forall
// CHECK:           linalg.matmul
// CHECK:           linalg.abs
// CHECK:         return %[[R]]#0, %[[R]]#1
func.func @yielded(%a: tensor<6x5xf32>, %b: tensor<5x8xf32>, %c: tensor<6x8xf32>)
    -> (tensor<6x8xf32>, tensor<6x8xf32>) {
  %r = linalg.matmul ins(%a, %b : tensor<6x5xf32>, tensor<5x8xf32>) outs(%c : tensor<6x8xf32>) -> tensor<6x8xf32>
  %e = linalg.abs ins(%r : tensor<6x8xf32>) outs(%c : tensor<6x8xf32>) -> tensor<6x8xf32>
  return %e, %r : tensor<6x8xf32>, tensor<6x8xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match ops{["linalg.abs"]} in %root : (!op) -> !op
    %producer = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %tile, %loop = transform.structured.tile_using_forall %op tile_sizes [3] : (!op) -> (!op, !op)
    %fused, %new = transform.structured.fuse_into_containing_op %producer into %loop : (!op, !op) -> (!op, !op)
    transform.yield
  }
}

// -----

// CHECK-LABEL: @with_consumer
// CHECK:         scf.forall
// CHECK:           linalg.matmul
// CHECK:           linalg.abs
// CHECK:           scf.forall.in_parallel
func.func @with_consumer(%a: tensor<6x5xf32>, %b: tensor<5x8xf32>, %c: tensor<6x8xf32>) -> tensor<6x8xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<6x5xf32>, tensor<5x8xf32>) outs(%c : tensor<6x8xf32>) -> tensor<6x8xf32>
  %e = linalg.abs ins(%r : tensor<6x8xf32>) outs(%c : tensor<6x8xf32>) -> tensor<6x8xf32>
  return %e : tensor<6x8xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %consumer = transform.structured.match ops{["linalg.abs"]} in %root : (!op) -> !op
    %tile, %loop = transform.structured.tile_using_forall %op tile_sizes [3] : (!op) -> (!op, !op)
    %fused, %new = transform.test.fuse_consumer %consumer into (%loop) : (!op, !op) -> (!op, !op)
    transform.yield
  }
}

// -----

// CHECK-LABEL: @partial_sums
// CHECK:         linalg.fill {{.*}} -> tensor<4x3xi32>
// CHECK:         scf.forall (%{{.*}}) in (3)
// CHECK:         linalg.reduce
func.func @partial_sums(%x: tensor<4x12xi32>, %o: tensor<4xi32>) -> tensor<4xi32> {
  %r = linalg.reduce { arith.addi } ins(%x : tensor<4x12xi32>) outs(%o : tensor<4xi32>) dimensions = [1]
  return %r : tensor<4xi32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match ops{["linalg.reduce"]} in %root : (!op) -> !op
    %made:4 = transform.structured.tile_reduction_using_forall %op by num_threads = [0, 3]
      : (!op) -> (!op, !op, !op, !op)
    transform.yield
  }
}

// -----

// CHECK-LABEL: @split
// CHECK:         linalg.matmul {{.*}} -> tensor<2x8xf32>
// CHECK:         linalg.matmul {{.*}} -> tensor<4x8xf32>
func.func @split(%a: tensor<6x5xf32>, %b: tensor<5x8xf32>, %c: tensor<6x8xf32>) -> tensor<6x8xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<6x5xf32>, tensor<5x8xf32>) outs(%c : tensor<6x8xf32>) -> tensor<6x8xf32>
  return %r : tensor<6x8xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %parts = transform.structured.split %op after 2 { dimension = 0 } : !op
    transform.yield
  }
}
