// A load leaves only if nothing that may be the same buffer is written in the loop.
// RUN: pyopt %s --affine-licm --split-input-file --check-results --mlir-print-local-scope 2> %t | FileCheck %s
// RUN: not grep warning %t

// Nothing says the two arguments differ, and the caller passes one buffer twice.
func.func private @shift(%src: memref<6xi32>, %dst: memref<6xi32>) {
  %step = arith.constant 1000 : i32
  affine.for %i = 0 to 6 {
    %a = affine.load %src[2] : memref<6xi32>
    %b = arith.addi %a, %step : i32
    affine.store %b, %dst[%i] : memref<6xi32>
  }
  return
}
func.func @alias_between_arguments(%A: memref<6xi32>) {
  call @shift(%A, %A) : (memref<6xi32>, memref<6xi32>) -> ()
  return
}
// CHECK-LABEL: @shift(
// CHECK:      affine.for %arg2 = 0 to 6 {
// CHECK-NEXT:   %0 = affine.load %arg0[2]
// CHECK-NEXT:   %1 = arith.addi %0, %c1000_i32
// CHECK-NEXT:   affine.store %1, %arg1[%arg2]
// CHECK-NEXT: }

// -----

// The written buffer is A or B, so the load from A stays; C is neither.
// ARGS: @alias_through_select(_, _, _, 1)
// ARGS: @alias_through_select(_, _, _, 0)
func.func @alias_through_select(%A: memref<4xi32> {llvm.noalias}, %B: memref<4xi32> {llvm.noalias},
             %C: memref<4xi32> {llvm.noalias}, %first: i1) {
  %step = arith.constant 1000 : i32
  %dst = arith.select %first, %A, %B : memref<4xi32>
  affine.for %i = 0 to 4 {
    %a = affine.load %A[1] : memref<4xi32>
    %c = affine.load %C[1] : memref<4xi32>
    %s = arith.addi %a, %c : i32
    %t = arith.addi %s, %step : i32
    affine.store %t, %dst[%i] : memref<4xi32>
  }
  return
}
// CHECK-LABEL: @alias_through_select(
// CHECK:      %0 = arith.select %arg3, %arg0, %arg1
// CHECK-NEXT: %1 = affine.load %arg2[1]
// CHECK-NEXT: affine.for %arg4 = 0 to 4 {
// CHECK-NEXT:   %2 = affine.load %arg0[1]
// CHECK-NEXT:   %3 = arith.addi %2, %1
// CHECK-NEXT:   %4 = arith.addi %3, %c1000_i32
// CHECK-NEXT:   affine.store %4, %0[%arg4]
// CHECK-NEXT: }

// -----

// window[1] is A[3], so the load sees a new value from the third iteration on.
func.func @alias_through_subview(%A: memref<8xi32>) {
  %step = arith.constant 1000 : i32
  %window = memref.subview %A[2] [4] [1] : memref<8xi32> to memref<4xi32, strided<[1], offset: 2>>
  affine.for %i = 0 to 4 {
    %a = affine.load %A[3] : memref<8xi32>
    %b = arith.addi %a, %step : i32
    affine.store %b, %window[%i] : memref<4xi32, strided<[1], offset: 2>>
  }
  return
}
// CHECK-LABEL: @alias_through_subview(
// CHECK:      %subview = memref.subview %arg0[2] [4] [1]
// CHECK-NEXT: affine.for %arg1 = 0 to 4 {
// CHECK-NEXT:   %0 = affine.load %arg0[3]
// CHECK-NEXT:   %1 = arith.addi %0, %c1000_i32
// CHECK-NEXT:   affine.store %1, %subview[%arg1]
// CHECK-NEXT: }

// -----

// The new buffer is filled from the previous one, reversed, so both are live
// at once and one shared allocation will not do.
func.func @allocation_outlives_iteration(%A: memref<4xi32>) {
  %step = arith.constant 1000 : i32
  %first = memref.alloc() : memref<4xi32>
  memref.copy %A, %first : memref<4xi32> to memref<4xi32>
  %last = affine.for %t = 0 to 3 iter_args(%old = %first) -> memref<4xi32> {
    %new = memref.alloc() : memref<4xi32>
    affine.for %j = 0 to 4 {
      %v = affine.load %old[3 - %j] : memref<4xi32>
      %w = arith.addi %v, %step : i32
      affine.store %w, %new[%j] : memref<4xi32>
    }
    memref.dealloc %old : memref<4xi32>
    affine.yield %new : memref<4xi32>
  }
  memref.copy %last, %A : memref<4xi32> to memref<4xi32>
  memref.dealloc %last : memref<4xi32>
  return
}
// CHECK-LABEL: @allocation_outlives_iteration(
// CHECK:      memref.copy %arg0, %alloc
// CHECK-NEXT: %0 = affine.for %arg1 = 0 to 3 iter_args(%arg2 = %alloc)
// CHECK-NEXT:   %alloc_0 = memref.alloc()
// CHECK-NEXT:   affine.for %arg3 = 0 to 4 {
// CHECK-NEXT:     %1 = affine.load %arg2[-%arg3 + 3]
// CHECK-NEXT:     %2 = arith.addi %1, %c1000_i32
// CHECK-NEXT:     affine.store %2, %alloc_0[%arg3]
// CHECK-NEXT:   }
// CHECK-NEXT:   memref.dealloc %arg2
// CHECK-NEXT:   affine.yield %alloc_0
// CHECK-NEXT: }

// -----

// The callee takes no operand but reads the global, which the loop sets after
// the call. The first call must still see the old value.
memref.global "private" @level : memref<1xi32> = dense<[7]>
func.func private @peek() -> i32 {
  %g = memref.get_global @level : memref<1xi32>
  %v = affine.load %g[0] : memref<1xi32>
  return %v : i32
}
func.func @call_reads_global(%out: memref<4xi32> {llvm.noalias}) {
  %mark = arith.constant 12345 : i32
  %g = memref.get_global @level : memref<1xi32>
  affine.for %i = 0 to 4 {
    %v = func.call @peek() : () -> i32
    affine.store %v, %out[%i] : memref<4xi32>
    affine.store %mark, %g[0] : memref<1xi32>
  }
  return
}
// CHECK-LABEL: @call_reads_global(
// CHECK:      affine.for %arg1 = 0 to 4 {
// CHECK-NEXT:   %1 = func.call @peek()
// CHECK-NEXT:   affine.store %1, %arg0[%arg1]
// CHECK-NEXT:   affine.store %c12345_i32, %0[0]
// CHECK-NEXT: }

// -----

// The callee changes A, so the load from A stays, as does the call.
// The local buffer never escapes, so no call can change it.
func.func private @bump(%M: memref<4xi32>) {
  %step = arith.constant 1000 : i32
  %v = affine.load %M[0] : memref<4xi32>
  %w = arith.addi %v, %step : i32
  affine.store %w, %M[0] : memref<4xi32>
  return
}
func.func @call_writes_its_argument(%A: memref<4xi32> {llvm.noalias}, %out: memref<5xi32> {llvm.noalias}, %k: i32) {
  %local = memref.alloca() : memref<1xi32>
  affine.store %k, %local[0] : memref<1xi32>
  affine.for %i = 0 to 5 {
    func.call @bump(%A) : (memref<4xi32>) -> ()
    %a = affine.load %A[0] : memref<4xi32>
    %l = affine.load %local[0] : memref<1xi32>
    %s = arith.addi %a, %l : i32
    affine.store %s, %out[%i] : memref<5xi32>
  }
  return
}
// CHECK-LABEL: @call_writes_its_argument(
// CHECK:      affine.store %arg2, %alloca[0]
// CHECK-NEXT: %0 = affine.load %alloca[0]
// CHECK-NEXT: affine.for %arg3 = 0 to 5 {
// CHECK-NEXT:   func.call @bump(%arg0)
// CHECK-NEXT:   %1 = affine.load %arg0[0]
// CHECK-NEXT:   %2 = arith.addi %1, %0
// CHECK-NEXT:   affine.store %2, %arg1[%arg3]
// CHECK-NEXT: }

// -----

// Two ways to promise that buffers differ. Marking one side is enough.
func.func @marked(%src: memref<6xi32>, %dst: memref<6xi32> {llvm.noalias}) {
  affine.for %i = 0 to 6 {
    %a = affine.load %src[2] : memref<6xi32>
    affine.store %a, %dst[%i] : memref<6xi32>
  }
  return
}
func.func @distinct(%x: memref<6xi32>, %y: memref<6xi32>) {
  %src, %dst = memref.distinct_objects %x, %y : memref<6xi32>, memref<6xi32>
  affine.for %i = 0 to 6 {
    %a = affine.load %src[2] : memref<6xi32>
    affine.store %a, %dst[%i] : memref<6xi32>
  }
  return
}
// CHECK-LABEL: @marked(
// CHECK:      %0 = affine.load %arg0[2]
// CHECK-NEXT: affine.for %arg2 = 0 to 6 {
// CHECK-NEXT:   affine.store %0, %arg1[%arg2]
// CHECK-NEXT: }
// CHECK-LABEL: @distinct(
// CHECK:      %0:2 = memref.distinct_objects %arg0, %arg1
// CHECK-NEXT: %1 = affine.load %0#0[2]
// CHECK-NEXT: affine.for %arg2 = 0 to 6 {
// CHECK-NEXT:   affine.store %1, %0#1[%arg2]
// CHECK-NEXT: }

// -----

// Stores to a buffer allocated here cannot change an unmarked argument.
func.func @no_alias_with_fresh_allocation(%A: memref<6xi32>) {
  %tmp = memref.alloc() : memref<6xi32>
  affine.for %i = 0 to 6 {
    %pivot = affine.load %A[2] : memref<6xi32>
    %a = affine.load %A[%i] : memref<6xi32>
    %d = arith.subi %a, %pivot : i32
    affine.store %d, %tmp[%i] : memref<6xi32>
  }
  memref.copy %tmp, %A : memref<6xi32> to memref<6xi32>
  memref.dealloc %tmp : memref<6xi32>
  return
}
// CHECK-LABEL: @no_alias_with_fresh_allocation(
// CHECK:      %0 = affine.load %arg0[2]
// CHECK-NEXT: affine.for %arg1 = 0 to 6 {
// CHECK-NEXT:   %1 = affine.load %arg0[%arg1]
// CHECK-NEXT:   %2 = arith.subi %1, %0
// CHECK-NEXT:   affine.store %2, %alloc[%arg1]
// CHECK-NEXT: }

// -----

// The written buffer is what an scf.if yields: A or B, never C.
func.func @through_branch_result(%A: memref<4xi32> {llvm.noalias}, %B: memref<4xi32> {llvm.noalias}, %C: memref<4xi32> {llvm.noalias}, %first: i1) {
  %dst = scf.if %first -> memref<4xi32> {
    scf.yield %A : memref<4xi32>
  } else {
    scf.yield %B : memref<4xi32>
  }
  affine.for %i = 0 to 4 {
    %b = affine.load %B[1] : memref<4xi32>
    %c = affine.load %C[1] : memref<4xi32>
    %s = arith.addi %b, %c : i32
    affine.store %s, %dst[%i] : memref<4xi32>
  }
  return
}
// CHECK-LABEL: @through_branch_result(
// CHECK:      %0 = scf.if %arg3
// CHECK-NEXT:   scf.yield %arg0
// CHECK-NEXT: } else {
// CHECK-NEXT:   scf.yield %arg1
// CHECK-NEXT: }
// CHECK-NEXT: %1 = affine.load %arg2[1]
// CHECK-NEXT: affine.for %arg4 = 0 to 4 {
// CHECK-NEXT:   %2 = affine.load %arg1[1]
// CHECK-NEXT:   %3 = arith.addi %2, %1
// CHECK-NEXT:   affine.store %3, %0[%arg4]
// CHECK-NEXT: }

// -----

// The loop writes %A in even iterations and %B in odd ones, which takes a fixed point to see.
func.func @swapped_iter_args(%A: memref<4xi32> {llvm.noalias}, %B: memref<4xi32> {llvm.noalias}, %C: memref<4xi32> {llvm.noalias}) {
  %r:2 = affine.for %i = 0 to 4 iter_args(%front = %A, %back = %B) -> (memref<4xi32>, memref<4xi32>) {
    %b = affine.load %B[1] : memref<4xi32>
    %c = affine.load %C[1] : memref<4xi32>
    %s = arith.addi %b, %c : i32
    affine.store %s, %front[1] : memref<4xi32>
    affine.yield %back, %front : memref<4xi32>, memref<4xi32>
  }
  return
}
// CHECK-LABEL: @swapped_iter_args(
// CHECK:      %0 = affine.load %arg2[1]
// CHECK-NEXT: %1:2 = affine.for %arg3 = 0 to 4 iter_args(%arg4 = %arg0, %arg5 = %arg1)
// CHECK-NEXT:   %2 = affine.load %arg1[1]
// CHECK-NEXT:   %3 = arith.addi %2, %0
// CHECK-NEXT:   affine.store %3, %arg4[1]
// CHECK-NEXT:   affine.yield %arg5, %arg4
// CHECK-NEXT: }

// -----

// Globals differ by name, and nothing writes a constant one. Two get_globals of one name are one buffer.
memref.global "private" constant @table : memref<2xi32> = dense<[3, 4]>
memref.global "private" @gain : memref<2xi32> = dense<5>
memref.global "private" @total : memref<2xi32> = dense<1>
func.func @globals() {
  %table = memref.get_global @table : memref<2xi32>
  %gain = memref.get_global @gain : memref<2xi32>
  %total = memref.get_global @total : memref<2xi32>
  %again = memref.get_global @total : memref<2xi32>
  affine.for %i = 0 to 4 {
    %t = affine.load %table[0] : memref<2xi32>
    %g = affine.load %gain[0] : memref<2xi32>
    %old = affine.load %total[0] : memref<2xi32>
    %step = arith.muli %t, %g : i32
    %new = arith.addi %old, %step : i32
    affine.store %new, %again[0] : memref<2xi32>
  }
  return
}
// CHECK-LABEL: @globals(
// CHECK:      %4 = affine.load %0[0]
// CHECK-NEXT: %5 = affine.load %1[0]
// CHECK-NEXT: %6 = arith.muli %4, %5
// CHECK-NEXT: affine.for %arg0 = 0 to 4 {
// CHECK-NEXT:   %7 = affine.load %2[0]
// CHECK-NEXT:   %8 = arith.addi %7, %6
// CHECK-NEXT:   affine.store %8, %3[0]
// CHECK-NEXT: }

// -----

// The callee was given the local buffer, so it may write it.
func.func private @bump(%M: memref<1xi32>) {
  %v = affine.load %M[0] : memref<1xi32>
  %w = arith.addi %v, %v : i32
  affine.store %w, %M[0] : memref<1xi32>
  return
}
func.func @escaped_local(%out: memref<4xi32>, %k: i32) {
  %local = memref.alloca() : memref<1xi32>
  affine.store %k, %local[0] : memref<1xi32>
  affine.for %i = 0 to 4 {
    %l = affine.load %local[0] : memref<1xi32>
    affine.store %l, %out[%i] : memref<4xi32>
    func.call @bump(%local) : (memref<1xi32>) -> ()
  }
  return
}
// CHECK-LABEL: @escaped_local(
// CHECK:      affine.store %arg1, %alloca[0]
// CHECK-NEXT: affine.for %arg2 = 0 to 4 {
// CHECK-NEXT:   %0 = affine.load %alloca[0]
// CHECK-NEXT:   affine.store %0, %arg0[%arg2]
// CHECK-NEXT:   func.call @bump(%alloca)
// CHECK-NEXT: }
