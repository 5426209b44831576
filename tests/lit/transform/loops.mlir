// The steps that change loops, and those that tidy up after them.
// RUN: pyopt %s --split-input-file --transform-interpreter --test-transform-dialect-erase-schedule --check-results \
// RUN:   | FileCheck %s

// CHECK-LABEL: @peeled
// CHECK:         linalg.matmul {{.*}} -> tensor<4x8xf32>
// CHECK:         linalg.matmul {{.*}} -> tensor<2x8xf32>
func.func @peeled(%a: tensor<6x5xf32>, %b: tensor<5x8xf32>, %c: tensor<6x8xf32>) -> tensor<6x8xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<6x5xf32>, tensor<5x8xf32>) outs(%c : tensor<6x8xf32>) -> tensor<6x8xf32>
  return %r : tensor<6x8xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    %tile, %loop = transform.structured.tile_using_for %op tile_sizes [4] : (!op) -> (!op, !op)
    %for = transform.cast %loop : !op to !transform.op<"scf.for">
    %main, %rest = transform.loop.peel %for : (!transform.op<"scf.for">) -> (!op, !op)
    transform.apply_patterns to %f { transform.apply_patterns.canonicalization } : !op
    transform.apply_cse to %f : !op
    transform.apply_dce to %f : !op
    transform.yield
  }
}

// -----

// CHECK-LABEL: @unrolled
// CHECK-NOT:     scf.forall
// CHECK-COUNT-2: linalg.matmul
func.func @unrolled(%a: tensor<6x5xf32>, %b: tensor<5x8xf32>, %c: tensor<6x8xf32>) -> tensor<6x8xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<6x5xf32>, tensor<5x8xf32>) outs(%c : tensor<6x8xf32>) -> tensor<6x8xf32>
  return %r : tensor<6x8xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %tile, %loop = transform.structured.tile_using_forall %op tile_sizes [3] : (!op) -> (!op, !op)
    %for = transform.loop.forall_to_for %loop : (!op) -> !op
    transform.loop.unroll %for { factor = 2 } : !op
    transform.yield
  }
}

// -----

// CHECK-LABEL: @siblings
// CHECK:         scf.forall
// CHECK:           linalg.matmul
// CHECK-NOT:       scf.forall (
// CHECK:           linalg.abs
func.func @siblings(%a: tensor<6x5xf32>, %b: tensor<5x8xf32>, %c: tensor<6x8xf32>) -> tensor<6x8xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<6x5xf32>, tensor<5x8xf32>) outs(%c : tensor<6x8xf32>) -> tensor<6x8xf32>
  %e = linalg.abs ins(%r : tensor<6x8xf32>) outs(%c : tensor<6x8xf32>) -> tensor<6x8xf32>
  return %e : tensor<6x8xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %abs = transform.structured.match ops{["linalg.abs"]} in %root : (!op) -> !op
    %tile, %loop = transform.structured.tile_using_forall %op tile_sizes [3] : (!op) -> (!op, !op)
    %other_tile, %other = transform.structured.tile_using_forall %abs tile_sizes [3] : (!op) -> (!op, !op)
    %merged = transform.loop.fuse_sibling %loop into %other : (!op, !op) -> !op
    transform.yield
  }
}

// -----

// CHECK-LABEL: @hoisted
// CHECK:         arith.muli
// CHECK-NEXT:    scf.for
func.func @hoisted(%x: memref<4xi32>, %v: i32) -> () {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  scf.for %i = %c0 to %c4 step %c1 {
    %square = arith.muli %v, %v : i32
    memref.store %square, %x[%i] : memref<4xi32>
  }
  return
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match ops{["scf.for"]} in %root : (!op) -> !op
    transform.apply_licm to %op : !op
    transform.yield
  }
}

// -----

// CHECK-LABEL: @any_pass
// CHECK:         linalg.generic
func.func @any_pass(%a: tensor<6x5xf32>, %b: tensor<5x8xf32>, %c: tensor<6x8xf32>) -> tensor<6x8xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<6x5xf32>, tensor<5x8xf32>) outs(%c : tensor<6x8xf32>) -> tensor<6x8xf32>
  return %r : tensor<6x8xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    %new = transform.apply_registered_pass "linalg-generalize-named-ops" to %op : (!op) -> !op
    transform.yield
  }
}
