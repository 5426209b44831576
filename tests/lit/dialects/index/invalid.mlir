// Each rule of the dialect refuses an op that breaks it, and says why.
// RUN: pyopt %s --split-input-file --verify-diagnostics

func.func @f(%a: i32) {
  // expected-error @+1 {{needs operand 'lhs' to be index, but it is i32}}
  "index.add"(%a, %a) : (i32, i32) -> i32
  return
}

// -----

func.func @f(%a: index) {
  // expected-error @+1 {{casts between index and an integer, not from index to index}}
  index.casts %a : index to index
  return
}

// -----

func.func @f(%a: index) {
  // expected-error @+1 {{has no pred 'less'; it is one of eq, ne, slt, sle, sgt, sge, ult, ule, ugt, uge}}
  index.cmp less(%a, %a)
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{needs 'value' to be true or false, but it is 1 : i32}}
  index.bool.constant 1 : i32
  return
}
