// Each rule of the dialect refuses an op that breaks it, and says why.
// RUN: pyopt %s --split-input-file --verify-diagnostics

func.func @f(%a: i32) {
  // expected-error @+1 {{needs operand 'operand' to be a float, or a vector or tensor of that, but it is i32}}
  math.sqrt %a : i32
  return
}

// -----

func.func @f(%a: f32) {
  // expected-error @+1 {{needs operand 'operand' to be a signless integer or index, or a vector or tensor of that, but it is f32}}
  math.ctpop %a : f32
  return
}

// -----

func.func @f(%a: vector<2xf32>, %n: i32) {
  // expected-error @+1 {{needs an exponent for each element of vector<2xf32>, not one i32}}
  math.fpowi %a, %n : vector<2xf32>, i32
  return
}

// -----

func.func @f(%a: f32) {
  // expected-error @+1 {{needs its result to be i1, or a vector or tensor of that, but it is i32}}
  "math.isnan"(%a) : (f32) -> i32
  return
}
