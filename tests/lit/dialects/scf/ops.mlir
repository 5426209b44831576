// Every op of the dialect is read, and printed as mlir-opt prints it, also after a trip through generic form.
// RUN: pyopt %s --mlir-print-local-scope | FileCheck %s
// RUN: pyopt %s --mlir-print-op-generic | pyopt --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: @for(
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: scf.for %arg3 = %c0 to %arg0 step %arg0 {
// CHECK-NEXT: } {note}
// CHECK-NEXT: scf.for unsigned %arg3 = %arg1 to %arg1 step %arg1  : i32 {
// CHECK-NEXT: }
// CHECK-NEXT: %0 = scf.for %arg3 = %c0 to %arg0 step %arg0 iter_args(%arg4 = %arg2) -> (f32) {
// CHECK-NEXT: scf.yield %arg4 : f32
// CHECK-NEXT: }
// CHECK-NEXT: %1:2 = scf.for %arg3 = %arg1 to %arg1 step %arg1 iter_args(%arg4 = %0, %arg5 = %arg1) -> (f32, i32)  : i32 {
// CHECK-NEXT: scf.yield %arg4, %arg3 : f32, i32
// CHECK-NEXT: }
func.func @for(%n: index, %count: i32, %x: f32) -> f32 {
  %zero = arith.constant 0 : index
  scf.for %i = %zero to %n step %n {
  } {note}
  scf.for unsigned %i = %count to %count step %count : i32 {
    scf.yield
  }
  %sum = scf.for %i = %zero to %n step %n iter_args(%partial = %x) -> f32 {
    scf.yield %partial : f32
  }
  %both:2 = scf.for %i = %count to %count step %count iter_args(%a = %sum, %b = %count) -> (f32, i32) : i32 {
    scf.yield %a, %i : f32, i32
  }
  return %both#0 : f32
}

// CHECK-LABEL: @forall(
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: scf.forall (%arg3, %arg4) in (%arg0, 4) {
// CHECK-NEXT: } {mapping = [#gpu.thread<y>, #gpu.thread<x>]}
// CHECK-NEXT: scf.forall (%arg3) in (%arg0) {
// CHECK-NEXT: }
// CHECK-NEXT: %0 = scf.forall (%arg3) = (2) to (8) step (%arg0) shared_outs(%arg4 = %arg1) -> (tensor<8xf32>) {
// CHECK-NEXT: scf.forall.in_parallel {
// CHECK-NEXT: tensor.parallel_insert_slice %arg2 into %arg4[%arg3] [2] [1] : tensor<2xf32> into tensor<8xf32>
// CHECK-NEXT: }
// CHECK-NEXT: }
func.func @forall(%n: index, %whole: tensor<8xf32>, %part: tensor<2xf32>) -> tensor<8xf32> {
  %zero = arith.constant 0 : index
  scf.forall (%i, %j) in (%n, 4) {
    scf.forall.in_parallel {
    }
  } {mapping = [#gpu.thread<y>, #gpu.thread<x>]}
  scf.forall (%i) = (0) to (%n) step (1) {
  }
  %filled = scf.forall (%i) = (2) to (8) step (%n) shared_outs(%out = %whole) -> tensor<8xf32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %part into %out[%i] [2] [1] : tensor<2xf32> into tensor<8xf32>
    }
  }
  return %filled : tensor<8xf32>
}

// CHECK-LABEL: @parallel(
// CHECK-NEXT: scf.parallel (%arg3, %arg4) = (%arg0, %arg0) to (%arg0, %arg0) step (%arg0, %arg0) {
// CHECK-NEXT: scf.reduce
// CHECK-NEXT: } {note}
// CHECK-NEXT: %0:2 = scf.parallel (%arg3) = (%arg0) to (%arg0) step (%arg0) init (%arg1, %arg2) -> (f32, i32) {
// CHECK-NEXT: scf.reduce(%arg1, %arg2 : f32, i32) {
// CHECK-NEXT: ^bb0(%arg4: f32, %arg5: f32):
// CHECK-NEXT: scf.reduce.return %arg4 {note} : f32
// CHECK-NEXT: }, {
// CHECK-NEXT: ^bb0(%arg4: i32, %arg5: i32):
// CHECK-NEXT: scf.reduce.return %arg5 : i32
// CHECK-NEXT: } {note}
// CHECK-NEXT: }
func.func @parallel(%n: index, %x: f32, %count: i32) {
  scf.parallel (%i, %j) = (%n, %n) to (%n, %n) step (%n, %n) {
  } {note}
  %both:2 = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x, %count) -> (f32, i32) {
    scf.reduce(%x, %count : f32, i32) {
    ^bb0(%a: f32, %b: f32):
      scf.reduce.return %a {note} : f32
    }, {
    ^bb0(%a: i32, %b: i32):
      scf.reduce.return %b : i32
    } {note}
  }
  return
}

// CHECK-LABEL: @while(
// CHECK-NEXT: scf.while : () -> () {
// CHECK-NEXT: scf.condition(%arg0) {note}
// CHECK-NEXT: } do {
// CHECK-NEXT: scf.yield
// CHECK-NEXT: } attributes {note}
// CHECK-NEXT: %0 = scf.while (%arg3 = %arg1) : (f32) -> index {
// CHECK-NEXT: scf.condition(%arg0) %arg2 : index
// CHECK-NEXT: } do {
// CHECK-NEXT: ^bb0(%arg3: index):
// CHECK-NEXT: scf.yield %arg1 : f32
// CHECK-NEXT: }
func.func @while(%more: i1, %x: f32, %n: index) {
  scf.while : () -> () {
    scf.condition(%more) {note}
  } do {
    scf.yield
  } attributes {note}
  %last = scf.while (%a = %x) : (f32) -> index {
    scf.condition(%more) %n : index
  } do {
  ^bb0(%b: index):
    scf.yield %x : f32
  }
  return
}

// CHECK-LABEL: @branches(
// CHECK-NEXT: scf.if %arg0 {
// CHECK-NEXT: } {note}
// CHECK-NEXT: scf.if %arg0 {
// CHECK-NEXT: } else {
// CHECK-NEXT: }
// CHECK-NEXT: %0 = scf.if %arg0 -> (f32) {
// CHECK-NEXT: scf.yield %arg2 : f32
// CHECK-NEXT: } else {
// CHECK-NEXT: scf.yield {note} %arg2 : f32
// CHECK-NEXT: }
// CHECK-NEXT: scf.index_switch %arg1 {note}
// CHECK-NEXT: case -2 {
// CHECK-NEXT: scf.yield
// CHECK-NEXT: }
// CHECK-NEXT: default {
// CHECK-NEXT: }
// CHECK-NEXT: %1:2 = scf.index_switch %arg1 -> f32, index
// CHECK-NEXT: case 0 {
// CHECK-NEXT: scf.yield %arg2, %arg1 : f32, index
// CHECK-NEXT: }
// CHECK-NEXT: case 7 {
// CHECK-NEXT: scf.yield %0, %arg1 : f32, index
// CHECK-NEXT: }
// CHECK-NEXT: default {
// CHECK-NEXT: scf.yield %arg2, %arg1 : f32, index
// CHECK-NEXT: }
func.func @branches(%flag: i1, %n: index, %x: f32) {
  scf.if %flag {
  } {note}
  scf.if %flag {
  } else {
  }
  %chosen = scf.if %flag -> f32 {
    scf.yield %x : f32
  } else {
    scf.yield {note} %x : f32
  }
  scf.index_switch %n {note}
  case -2 {
    scf.yield
  }
  default {
  }
  %both:2 = scf.index_switch %n -> f32, index
  case 0 {
    scf.yield %x, %n : f32, index
  }
  case 7 {
    scf.yield %chosen, %n : f32, index
  }
  default {
    scf.yield %x, %n : f32, index
  }
  return
}

// CHECK-LABEL: @execute_region(
// CHECK-NEXT: scf.execute_region {
// CHECK-NEXT: scf.yield
// CHECK-NEXT: }
// CHECK-NEXT: %0 = scf.execute_region -> f32 no_inline {
// CHECK-NEXT: cf.br ^bb1
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: scf.yield %arg0 : f32
// CHECK-NEXT: } {note}
func.func @execute_region(%x: f32) {
  scf.execute_region {
    scf.yield
  }
  %inner = scf.execute_region -> f32 no_inline {
    cf.br ^exit
  ^exit:
    scf.yield %x : f32
  } {note}
  return
}
