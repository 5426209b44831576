// Each rule of the dialect refuses an op that breaks it, and says why.
// RUN: pyopt %s --split-input-file --verify-diagnostics

func.func @f(%n: i32) {
  // expected-error @+1 {{needs operand 'condition' to be i1, but it is i32}}
  "cf.assert"(%n) <{msg = "zero"}> : (i32) -> ()
  return
}

// -----

func.func @f(%n: i32) {
  // expected-error @+1 {{passes (i32) to successor 0, which takes (f32)}}
  cf.br ^next(%n : i32)
^next(%x: f32):
  return
}

// -----

func.func @f(%n: i32) {
  // expected-error @+1 {{passes 2 values to ^next, but gives 1 type}}
  cf.br ^next(%n, %n : i32)
^next(%x: i32):
  return
}

// -----

func.func @f(%c: i1) {
  // expected-error @+1 {{passes () to successor 1, which takes (i1)}}
  cf.cond_br %c, ^next(%c : i1), ^next
^next(%x: i1):
  return
}

// -----

func.func @f(%c: i1) {
  // expected-error @+1 {{has 2 successors, but 1 weight}}
  cf.cond_br %c weights([1]), ^next, ^next
^next:
  return
}

// -----

func.func @f(%c: i1) {
  // expected-error @+1 {{needs a weight that is not zero}}
  cf.cond_br %c weights([0, 0]), ^next, ^next
^next:
  return
}

// -----

func.func @f(%n: i32) {
  // expected-error @+1 {{passes (i32) to successor 1, which takes ()}}
  cf.switch %n : i32, [default: ^next, 1: ^next(%n : i32)]
^next:
  return
}

// -----

func.func @f(%n: i32) {
  // expected-error @+1 {{needs case_operand_segments to share 0 operands among 1 case}}
  "cf.switch"(%n)[^next, ^next] <{case_operand_segments = array<i32: 1>, case_values = dense<1> : vector<1xi32>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i32) -> ()
^next:
  return
}

// -----

func.func @f(%n: i32) {
  // expected-error @+1 {{has 2 case values for 1 case}}
  "cf.switch"(%n)[^next, ^next] <{case_operand_segments = array<i32: 0>, case_values = dense<[1, 2]> : vector<2xi32>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i32) -> ()
^next:
  return
}

// -----

func.func @f(%n: i32) {
  // expected-error @+1 {{switches on i32, but its case values are of type i8}}
  "cf.switch"(%n)[^next, ^next] <{case_operand_segments = array<i32: 0>, case_values = dense<1> : vector<1xi8>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i32) -> ()
^next:
  return
}
