// A step that would change a result fails with its reason, located in both the script and the program.
// RUN: pyopt %s --split-input-file --transform-interpreter --verify-diagnostics -o /dev/null

func.func @f(%x: tensor<4x6xf32>) -> tensor<4x6xf32> {
  // expected-note@below {{it was applied to this op}}
  %r = linalg.softmax dimension(1) ins(%x : tensor<4x6xf32>) outs(%x : tensor<4x6xf32>) -> tensor<4x6xf32>
  return %r : tensor<4x6xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match ops{["linalg.softmax"]} in %root : (!op) -> !op
    // expected-error@below {{it normalizes over dimension 1, and a tile holds only a part of that; leave dimension 1 whole}}
    %tile, %loop = transform.structured.tile_using_for %op tile_sizes [0, 2] : (!op) -> (!op, !op)
    transform.yield
  }
}

// -----

// A vector that is shorter than its loop would leave elements out.
func.func @f(%a: tensor<6x5xf32>, %b: tensor<5x8xf32>, %c: tensor<6x8xf32>) -> tensor<6x8xf32> {
  // expected-note@below {{it was applied to this op}}
  %r = linalg.matmul ins(%a, %b : tensor<6x5xf32>, tensor<5x8xf32>) outs(%c : tensor<6x8xf32>) -> tensor<6x8xf32>
  return %r : tensor<6x8xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    // expected-error@below {{[vector-too-short]}}
    transform.structured.vectorize %op vector_sizes [4, 8, 5] : !op
    transform.yield
  }
}

// -----

// A handle may not be used once it is consumed.
func.func @f(%a: tensor<6x5xf32>, %b: tensor<5x8xf32>, %c: tensor<6x8xf32>) -> tensor<6x8xf32> {
  // expected-note@below {{was among the ops that were consumed}}
  %r = linalg.matmul ins(%a, %b : tensor<6x5xf32>, tensor<5x8xf32>) outs(%c : tensor<6x8xf32>) -> tensor<6x8xf32>
  return %r : tensor<6x8xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    // expected-note@below {{consumed it}}
    %tile, %loop = transform.structured.tile_using_for %op tile_sizes [4] : (!op) -> (!op, !op)
    // expected-error@below {{uses %op, which is no longer valid}}
    transform.annotate %op "late" : !op
    transform.yield
  }
}

// -----

// An op that pyopt cannot run is named before anything is changed.
func.func @f(%a: tensor<6x5xf32>, %b: tensor<5x8xf32>, %c: tensor<6x8xf32>) -> tensor<6x8xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<6x5xf32>, tensor<5x8xf32>) outs(%c : tensor<6x8xf32>) -> tensor<6x8xf32>
  return %r : tensor<6x8xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    // expected-error@below {{pyopt cannot run 'transform.structured.promote', so it has changed nothing}}
    %new = transform.structured.promote %op : (!op) -> !op
    transform.yield
  }
}

// -----

// A silenceable failure can be passed over.
func.func @f(%x: tensor<4x6xf32>) -> tensor<4x6xf32> {
  // expected-remark@below {{still here}}
  %r = linalg.softmax dimension(1) ins(%x : tensor<4x6xf32>) outs(%x : tensor<4x6xf32>) -> tensor<4x6xf32>
  return %r : tensor<4x6xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    transform.sequence %root : !op failures(suppress) {
    ^bb0(%same: !op):
      %op = transform.structured.match ops{["linalg.softmax"]} in %root : (!op) -> !op
      %tile, %loop = transform.structured.tile_using_for %op tile_sizes [0, 2] : (!op) -> (!op, !op)
    }
    %again = transform.structured.match ops{["linalg.softmax"]} in %root : (!op) -> !op
    transform.debug.emit_remark_at %again, "still here" : !op
    transform.yield
  }
}
