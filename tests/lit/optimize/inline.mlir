// A call gives way to the body of its function, unless that could change what the program does.
// RUN: pyopt %s --inline | FileCheck %s
// RUN: pyopt %s --inline --explain=json -o /dev/null 2>&1 | FileCheck %s --check-prefix=WHY
// RUN: pyopt %s --inline=inlining-threshold=0 --explain=json -o /dev/null 2>&1 | FileCheck %s --check-prefix=LARGE

// LARGE: "code": "too-large"

// CHECK-NOT: @twice
func.func private @twice(%x: i32) -> i32 {
  %y = arith.muli %x, %x : i32
  return %y : i32
}

func.func private @endless(%x: i32) -> i32 {
  %y = call @endless(%x) : (i32) -> i32
  return %y : i32
}

func.func private @kept(%x: i32) -> i32 attributes {no_inline} {
  return %x : i32
}

func.func private @branching(%x: i32) -> i32 {
  %c = "my.test"() : () -> i1
  cf.cond_br %c, ^a, ^b
^a:
  return %x : i32
^b:
  %y = arith.addi %x, %x : i32
  return %y : i32
}

func.func private @foreign(%x: i32) -> i32 {
  %y = "my.op"(%x) : (i32) -> i32
  return %y : i32
}

func.func private @on_stack(%x: i32) -> i32 {
  %m = memref.alloca() : memref<i32>
  memref.store %x, %m[] : memref<i32>
  %y = memref.load %m[] : memref<i32>
  return %y : i32
}

func.func private @with_symbol(%x: i32) -> i32 {
  %n = arith.index_cast %x : i32 to index
  affine.for %i = 0 to %n {
    vector.print %x : i32
  }
  return %x : i32
}

// CHECK-LABEL: @caller
// CHECK:         arith.muli %arg0, %arg0
// CHECK-COUNT-6: call @
// WHY:           "code": "recursive"
// WHY:           "code": "no-inline"
// WHY:           "code": "several-blocks"
// WHY:           "code": "unknown-op"
// WHY:           "code": "stack-allocation"
// WHY:           "code": "affine-symbols"
func.func @caller(%x: i32) -> i32 {
  %a = call @twice(%x) : (i32) -> i32
  %b = call @endless(%a) : (i32) -> i32
  %c = call @kept(%b) : (i32) -> i32
  %d = call @branching(%c) : (i32) -> i32
  %e = call @foreign(%d) : (i32) -> i32
  %r = affine.for %i = 0 to 9 iter_args(%s = %e) -> i32 {
    %f = func.call @on_stack(%s) : (i32) -> i32
    %g = func.call @with_symbol(%f) : (i32) -> i32
    affine.yield %g : i32
  }
  return %r : i32
}
