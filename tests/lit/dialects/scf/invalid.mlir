// Each rule of the dialect refuses an op that breaks it, and says why.
// RUN: pyopt %s --split-input-file --verify-diagnostics

func.func @f(%x: f32) {
  // expected-error @+1 {{needs operand 'lowerBound' to be a signless integer or index, but it is f32}}
  scf.for %i = %x to %x step %x : f32 {
  }
  return
}

// -----

func.func @f(%n: index, %x: f32) {
  // expected-error @+1 {{carries 1 value, but gives 2 types}}
  scf.for %i = %n to %n step %n iter_args(%a = %x) -> (f32, f32) {
  }
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @+1 {{needs its body to take (index), but it takes (i32)}}
  "scf.for"(%n, %n, %n) ({
  ^bb0(%i: i32):
    scf.yield
  }) : (index, index, index) -> ()
  return
}

// -----

func.func @f(%n: index, %x: f32) {
  // expected-error @+1 {{needs operand 'initArgs' to be i32, to match 'results', but it is f32}}
  %r = "scf.for"(%n, %n, %n, %x) ({
  ^bb0(%i: index, %a: i32):
    scf.yield %a : i32
  }) : (index, index, index, f32) -> i32
  return
}

// -----

func.func @f(%n: index, %x: f32) {
  // expected-error @+1 {{needs scf.yield to give (f32), to match its results, but it gives (index)}}
  %r = scf.for %i = %n to %n step %n iter_args(%a = %x) -> f32 {
    // expected-note @+1 {{the values are given here}}
    scf.yield %i : index
  }
  return
}

// -----

func.func @f(%n: index) {
  scf.for %i = %n to %n step %n {
    // expected-error @+1 {{needs its block to end with scf.yield, not with func.return}}
    func.return
  }
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{has 1 induction variable, but a list of 2 bounds or steps}}
  scf.forall (%i) in (4, 4) {
  }
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{has 1 lower bound, but 2 steps}}
  "scf.forall"() <{operandSegmentSizes = array<i32: 0, 0, 0, 0>, staticLowerBound = array<i64: 0>, staticUpperBound = array<i64: 4>, staticStep = array<i64: 1, 1>}> ({
  ^bb0(%i: index):
    scf.forall.in_parallel {}
  }) : () -> ()
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @+1 {{has 0 dynamic upper bounds, but 1 operand for them}}
  "scf.forall"(%n) <{operandSegmentSizes = array<i32: 0, 1, 0, 0>, staticLowerBound = array<i64: 0>, staticUpperBound = array<i64: 4>, staticStep = array<i64: 1>}> ({
  ^bb0(%i: index):
    scf.forall.in_parallel {}
  }) : (index) -> ()
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{needs its body to take (index), but it takes ()}}
  "scf.forall"() <{operandSegmentSizes = array<i32: 0, 0, 0, 0>, staticLowerBound = array<i64: 0>, staticUpperBound = array<i64: 4>, staticStep = array<i64: 1>}> ({
    scf.forall.in_parallel {}
  }) : () -> ()
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{has 1 dimension, but its mapping has 2}}
  scf.forall (%i) in (4) {
  } {mapping = [#gpu.thread<x>, #gpu.thread<y>]}
  return
}

// -----

// A mask does not count as a dimension.
func.func @f() {
  scf.forall (%i) in (4) {
  } {mapping = [#gpu.thread<linear_dim_0>, #gpu.mask<5>]}
  return
}

// -----

func.func @f(%t: tensor<8xf32>) {
  %r = scf.forall (%i) in (4) shared_outs(%out = %t) -> tensor<8xf32> {
    scf.forall.in_parallel {
      // expected-error @+1 {{may insert only into a shared output of its scf.forall}}
      tensor.parallel_insert_slice %out into %t[0] [8] [1] : tensor<8xf32> into tensor<8xf32>
    }
  }
  return
}

// -----

func.func @f() {
  scf.forall (%i) in (4) {
    // expected-error @+1 {{may hold only tensor.parallel_insert_slice}}
    scf.forall.in_parallel {
      // expected-note @+1 {{this is arith.addi}}
      %twice = arith.addi %i, %i : index
    }
  }
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{needs at least one dimension}}
  scf.parallel () = () to () step () {
  }
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @+1 {{has 1 induction variable, but a list of 2 bounds or steps}}
  scf.parallel (%i) = (%n, %n) to (%n) step (%n) {
  }
  return
}

// -----

func.func @f(%n: index) {
  %zero = arith.constant 0 : index
  // expected-error @+1 {{needs positive steps, but one is 0}}
  scf.parallel (%i) = (%n) to (%n) step (%zero) {
  }
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @+1 {{needs its body to end with scf.reduce}}
  scf.parallel (%i) = (%n) to (%n) step (%n) {
    // expected-note @+1 {{it ends here}}
    scf.yield
  }
  return
}

// -----

func.func @f(%n: index, %x: f32) {
  // expected-error @+1 {{has 1 result, but reduces 0 values}}
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> f32 {
  }
  return
}

// -----

func.func @f(%n: index, %count: i32, %x: f32) {
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%count) -> i32 {
    // expected-error @+1 {{has the results (i32), but reduces (f32)}}
    scf.reduce(%x : f32) {
    ^bb0(%a: f32, %b: f32):
      scf.reduce.return %a : f32
    }
  }
  return
}

// -----

func.func @f(%n: index, %x: f32) {
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> f32 {
    // expected-error @+1 {{has 1 operand, but 0 regions}}
    scf.reduce(%x : f32)
  }
  return
}

// -----

func.func @f(%n: index, %count: i32) {
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%count) -> i32 {
    // expected-error @+1 {{needs region 0 to take (i32, i32), but it takes (f32, f32)}}
    scf.reduce(%count : i32) {
    ^bb0(%a: f32, %b: f32):
      scf.reduce.return %a : f32
    }
  }
  return
}

// -----

func.func @f(%n: index, %x: f32) {
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> f32 {
    // expected-error @+1 {{needs region 0 to end with scf.reduce.return}}
    scf.reduce(%x : f32) {
    ^bb0(%a: f32, %b: f32):
      // expected-note @+1 {{it ends here}}
      "other.end"() : () -> ()
    }
  }
  return
}

// -----

func.func @f(%n: index, %x: f32) {
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> f32 {
    scf.reduce(%x : f32) {
    ^bb0(%a: f32, %b: f32):
      // expected-error @+1 {{gives index, but its region combines values of type f32}}
      scf.reduce.return %i : index
    }
  }
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{needs a function type such as (i32) -> i32 here, not f32}}
  scf.while : f32 {
  } do {
  }
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{needs its first region to end with scf.condition}}
  scf.while : () -> () {
    // expected-note @+1 {{it ends here}}
    scf.yield
  } do {
    scf.yield
  }
  return
}

// -----

func.func @f(%flag: i1) {
  // expected-error @+1 {{needs its 'do' region to end with scf.yield}}
  scf.while : () -> () {
    scf.condition(%flag)
  } do {
  }
  return
}

// -----

func.func @f(%flag: i1, %x: f32) {
  // expected-error @+1 {{needs scf.condition to give (), to match its results, but it gives (f32)}}
  scf.while : () -> () {
    // expected-note @+1 {{the values are given here}}
    scf.condition(%flag) %x : f32
  } do {
    scf.yield
  }
  return
}

// -----

func.func @f(%flag: i1, %x: f32) {
  // expected-error @+1 {{needs its 'do' region to take (f32), but it takes ()}}
  %r = scf.while : () -> f32 {
    scf.condition(%flag) %x : f32
  } do {
    scf.yield
  }
  return
}

// -----

func.func @f(%flag: i1, %x: f32) {
  // expected-error @+1 {{needs scf.yield to give (f32), to match its initial values, but it gives ()}}
  scf.while (%a = %x) : (f32) -> () {
    scf.condition(%flag)
  } do {
    // expected-note @+1 {{the values are given here}}
    scf.yield
  }
  return
}

// -----

func.func @f(%flag: i1, %x: f32) {
  // expected-error @+1 {{has results, so it needs an else region}}
  %r = scf.if %flag -> f32 {
    scf.yield %x : f32
  }
  return
}

// -----

func.func @f(%flag: i1) {
  // expected-error @+1 {{takes no block arguments}}
  scf.if %flag {
  ^bb0(%a: f32):
    scf.yield
  }
  return
}

// -----

func.func @f(%flag: i1, %x: f32) {
  // expected-error @+1 {{needs scf.yield to give (f32), to match its results, but it gives (i1)}}
  %r = scf.if %flag -> f32 {
    scf.yield %x : f32
  } else {
    // expected-note @+1 {{the values are given here}}
    scf.yield %flag : i1
  }
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @+1 {{has the case 3 more than once}}
  scf.index_switch %n
  case 3 {
    scf.yield
  }
  case 3 {
    scf.yield
  }
  default {
  }
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @+1 {{needs case 3 to end with scf.yield, which only the default may leave out}}
  scf.index_switch %n
  case 3 {
  }
  default {
  }
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @+1 {{has 1 case value, but 0 case regions}}
  "scf.index_switch"(%n) <{cases = array<i64: 3>}> ({
    scf.yield
  }) : (index) -> ()
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{needs its body to take (), but it takes (f32)}}
  scf.execute_region {
  ^bb0(%a: f32):
    scf.yield
  }
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{needs scf.yield to give (f32), to match its results, but it gives ()}}
  %r = scf.execute_region -> f32 {
    cf.br ^exit
  ^exit:
    // expected-note @+1 {{the values are given here}}
    scf.yield
  }
  return
}
