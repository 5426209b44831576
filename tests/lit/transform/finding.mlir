// Handles lead from op to op, and matchers pick the ops that an action gets.
// RUN: pyopt %s --split-input-file --transform-interpreter --verify-diagnostics -o /dev/null

  // expected-remark@below {{parent}}
func.func @f(%a: tensor<6x5xf32>, %b: tensor<5x8xf32>, %c: tensor<6x8xf32>) -> tensor<6x8xf32> {
  // expected-remark@below {{producer}}
  // expected-remark@below {{defining}}
  %r = linalg.matmul ins(%a, %b : tensor<6x5xf32>, tensor<5x8xf32>) outs(%c : tensor<6x8xf32>) -> tensor<6x8xf32>
  // expected-remark@below {{consumer}}
  %e = linalg.abs ins(%r : tensor<6x8xf32>) outs(%c : tensor<6x8xf32>) -> tensor<6x8xf32>
  return %e : tensor<6x8xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match ops{["linalg.abs"]} in %root : (!op) -> !op
    %producer = transform.get_producer_of_operand %op[0] : (!op) -> !op
    transform.debug.emit_remark_at %producer, "producer" : !op
    %consumer = transform.get_consumers_of_result %producer[0] : (!op) -> !op
    transform.debug.emit_remark_at %consumer, "consumer" : !op
    %value = transform.get_result %producer[0] : (!op) -> !transform.any_value
    %defining = transform.get_defining_op %value : (!transform.any_value) -> !op
    transform.debug.emit_remark_at %defining, "defining" : !op
    %parent = transform.get_parent_op %op {isolated_from_above} : (!op) -> !op
    transform.debug.emit_remark_at %parent, "parent" : !op
    %both = transform.merge_handles deduplicate %op, %consumer, %producer : !op
    %count = transform.num_associations %both : (!op) -> !transform.param<i64>
    // expected-remark@below {{2 : i64}}
    transform.debug.emit_param_as_remark %count : !transform.param<i64>
    transform.yield
  }
}

// -----

func.func @f(%a: tensor<6x5xf32>, %b: tensor<5x8xf32>, %c: tensor<6x8xf32>) -> tensor<6x8xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<6x5xf32>, tensor<5x8xf32>) outs(%c : tensor<6x8xf32>) -> tensor<6x8xf32>
  // expected-remark@below {{matched}}
  // expected-remark@below {{matched}}
  %e = linalg.abs ins(%r : tensor<6x8xf32>) outs(%c : tensor<6x8xf32>) -> tensor<6x8xf32>
  return %e : tensor<6x8xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @is_abs(%op: !op {transform.readonly}) -> !op {
    transform.match.operation_name %op ["linalg.abs"] : !op
    transform.yield %op : !op
  }
  transform.named_sequence @report(%op: !op {transform.readonly}) {
    transform.debug.emit_remark_at %op, "matched" : !op
    transform.yield
  }
  transform.named_sequence @__transform_main(%root: !op) {
    %found = transform.collect_matching @is_abs in %root : (!op) -> !op
    transform.foreach %found : !op {
    ^bb0(%one: !op):
      transform.include @report failures(propagate) (%one) : (!op) -> ()
    }
    %new = transform.foreach_match in %root @is_abs -> @report : (!op) -> !op
    transform.yield
  }
}
