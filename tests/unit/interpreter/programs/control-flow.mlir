// Loops, branches and calls of scf, affine, cf and func.

// ARGS: @counted(-3, 8, 4)
// ARGS: @counted(5, 5, 1)
func.func @counted(%from: i8, %to: i8, %step: i8) -> (i8, i8) {
  %one = arith.constant 1 : i8
  %signed = scf.for %i = %from to %to step %step iter_args(%x = %one) -> i8 : i8 {
    %y = arith.muli %x, %i : i8
    scf.yield %y : i8
  }
  %high = arith.constant 200 : i8
  %unsigned = scf.for unsigned %i = %to to %high step %step iter_args(%x = %one) -> i8 : i8 {
    %y = arith.addi %x, %i : i8
    scf.yield %y : i8
  }
  return %signed, %unsigned : i8, i8
}

// ARGS: @gcd(84, 36)
func.func @gcd(%a: i32, %b: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %r:2 = scf.while (%x = %a, %y = %b) : (i32, i32) -> (i32, i32) {
    %goes_on = arith.cmpi ne, %y, %zero : i32
    scf.condition(%goes_on) %x, %y : i32, i32
  } do {
  ^bb0(%x: i32, %y: i32):
    %rest = arith.remui %x, %y : i32
    scf.yield %y, %rest : i32, i32
  }
  return %r#0 : i32
}

// ARGS: @fibonacci(9)
func.func @fibonacci(%n: i32) -> i32 {
  %one = arith.constant 1 : i32
  cf.switch %n : i32, [default: ^recurse, 0: ^done(%n : i32), 1: ^done(%one : i32)]
^recurse:
  %m = arith.subi %n, %one : i32
  %k = arith.subi %m, %one : i32
  %self = func.constant @fibonacci : (i32) -> i32
  %a = func.call @fibonacci(%m) : (i32) -> i32
  %b = func.call_indirect %self(%k) : (i32) -> i32
  %sum = arith.addi %a, %b : i32
  cf.br ^done(%sum : i32)
^done(%r: i32):
  return %r : i32
}

// Block arguments are all assigned at once, so these two swap.
func.func @swap(%n: index, %a: f32, %b: f32) -> (f32, f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  cf.br ^loop(%n, %a, %b : index, f32, f32)
^loop(%left: index, %x: f32, %y: f32):
  %next = arith.subi %left, %c1 : index
  %goes_on = arith.cmpi ne, %left, %c0 : index
  cf.cond_br %goes_on, ^loop(%next, %y, %x : index, f32, f32), ^done
^done:
  return %x, %y : f32, f32
}

// ARGS: @switch(4, _)
// ARGS: @switch(5, _)
func.func @switch(%n: index, %x: f32) -> f32 {
  %r = scf.index_switch %n -> f32
  case 4 {
    %y = scf.execute_region -> f32 {
      %z = arith.negf %x : f32
      scf.yield %z : f32
    }
    scf.yield %y : f32
  }
  default {
    scf.yield %x : f32
  }
  return %r : f32
}

func.func @reductions(%a: memref<4x5xi32>, %start: i32) -> (i32, i32, i32) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %product = scf.parallel (%i, %j) = (%c0, %c0) to (%c4, %c4) step (%c2, %c2) init (%start) -> i32 {
    %x = memref.load %a[%i, %j] : memref<4x5xi32>
    scf.reduce(%x : i32) {
    ^bb0(%p: i32, %q: i32):
      %pq = arith.muli %p, %q : i32
      scf.reduce.return %pq : i32
    }
  }
  %r:2 = affine.parallel (%i, %j) = (1, 0) to (4, 5) step (1, 2) reduce ("addi", "muli") -> (i32, i32) {
    %x = affine.load %a[%i, %j] : memref<4x5xi32>
    affine.yield %x, %x : i32, i32
  }
  return %product, %r#0, %r#1 : i32, i32, i32
}

// ARGS: @affine(_, 7)
// ARGS: @affine(_, -5)
func.func @affine(%out: memref<12xindex>, %n: index) -> (index, index, index, index) {
  affine.for %i = max affine_map<()[n] -> (1, n - 4)>()[%n] to min affine_map<()[n] -> (12, n + 9)>()[%n] step 2 {
    %x = affine.if affine_set<(i)[n] : (i mod 3 == 0, n - i >= 0)>(%i)[%n] -> index {
      affine.yield %i : index
    } else {
      %y = affine.apply affine_map<(i)[n] -> ((n - i) floordiv 3 + ((n - i) ceildiv 4) * 100 + ((n - i) mod 5) * 10000)>(%i)[%n]
      affine.yield %y : index
    }
    affine.store %x, %out[11 - %i] : memref<12xindex>
  }
  %flat = affine.max affine_map<()[n] -> (n * 9, 31)>()[%n]
  %c4 = arith.constant 4 : index
  %digits:3 = affine.delinearize_index %flat into (%c4, 5) : index, index, index
  %turned = affine.linearize_index [%digits#2, %digits#0, %digits#1] by (5, 9, %c4) : index
  return %digits#0, %digits#1, %digits#2, %turned : index, index, index, index
}
