// Structured branches, and branches between blocks.
// RUN: pyopt %s --canonicalize --check-results --mlir-print-local-scope | FileCheck %s

// A constant condition or case picks its region, and a lone block is inlined.
// CHECK-LABEL: func.func @known(
// CHECK-NEXT: %0 = arith.addi %arg0, %arg1 : i32
// CHECK-NEXT: return %0, %arg2, %arg0 : i32, i32, i32
func.func @known(%x: i32, %y: i32, %z: i32) -> (i32, i32, i32) {
  %c2 = arith.constant 2 : index
  %t = arith.constant true
  %r0 = scf.if %t -> i32 {
    %a = arith.addi %x, %y : i32
    scf.yield %a : i32
  } else {
    scf.yield %y : i32
  }
  %r1 = scf.index_switch %c2 -> i32
  case 2 {
    scf.yield %z : i32
  }
  default {
    scf.yield %y : i32
  }
  %r2 = scf.execute_region -> i32 {
    scf.yield %x : i32
  }
  return %r0, %r1, %r2 : i32, i32, i32
}

// Outside values are selected, a repeated result stands once, and the condition is known inside.
// CHECK-LABEL: func.func @results(
// CHECK-NEXT: %true = arith.constant true
// CHECK-NEXT: %0 = arith.select %arg3, %arg0, %arg1 : i32
// CHECK-NEXT: %1 = scf.if %arg3 -> (i32) {
// CHECK-NEXT:   memref.store %true, %arg4[] : memref<i1>
// CHECK-NEXT:   %2 = arith.addi %arg0, %arg1 : i32
// CHECK-NEXT:   scf.yield %2 : i32
// CHECK-NEXT: } else {
// CHECK-NEXT:   scf.yield %arg2 : i32
// CHECK-NEXT: }
// CHECK-NEXT: return %0, %1, %1 : i32, i32, i32
func.func @results(%x: i32, %y: i32, %z: i32, %p: i1, %m: memref<i1>) -> (i32, i32, i32) {
  %r0, %r1, %r2 = scf.if %p -> (i32, i32, i32) {
    memref.store %p, %m[] : memref<i1>
    %a = arith.addi %x, %y : i32
    scf.yield %x, %a, %a : i32, i32, i32
  } else {
    scf.yield %y, %z, %z : i32, i32, i32
  }
  return %r0, %r1, %r2 : i32, i32, i32
}

// One if serves both, with the negation taken out.
// CHECK-LABEL: func.func @neighbours(
// CHECK-NEXT: scf.if %arg3 {
// CHECK-NEXT:   memref.store %arg2, %arg4[] : memref<i32>
// CHECK-NEXT:   memref.store %arg1, %arg4[] : memref<i32>
// CHECK-NEXT: } else {
// CHECK-NEXT:   memref.store %arg0, %arg4[] : memref<i32>
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @neighbours(%x: i32, %y: i32, %z: i32, %p: i1, %m: memref<i32>) {
  %t = arith.constant true
  %not = arith.xori %p, %t : i1
  scf.if %not {
    memref.store %x, %m[] : memref<i32>
  } else {
    memref.store %z, %m[] : memref<i32>
  }
  scf.if %p {
    memref.store %y, %m[] : memref<i32>
  }
  return
}

// Both conditions are tested at once.
// CHECK-LABEL: func.func @nested(
// CHECK-NEXT: %0 = arith.andi %arg1, %arg2 : i1
// CHECK-NEXT: scf.if %0 {
// CHECK-NEXT:   memref.store %arg0, %arg3[] : memref<i32>
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @nested(%x: i32, %p: i1, %q: i1, %m: memref<i32>) {
  scf.if %p {
    scf.if %q {
      memref.store %x, %m[] : memref<i32>
    }
  }
  return
}

// The outer test keeps a poisoned shift from being tested. mlir-opt merges the two.
// CHECK-LABEL: func.func @guarded_poison(
// CHECK-NEXT: %c32_i32 = arith.constant 32 : i32
// CHECK-NEXT: %c0_i32 = arith.constant 0 : i32
// CHECK-NEXT: %0 = arith.cmpi ult, %arg1, %c32_i32 : i32
// CHECK-NEXT: %1 = arith.shli %arg0, %arg1 : i32
// CHECK-NEXT: %2 = arith.cmpi eq, %1, %c0_i32 : i32
// CHECK-NEXT: scf.if %0 {
// CHECK-NEXT:   scf.if %2 {
// CHECK-NEXT:     memref.store %arg0, %arg2[] : memref<i32>
// CHECK-NEXT:   }
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @guarded_poison(%x: i32, %y: i32, %m: memref<i32>) {
  %k32 = arith.constant 32 : i32
  %k0 = arith.constant 0 : i32
  %fits = arith.cmpi ult, %y, %k32 : i32
  %a = arith.shli %x, %y : i32
  %b = arith.cmpi eq, %a, %k0 : i32
  scf.if %fits {
    scf.if %b {
      memref.store %x, %m[] : memref<i32>
    }
  }
  return
}

// Known targets, and the blocks then merge or cannot be reached.
// CHECK-LABEL: func.func @constant_jumps(
// CHECK-NEXT: %0 = arith.addi %arg0, %arg2 : i32
// CHECK-NEXT: return %0 : i32
func.func @constant_jumps(%x: i32, %y: i32, %z: i32) -> i32 {
  %k2 = arith.constant 2 : i32
  %t = arith.constant true
  cf.assert %t, "holds"
  cf.cond_br %t, ^first, ^never
^first:
  cf.switch %k2 : i32, [default: ^never, 2: ^end(%x : i32)]
^never:
  cf.br ^end(%y : i32)
^end(%a: i32):
  %r0 = arith.addi %a, %z : i32
  return %r0 : i32
}

// Blocks that only jump on are skipped, and two edges to one block become a selection.
// CHECK-LABEL: func.func @forwarding(
// CHECK-NEXT: %0 = arith.select %arg3, %arg0, %arg1 : i32
// CHECK-NEXT: %1 = arith.addi %0, %arg2 : i32
// CHECK-NEXT: return %1 : i32
func.func @forwarding(%x: i32, %y: i32, %z: i32, %p: i1) -> i32 {
  cf.cond_br %p, ^left, ^right
^left:
  cf.br ^end(%x : i32)
^right:
  cf.br ^end(%y : i32)
^end(%a: i32):
  %r0 = arith.addi %a, %z : i32
  return %r0 : i32
}

// A case like the default goes, and so does an edge to unreachable code.
// CHECK-LABEL: func.func @cases(
// CHECK-NEXT: cf.switch %arg0 : i32, [
// CHECK-NEXT:   default: ^bb2,
// CHECK-NEXT:   2: ^bb1
// CHECK-NEXT: ]
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: memref.store %arg0, %arg2[] : memref<i32>
// CHECK-NEXT: cf.br ^bb2
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: return
func.func @cases(%x: i32, %p: i1, %m: memref<i32>) {
  cf.cond_br %p, ^never, ^choose
^never:
  ub.unreachable
^choose:
  cf.switch %x : i32, [default: ^end, 1: ^end, 2: ^store]
^store:
  memref.store %x, %m[] : memref<i32>
  cf.br ^end
^end:
  return
}

// A block with one way in knows the condition.
// CHECK-LABEL: func.func @known_in_successor(
// CHECK-NEXT: %true = arith.constant true
// CHECK-NEXT: cf.cond_br %arg0, ^bb1, ^bb2
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: memref.store %true, %arg1[] : memref<i1>
// CHECK-NEXT: cf.br ^bb2
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: return
func.func @known_in_successor(%p: i1, %m: memref<i1>) {
  cf.cond_br %p, ^store, ^end
^store:
  memref.store %p, %m[] : memref<i1>
  cf.br ^end
^end:
  return
}

// %sum feeds only itself.
// CHECK-LABEL: func.func @dead_cycle(
// CHECK-NEXT: %c0_i32 = arith.constant 0 : i32
// CHECK-NEXT: %c1_i32 = arith.constant 1 : i32
// CHECK-NEXT: %c7_i32 = arith.constant 7 : i32
// CHECK-NEXT: cf.br ^bb1(%c0_i32 : i32)
// CHECK-NEXT: ^bb1(%0: i32):
// CHECK-NEXT: %1 = arith.addi %0, %c1_i32 : i32
// CHECK-NEXT: %2 = arith.cmpi slt, %1, %c7_i32 : i32
// CHECK-NEXT: cf.cond_br %2, ^bb1(%1 : i32), ^bb2
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: return %1 : i32
func.func @dead_cycle(%x: i32, %y: i32) -> i32 {
  %k0 = arith.constant 0 : i32
  %k1 = arith.constant 1 : i32
  %k7 = arith.constant 7 : i32
  cf.br ^loop(%k0, %x : i32, i32)
^loop(%count: i32, %sum: i32):
  %r0 = arith.addi %count, %k1 : i32
  %a = arith.muli %sum, %y : i32
  %more = arith.cmpi slt, %r0, %k7 : i32
  cf.cond_br %more, ^loop(%r0, %a : i32, i32), ^end
^end:
  return %r0 : i32
}

// Once the loop is cut off, merging its two blocks would make %next its own operand.
// CHECK-LABEL: func.func @unreachable_loop(
// CHECK-NEXT: return
func.func @unreachable_loop(%x: i32, %m: memref<i32>) {
  %k0 = arith.constant 0 : i32
  %k1 = arith.constant 1 : i32
  %t = arith.constant true
  cf.cond_br %t, ^end, ^head(%k0 : i32)
^head(%count: i32):
  %more = arith.cmpi slt, %count, %x : i32
  cf.cond_br %more, ^body, ^end
^body:
  %next = arith.addi %count, %k1 : i32
  memref.store %next, %m[] : memref<i32>
  cf.br ^head(%next : i32)
^end:
  return
}

// A known callee is called directly.
// CHECK-LABEL: func.func @indirect(
// CHECK-NEXT: %0 = call @forwarding(%arg0, %arg1, %arg2, %arg3) : (i32, i32, i32, i1) -> i32
// CHECK-NEXT: return %0 : i32
func.func @indirect(%x: i32, %y: i32, %z: i32, %p: i1) -> i32 {
  %callee = func.constant @forwarding : (i32, i32, i32, i1) -> i32
  %r0 = func.call_indirect %callee(%x, %y, %z, %p) : (i32, i32, i32, i1) -> i32
  return %r0 : i32
}
