// Each rule of the dialect refuses an op that breaks it, and says why.
// RUN: pyopt %s --split-input-file --verify-diagnostics

func.func @f() {
  // expected-error @+1 {{needs 'value' to be a poison attribute, but it is 0 : i32}}
  ub.poison <0 : i32> : i32
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{must be the last op of its block}}
  ub.unreachable
  // expected-note @+1 {{this op follows it}}
  return
}
