// --check-results compares after each step, and names the one that changed a result.
// RUN: not pyopt %s --load-pass-plugin=%S/Inputs/wrong_pass.py --transform-interpreter --check-results 2>&1 | FileCheck %s

func.func @f(%x: f32) -> f32 {
  %y = arith.negf %x : f32
  return %y : f32
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.apply_cse to %f : !transform.any_op
    // CHECK-NOT: apply_cse
    // CHECK:     step-at-fault.mlir:15:12: {{.*}}transform.apply_registered_pass
    %new = transform.apply_registered_pass "drop-negations" to %f : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
