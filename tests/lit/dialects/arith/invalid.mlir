// Each rule of the dialect refuses an op that breaks it, and says why.
// RUN: pyopt %s --split-input-file --verify-diagnostics

func.func @f() {
  // expected-error @+1 {{makes only signless integers, not ui8}}
  arith.constant 1 : ui8
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{needs its value to be an integer, a float or elements, but it is "one" : i32}}
  arith.constant "one" : i32
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{needs its value to be an integer, a float or elements, but it is #other.number<1> : i32}}
  arith.constant #other.number<1> : i32
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{can fill the scalable vector<[2]xi32> only with one repeated element}}
  arith.constant dense<[1, 2]> : vector<[2]xi32>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{needs its result to be i32, to match 'value', but it is i64}}
  "arith.constant"() <{value = 1 : i32}> : () -> i64
  return
}

// -----

func.func @f(%a: f32) {
  // expected-error @+1 {{needs operand 'lhs' to be a signless integer or index, or a vector or tensor of that, but it is f32}}
  arith.addi %a, %a : f32
  return
}

// -----

func.func @f(%a: si32) {
  // expected-error @+1 {{needs operand 'lhs' to be a signless integer or index, or a vector or tensor of that, but it is si32}}
  arith.muli %a, %a : si32
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @+1 {{needs operand 'lhs' to be a float, or a vector or tensor of that, but it is i32}}
  arith.addf %a, %a : i32
  return
}

// -----

func.func @f(%a: i32, %b: i64) {
  // expected-error @+1 {{needs operand 'lhs' and operand 'rhs' to have one type, but they are i32 and i64}}
  "arith.subi"(%a, %b) : (i32, i64) -> i32
  return
}

// -----

func.func @f(%a: f32) {
  // expected-error @+1 {{has no fastmath 'quick'; it is one of none, reassoc, nnan, ninf, nsz, arcp, contract, afn}}
  arith.mulf %a, %a fastmath<quick> : f32
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @+1 {{has no predicate 'olt'; it is one of eq, ne, slt, sle, sgt, sge, ult, ule, ugt, uge}}
  arith.cmpi olt, %a, %a : i32
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @+1 {{needs 'predicate' to be an i64 from 0 to 9, but it is 10 : i64}}
  "arith.cmpi"(%a, %a) <{predicate = 10}> : (i32, i32) -> i1
  return
}

// -----

func.func @f(%a: vector<2xf32>) {
  // expected-error @+1 {{needs its result to be vector<2xi1>, to match 'lhs', but it is i1}}
  "arith.cmpf"(%a, %a) <{predicate = 1}> : (vector<2xf32>, vector<2xf32>) -> i1
  return
}

// -----

func.func @f(%a: vector<2xi32>) {
  // expected-error @+1 {{acts element by element, but vector<2xi32> and vector<3xi1> differ in kind or shape}}
  arith.addui_extended %a, %a : vector<2xi32>, vector<3xi1>
  return
}

// -----

func.func @f(%c: tensor<?xi1>, %a: tensor<4xf32>) {
  // expected-error @+1 {{needs its condition to be i1 or tensor<4xi1>, but it is tensor<?xi1>}}
  arith.select %c, %a, %a : tensor<?xi1>, tensor<4xf32>
  return
}

// -----

func.func @f(%c: i1, %a: f32) {
  // expected-error @+1 {{takes at most the types of its condition and its result, but gives 3 types}}
  arith.select %c, %a, %a : i1, f32, f32
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @+1 {{needs its result's i32 to be wider than its operand's i32}}
  arith.extsi %a : i32 to i32
  return
}

// -----

func.func @f(%a: index) {
  // expected-error @+1 {{needs operand 'in' to be a signless integer, or a vector or tensor of that, but it is index}}
  arith.extui %a : index to i128
  return
}

// -----

func.func @f(%a: f16) {
  // expected-error @+1 {{needs its result's bf16 to be narrower than its operand's f16}}
  arith.truncf %a : f16 to bf16
  return
}

// -----

func.func @f(%a: f32) {
  // expected-error @+1 {{needs its result's i64 to be as wide as its operand's f32}}
  arith.bitcast %a : f32 to i64
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @+1 {{casts between index and an integer, not from i32 to i64}}
  arith.index_cast %a : i32 to i64
  return
}

// -----

func.func @f(%a: tensor<4xi32>) {
  // expected-error @+1 {{may change only the element type, but casts tensor<4xi32> to tensor<?xf32>}}
  arith.sitofp %a : tensor<4xi32> to tensor<?xf32>
  return
}

// -----

func.func @f(%a: tensor<4xi32, "packed">) {
  // expected-error @+1 {{may change only the element type, but casts tensor<4xi32, "packed"> to tensor<4xf32>}}
  arith.sitofp %a : tensor<4xi32, "packed"> to tensor<4xf32>
  return
}

// -----

func.func @f(%a: memref<4xi32>) {
  // expected-error @+1 {{may change only the element type, but casts memref<4xi32> to index}}
  arith.index_cast %a : memref<4xi32> to index
  return
}

// -----

func.func @f(%a: f32, %s: f8E8M0FNU) {
  // expected-error @+1 {{needs its result's f16 to be wider than its operand's f32}}
  arith.scaling_extf %a, %s : f32, f8E8M0FNU to f16
  return
}
