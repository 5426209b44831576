// --licm applies the same rules to every kind of loop.
// RUN: pyopt %s --licm --split-input-file --check-results --mlir-print-local-scope 2> %t | FileCheck %s
// RUN: not grep warning %t

// A fill and a matmul on invariant tensors are values, so both leave.
func.func @scf_linalg_on_tensors(%A: tensor<3x4xf32>, %B: tensor<4x2xf32>, %start: tensor<3x2xf32>) -> tensor<3x2xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %zero = arith.constant 0.0 : f32
  %r = scf.for %i = %c0 to %c3 step %c1 iter_args(%acc = %start) -> tensor<3x2xf32> {
    %e = tensor.empty() : tensor<3x2xf32>
    %z = linalg.fill ins(%zero : f32) outs(%e : tensor<3x2xf32>) -> tensor<3x2xf32>
    %p = linalg.matmul ins(%A, %B : tensor<3x4xf32>, tensor<4x2xf32>) outs(%z : tensor<3x2xf32>) -> tensor<3x2xf32>
    %next = linalg.add ins(%acc, %p : tensor<3x2xf32>, tensor<3x2xf32>) outs(%acc : tensor<3x2xf32>) -> tensor<3x2xf32>
    scf.yield %next : tensor<3x2xf32>
  }
  return %r : tensor<3x2xf32>
}
// CHECK-LABEL: @scf_linalg_on_tensors(
// CHECK:      %0 = tensor.empty()
// CHECK-NEXT: %1 = linalg.fill ins(%cst
// CHECK-NEXT: %2 = linalg.matmul ins(%arg0, %arg1
// CHECK-NEXT: %3 = scf.for %arg3 = %c0 to %c3 step %c1 iter_args(%arg4 = %arg2)
// CHECK-NEXT:   %4 = linalg.add ins(%arg4, %2
// CHECK-NEXT:   scf.yield %4
// CHECK-NEXT: }

// -----

// The loop always runs and never writes T, so the load from T leaves.
// It does write A, so the load from A stays.
func.func @scf_load_from_unwritten_buffer(%T: memref<4xi32> {llvm.noalias}, %A: memref<6xi32> {llvm.noalias}) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c6 = arith.constant 6 : index
  %step = arith.constant 1000 : i32
  scf.for %i = %c0 to %c6 step %c1 {
    %t = memref.load %T[%c1] : memref<4xi32>
    %a = memref.load %A[%c1] : memref<6xi32>
    %s = arith.addi %t, %a : i32
    %r = arith.addi %s, %step : i32
    memref.store %r, %A[%i] : memref<6xi32>
  }
  return
}
// CHECK-LABEL: @scf_load_from_unwritten_buffer(
// CHECK:      %0 = memref.load %arg0[%c1]
// CHECK-NEXT: scf.for %arg2 = %c0 to %c6 step %c1 {
// CHECK-NEXT:   %1 = memref.load %arg1[%c1]
// CHECK-NEXT:   %2 = arith.addi %0, %1
// CHECK-NEXT:   %3 = arith.addi %2, %c1000_i32
// CHECK-NEXT:   memref.store %3, %arg1[%arg2]
// CHECK-NEXT: }

// -----

// The product cannot trap, so it may leave a branch that depends on %i.
// ARGS: @scf_pure_op_under_variant_if(_, 3, 11)
func.func @scf_pure_op_under_variant_if(%out: memref<8xi32>, %from: index, %a: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  scf.for %i = %c0 to %c8 step %c1 {
    %late = arith.cmpi sge, %i, %from : index
    scf.if %late {
      %sq = arith.muli %a, %a : i32
      memref.store %sq, %out[%i] : memref<8xi32>
    }
  }
  return
}
// CHECK-LABEL: @scf_pure_op_under_variant_if(
// CHECK:      %0 = arith.muli %arg2, %arg2
// CHECK-NEXT: scf.for %arg3 = %c0 to %c8 step %c1 {
// CHECK-NEXT:   %1 = arith.cmpi sge, %arg3, %arg1
// CHECK-NEXT:   scf.if %1 {
// CHECK-NEXT:     memref.store %0, %arg0[%arg3]
// CHECK-NEXT:   }
// CHECK-NEXT: }

// -----

// A remainder traps on a zero divisor just as a division does, and here the
// divisor is zero exactly when the loop is empty.
// ARGS: @scf_remainder_zero_trip(_, 7, 100)
// ARGS: @scf_remainder_zero_trip(_, 0, 100)
func.func @scf_remainder_zero_trip(%out: memref<8xi32>, %n: index, %total: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %count = arith.index_cast %n : index to i32
  scf.for %i = %c0 to %n step %c1 {
    %left = arith.remsi %total, %count : i32
    memref.store %left, %out[%i] : memref<8xi32>
  }
  return
}
// CHECK-LABEL: @scf_remainder_zero_trip(
// CHECK:      %0 = arith.index_cast %arg1
// CHECK-NEXT: %1 = arith.cmpi slt, %c0, %arg1
// CHECK-NEXT: scf.if %1 {
// CHECK-NEXT:   %2 = arith.remsi %arg2, %0
// CHECK-NEXT:   scf.for %arg3 = %c0 to %arg1 step %c1 {
// CHECK-NEXT:     memref.store %2, %arg0[%arg3]
// CHECK-NEXT:   }
// CHECK-NEXT: }

// -----

// The condition's region runs at least once, so its division leaves. The one in the body may never run.
// %limit goes round unchanged, so its square leaves too.
// ARGS: @while_loop(100, 7, 3)
// ARGS: @while_loop(0, 7, 0)
func.func @while_loop(%total: i32, %d: i32, %e: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %r:2 = scf.while (%x = %zero, %limit = %total) : (i32, i32) -> (i32, i32) {
    %bound = arith.divsi %limit, %d : i32
    %go = arith.cmpi slt, %x, %bound : i32
    scf.condition(%go) %x, %limit : i32, i32
  } do {
  ^bb0(%y: i32, %same: i32):
    %square = arith.muli %same, %same : i32
    %step = arith.divsi %square, %e : i32
    %next = arith.addi %y, %step : i32
    scf.yield %next, %same : i32, i32
  }
  return %r#0 : i32
}
// CHECK-LABEL: @while_loop(
// CHECK:      %0 = arith.divsi %arg0, %arg1
// CHECK-NEXT: %1 = arith.muli %arg0, %arg0
// CHECK-NEXT: %2:2 = scf.while (%arg3 = %c0_i32, %arg4 = %arg0) : (i32, i32)
// CHECK-NEXT:   %3 = arith.cmpi slt, %arg3, %0
// CHECK-NEXT:   scf.condition(%3) %arg3, %arg4
// CHECK-NEXT: } do {
// CHECK-NEXT: ^bb0(%arg3: i32, %arg4: i32):
// CHECK-NEXT:   %3 = arith.divsi %1, %arg2
// CHECK-NEXT:   %4 = arith.addi %arg3, %3
// CHECK-NEXT:   scf.yield %4, %arg4
// CHECK-NEXT: }

// -----

// A slice of another tensor leaves under a guard on the one bound in doubt. A slice of the shared output stays.
// ARGS: @forall(_, _, 2, 3)
// ARGS: @forall(_, _, 0, 1099511627776)
func.func @forall(%T: tensor<8xi32>, %init: tensor<4x2xi32>, %n: index, %p: index) -> tensor<4x2xi32> {
  %r = scf.forall (%i, %j) in (%n, 2) shared_outs(%out = %init) -> tensor<4x2xi32> {
    %part = tensor.extract_slice %T[%p] [1] [1] : tensor<8xi32> to tensor<1xi32>
    %own = tensor.extract_slice %out[0, 0] [1, 1] [1, 1] : tensor<4x2xi32> to tensor<1xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %part into %out[%i, %j] [1, 1] [1, 1] : tensor<1xi32> into tensor<4x2xi32>
    }
  }
  return %r : tensor<4x2xi32>
}
// CHECK-LABEL: @forall(
// CHECK:      %0 = arith.cmpi slt, %c0, %arg2
// CHECK-NEXT: %1 = scf.if %0
// CHECK-NEXT:   %extracted_slice = tensor.extract_slice %arg0[%arg3] [1] [1]
// CHECK-NEXT:   %2 = scf.forall (%arg4, %arg5) in (%arg2, 2) shared_outs(%arg6 = %arg1)
// CHECK-NEXT:     %extracted_slice_0 = tensor.extract_slice %arg6[0, 0] [1, 1] [1, 1]
// CHECK-NEXT:     scf.forall.in_parallel {
// CHECK-NEXT:       tensor.parallel_insert_slice %extracted_slice into %arg6[%arg4, %arg5] [1, 1] [1, 1]
// CHECK-NEXT:     }
// CHECK-NEXT:   }
// CHECK-NEXT:   scf.yield %2
// CHECK-NEXT: } else {
// CHECK-NEXT:   scf.yield %arg1
// CHECK-NEXT: }

// -----

// Ops leave affine.parallel and scf.parallel at once, but not the region of a reduction.
func.func @parallel(%T: memref<4xi32> {llvm.noalias}, %out: memref<4xi32>, %k: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  affine.parallel (%i) = (0) to (4) {
    %sum = scf.parallel (%j) = (%c0) to (%c4) step (%c1) init (%k) -> i32 {
      %t = memref.load %T[%c1] : memref<4xi32>
      %u = memref.load %T[%i] : memref<4xi32>
      %product = arith.muli %t, %u : i32
      scf.reduce(%product : i32) {
      ^bb0(%a: i32, %b: i32):
        %zero = arith.subi %k, %k : i32
        %both = arith.addi %a, %b : i32
        scf.reduce.return %both : i32
      }
    }
    affine.store %sum, %out[%i] : memref<4xi32>
  }
  return
}
// CHECK-LABEL: @parallel(
// CHECK:      %0 = memref.load %arg0[%c1]
// CHECK-NEXT: affine.parallel (%arg3) = (0) to (4) {
// CHECK-NEXT:   %1 = memref.load %arg0[%arg3]
// CHECK-NEXT:   %2 = arith.muli %0, %1
// CHECK-NEXT:   %3 = scf.parallel (%arg4) = (%c0) to (%c4) step (%c1) init (%arg2)
// CHECK-NEXT:     scf.reduce(%2 : i32) {
// CHECK-NEXT:     ^bb0(%arg5: i32, %arg6: i32):
// CHECK-NEXT:       %4 = arith.subi %arg2, %arg2
// CHECK-NEXT:       %5 = arith.addi %arg5, %arg6
// CHECK-NEXT:       scf.reduce.return %5
// CHECK-NEXT:     }
// CHECK-NEXT:   }
// CHECK-NEXT:   affine.store %3, %arg1[%arg3]
// CHECK-NEXT: }

// -----

// The guard compares as the loop does: -56 is 200 here.
// ARGS: @unsigned(_, -56, 7)
// ARGS: @unsigned(_, 0, 7)
func.func @unsigned(%flag: memref<i32>, %n: i8, %k: i32) {
  %c0 = arith.constant 0 : i8
  %c1 = arith.constant 1 : i8
  scf.for unsigned %i = %c0 to %n step %c1 : i8 {
    memref.store %k, %flag[] : memref<i32>
  }
  return
}
// CHECK-LABEL: @unsigned(
// CHECK:      %0 = arith.cmpi ult, %c0_i8, %arg1
// CHECK-NEXT: scf.if %0 {
// CHECK-NEXT:   memref.store %arg2, %arg0[]
// CHECK-NEXT:   scf.for unsigned %arg3 = %c0_i8 to %arg1 step %c1_i8  : i8 {
// CHECK-NEXT:   }
// CHECK-NEXT: }

// -----

// The outer loop always runs and the inner one may not, so the slice leaves both under a test of the inner bounds.
// ARGS: @tensor_under_test(_, _, 2, 3)
// ARGS: @tensor_under_test(_, _, 0, 1099511627776)
func.func @tensor_under_test(%T: tensor<8xi32>, %init: tensor<2xi32>, %n: index, %p: index) -> tensor<2xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %r = scf.for %i = %c0 to %c3 step %c1 iter_args(%outer = %init) -> tensor<2xi32> {
    %s = scf.for %j = %c0 to %n step %c1 iter_args(%acc = %outer) -> tensor<2xi32> {
      %part = tensor.extract_slice %T[%p] [2] [1] : tensor<8xi32> to tensor<2xi32>
      %next = arith.addi %acc, %part : tensor<2xi32>
      scf.yield %next : tensor<2xi32>
    }
    scf.yield %s : tensor<2xi32>
  }
  return %r : tensor<2xi32>
}
// CHECK-LABEL: @tensor_under_test(
// CHECK:      %0 = tensor.empty()
// CHECK-NEXT: %1 = arith.cmpi slt, %c0, %arg2
// CHECK-NEXT: %2 = scf.if %1
// CHECK-NEXT:   %extracted_slice = tensor.extract_slice %arg0[%arg3] [2] [1]
// CHECK-NEXT:   scf.yield %extracted_slice
// CHECK-NEXT: } else {
// CHECK-NEXT:   scf.yield %0
// CHECK-NEXT: }
// CHECK-NEXT: %3 = scf.for %arg4 = %c0 to %c3 step %c1 iter_args(%arg5 = %arg1)
// CHECK-NEXT:   %4 = scf.for %arg6 = %c0 to %arg2 step %c1 iter_args(%arg7 = %arg5)
// CHECK-NEXT:     %5 = arith.addi %arg7, %2
// CHECK-NEXT:     scf.yield %5
// CHECK-NEXT:   }
// CHECK-NEXT:   scf.yield %4
// CHECK-NEXT: }

// -----

// Subscripts that arith computes are compared too: the loop writes only beyond %k.
func.func @scf_subscripts(%A: memref<8xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  scf.for %k = %c0 to %c8 step %c1 {
    %after = arith.addi %k, %c1 : index
    scf.for %i = %after to %c8 step %c1 {
      %pivot = memref.load %A[%k] : memref<8xi32>
      %a = memref.load %A[%i] : memref<8xi32>
      %s = arith.subi %a, %pivot : i32
      memref.store %s, %A[%i] : memref<8xi32>
    }
  }
  return
}
// CHECK-LABEL: @scf_subscripts(
// CHECK:      scf.for %arg1 = %c0 to %c8 step %c1 {
// CHECK-NEXT:   %0 = arith.addi %arg1, %c1
// CHECK-NEXT:   %1 = memref.load %arg0[%arg1]
// CHECK-NEXT:   scf.for %arg2 = %0 to %c8 step %c1 {
// CHECK-NEXT:     %2 = memref.load %arg0[%arg2]
// CHECK-NEXT:     %3 = arith.subi %2, %1
// CHECK-NEXT:     memref.store %3, %arg0[%arg2]
// CHECK-NEXT:   }
// CHECK-NEXT: }
