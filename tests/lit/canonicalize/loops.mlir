// scf loops of zero or one iteration, and values that need not be carried.
// RUN: pyopt %s --canonicalize --check-results --mlir-print-local-scope | FileCheck %s

// No iteration gives the inits, and one is inlined.
// CHECK-LABEL: func.func @zero_and_one(
// CHECK-NEXT: %c2 = arith.constant 2 : index
// CHECK-NEXT: %0 = arith.muli %arg2, %c2 : index
// CHECK-NEXT: return %arg0, %0 : i32, index
func.func @zero_and_one(%x: i32, %y: i32, %i: index, %n: index) -> (i32, index) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %r0 = scf.for %a = %n to %n step %c1 iter_args(%s = %x) -> i32 {
    scf.yield %y : i32
  }
  %r1 = scf.for %a = %c2 to %c4 step %c4 iter_args(%s = %i) -> index {
    %b = arith.muli %s, %a : index
    scf.yield %b : index
  }
  return %r0, %r1 : i32, index
}

// As unsigned numbers, -1 is far above 0.
// CHECK-LABEL: func.func @unsigned(
// CHECK-NEXT: %c0_i32 = arith.constant 0 : i32
// CHECK-NEXT: %c-1_i32 = arith.constant -1 : i32
// CHECK-NEXT: %c1073741824_i32 = arith.constant 1073741824 : i32
// CHECK-NEXT: %0 = scf.for unsigned %arg1 = %c0_i32 to %c-1_i32 step %c1073741824_i32 iter_args(%arg2 = %arg0) -> (i32)  : i32 {
// CHECK-NEXT:   %1 = arith.addi %arg2, %arg1 : i32
// CHECK-NEXT:   scf.yield %1 : i32
// CHECK-NEXT: }
// CHECK-NEXT: return %0 : i32
func.func @unsigned(%x: i32) -> i32 {
  %k0 = arith.constant 0 : i32
  %k-1 = arith.constant -1 : i32
  %k1073741824 = arith.constant 1073741824 : i32
  %r0 = scf.for unsigned %a = %k0 to %k-1 step %k1073741824 iter_args(%s = %x) -> i32 : i32 {
    %b = arith.addi %s, %a : i32
    scf.yield %b : i32
  }
  return %r0 : i32
}

// An unchanging, a repeated and a dead value.
// CHECK-LABEL: func.func @carried(
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %c1 = arith.constant 1 : index
// CHECK-NEXT: %0 = scf.for %arg4 = %c0 to %arg3 step %c1 iter_args(%arg5 = %arg1) -> (i32) {
// CHECK-NEXT:   %1 = arith.addi %arg0, %arg5 : i32
// CHECK-NEXT:   scf.yield %1 : i32
// CHECK-NEXT: }
// CHECK-NEXT: return %arg0, %0, %0 : i32, i32, i32
func.func @carried(%x: i32, %y: i32, %z: i32, %n: index) -> (i32, i32, i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r0, %r1, %r2, %dead = scf.for %a = %c0 to %n step %c1 iter_args(%s = %x, %t = %y, %u = %y, %v = %z) -> (i32, i32, i32, i32) {
    %b = arith.addi %s, %u : i32
    scf.yield %s, %b, %b, %b : i32, i32, i32, i32
  }
  return %r0, %r1, %r2 : i32, i32, i32
}

// The loop carries the static type.
// CHECK-LABEL: func.func @carried_cast(
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %c1 = arith.constant 1 : index
// CHECK-NEXT: %0 = scf.for %arg3 = %c0 to %arg1 step %c1 iter_args(%arg4 = %arg2) -> (tensor<4xi32>) {
// CHECK-NEXT:   %inserted = tensor.insert %arg0 into %arg4[%arg3] : tensor<4xi32>
// CHECK-NEXT:   scf.yield %inserted : tensor<4xi32>
// CHECK-NEXT: }
// CHECK-NEXT: %cast = tensor.cast %0 : tensor<4xi32> to tensor<?xi32>
// CHECK-NEXT: return %cast : tensor<?xi32>
func.func @carried_cast(%x: i32, %n: index, %t: tensor<4xi32>) -> tensor<?xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %d = tensor.cast %t : tensor<4xi32> to tensor<?xi32>
  %r0 = scf.for %a = %c0 to %n step %c1 iter_args(%s = %d) -> tensor<?xi32> {
    %b = tensor.insert %x into %s[%a] : tensor<?xi32>
    scf.yield %b : tensor<?xi32>
  }
  return %r0 : tensor<?xi32>
}

// This loop yields a tensor of another size, so the type stays dynamic. mlir-opt casts it.
// CHECK-LABEL: func.func @changing_shape(
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %c2 = arith.constant 2 : index
// CHECK-NEXT: %c1 = arith.constant 1 : index
// CHECK-NEXT: %cast = tensor.cast %arg0 : tensor<4xi32> to tensor<?xi32>
// CHECK-NEXT: %0 = scf.for %arg1 = %c0 to %c2 step %c1 iter_args(%arg2 = %cast) -> (tensor<?xi32>) {
// CHECK-NEXT:   %extracted_slice = tensor.extract_slice %arg2[0] [%arg1] [1] : tensor<?xi32> to tensor<?xi32>
// CHECK-NEXT:   scf.yield %extracted_slice : tensor<?xi32>
// CHECK-NEXT: }
// CHECK-NEXT: return %0 : tensor<?xi32>
func.func @changing_shape(%t: tensor<4xi32>) -> tensor<?xi32> {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c1 = arith.constant 1 : index
  %d = tensor.cast %t : tensor<4xi32> to tensor<?xi32>
  %r0 = scf.for %a = %c0 to %c2 step %c1 iter_args(%s = %d) -> tensor<?xi32> {
    %b = tensor.extract_slice %s[0] [%a] [1] : tensor<?xi32> to tensor<?xi32>
    scf.yield %b : tensor<?xi32>
  }
  return %r0 : tensor<?xi32>
}

// Constant bounds, a dimension of one iteration, a cast, and an output that is never written.
// CHECK-LABEL: func.func @forall(
// CHECK-NEXT: %0 = scf.forall (%arg2) in (4) shared_outs(%arg3 = %arg0) -> (tensor<4xi32>) {
// CHECK-NEXT:   scf.forall.in_parallel {
// CHECK-NEXT:     tensor.parallel_insert_slice %arg1 into %arg3[%arg2] [1] [1] : tensor<1xi32> into tensor<4xi32>
// CHECK-NEXT:   }
// CHECK-NEXT: }
// CHECK-NEXT: %cast = tensor.cast %0 : tensor<4xi32> to tensor<?xi32>
// CHECK-NEXT: return %cast, %arg1 : tensor<?xi32>, tensor<1xi32>
func.func @forall(%t: tensor<4xi32>, %u: tensor<1xi32>) -> (tensor<?xi32>, tensor<1xi32>) {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %d = tensor.cast %t : tensor<4xi32> to tensor<?xi32>
  %r0, %r1 = scf.forall (%a, %b) in (%c1, %c4) shared_outs(%s = %d, %v = %u) -> (tensor<?xi32>, tensor<1xi32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %u into %s[%b] [1] [1] : tensor<1xi32> into tensor<?xi32>
    }
  }
  return %r0, %r1 : tensor<?xi32>, tensor<1xi32>
}

// Its inserts become plain ones.
// CHECK-LABEL: func.func @forall_once(
// CHECK-NEXT: %inserted_slice = tensor.insert_slice %arg1 into %arg0[0] [1] [1] : tensor<1xi32> into tensor<4xi32>
// CHECK-NEXT: return %inserted_slice : tensor<4xi32>
func.func @forall_once(%t: tensor<4xi32>, %u: tensor<1xi32>) -> tensor<4xi32> {
  %r0 = scf.forall (%a) in (1) shared_outs(%s = %t) -> tensor<4xi32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %u into %s[%a] [1] [1] : tensor<1xi32> into tensor<4xi32>
    }
  }
  return %r0 : tensor<4xi32>
}

// Nested loops merge, and one iteration reduces in place.
// CHECK-LABEL: func.func @parallel(
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %c4 = arith.constant 4 : index
// CHECK-NEXT: %c1 = arith.constant 1 : index
// CHECK-NEXT: %c2 = arith.constant 2 : index
// CHECK-NEXT: scf.parallel (%arg3, %arg4) = (%c0, %c0) to (%c4, %c2) step (%c1, %c1) {
// CHECK-NEXT:   memref.store %arg0, %arg2[%arg3, %arg4] : memref<4x4xi32>
// CHECK-NEXT:   scf.reduce 
// CHECK-NEXT: }
// CHECK-NEXT: %0 = arith.subi %arg0, %arg1 : i32
// CHECK-NEXT: return %0 : i32
func.func @parallel(%x: i32, %y: i32, %m: memref<4x4xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  scf.parallel (%a) = (%c0) to (%c4) step (%c1) {
    scf.parallel (%b) = (%c0) to (%c2) step (%c1) {
      memref.store %x, %m[%a, %b] : memref<4x4xi32>
    }
  }
  %r0 = scf.parallel (%a) = (%c0) to (%c1) step (%c1) init (%x) -> i32 {
    scf.reduce(%y : i32) {
    ^bb0(%s: i32, %t: i32):
      %b = arith.subi %s, %t : i32
      scf.reduce.return %b : i32
    }
  }
  return %r0 : i32
}

// The condition is true in the body, and %y is only handed around.
// CHECK-LABEL: func.func @while(
// CHECK-NEXT: %c1_i32 = arith.constant 1 : i32
// CHECK-NEXT: %c0_i32 = arith.constant 0 : i32
// CHECK-NEXT: %c7_i32 = arith.constant 7 : i32
// CHECK-NEXT: %0 = scf.while (%arg1 = %c0_i32) : (i32) -> i32 {
// CHECK-NEXT:   %1 = arith.cmpi slt, %arg1, %c7_i32 : i32
// CHECK-NEXT:   scf.condition(%1) %arg1 : i32
// CHECK-NEXT: } do {
// CHECK-NEXT: ^bb0(%arg1: i32):
// CHECK-NEXT:   %1 = arith.addi %arg1, %c1_i32 : i32
// CHECK-NEXT:   scf.yield %1 : i32
// CHECK-NEXT: }
// CHECK-NEXT: return %0, %arg0 : i32, i32
func.func @while(%y: i32) -> (i32, i32) {
  %k0 = arith.constant 0 : i32
  %k7 = arith.constant 7 : i32
  %e, %r0, %r1 = scf.while (%s = %k0, %t = %y) : (i32, i32) -> (i1, i32, i32) {
    %more = arith.cmpi slt, %s, %k7 : i32
    scf.condition(%more) %more, %s, %t : i1, i32, i32
  } do {
  ^bb0(%was: i1, %u: i32, %v: i32):
    %one = arith.extui %was : i1 to i32
    %b = arith.addi %u, %one : i32
    scf.yield %b, %v : i32, i32
  }
  return %r0, %r1 : i32, i32
}

// The arguments are passed on in their own order.
// CHECK-LABEL: func.func @while_order(
// CHECK-NEXT: %c0_i32 = arith.constant 0 : i32
// CHECK-NEXT: %c7_i32 = arith.constant 7 : i32
// CHECK-NEXT: %c1_i32 = arith.constant 1 : i32
// CHECK-NEXT: %0:2 = scf.while (%arg1 = %c0_i32, %arg2 = %arg0) : (i32, index) -> (i32, index) {
// CHECK-NEXT:   %1 = arith.cmpi slt, %arg1, %c7_i32 : i32
// CHECK-NEXT:   scf.condition(%1) %arg1, %arg2 : i32, index
// CHECK-NEXT: } do {
// CHECK-NEXT: ^bb0(%arg1: i32, %arg2: index):
// CHECK-NEXT:   %1 = arith.addi %arg1, %c1_i32 : i32
// CHECK-NEXT:   %2 = arith.addi %arg2, %arg2 : index
// CHECK-NEXT:   scf.yield %1, %2 : i32, index
// CHECK-NEXT: }
// CHECK-NEXT: return %0#1, %0#0 : index, i32
func.func @while_order(%i: index) -> (index, i32) {
  %k0 = arith.constant 0 : i32
  %k7 = arith.constant 7 : i32
  %k1 = arith.constant 1 : i32
  %r0, %r1 = scf.while (%s = %k0, %t = %i) : (i32, index) -> (index, i32) {
    %more = arith.cmpi slt, %s, %k7 : i32
    scf.condition(%more) %t, %s : index, i32
  } do {
  ^bb0(%v: index, %u: i32):
    %a = arith.addi %u, %k1 : i32
    %b = arith.addi %v, %v : index
    scf.yield %a, %b : i32, index
  }
  return %r0, %r1 : index, i32
}
