// Each op with invariant operands that stays is told why, with a note at what blocks it and a remedy if there is one.
// RUN: pyopt %s --licm --explain --verify-diagnostics --allow-unregistered-dialect -o /dev/null
// RUN: pyopt %s --licm --explain=json --allow-unregistered-dialect -o /dev/null 2>&1 | FileCheck %s

// CHECK: "code": "overwritten"
func.func @arguments_may_overlap(%src: memref<6xi32>, %dst: memref<6xi32>) {
  affine.for %i = 0 to 6 {
    // expected-remark@+1 {{not hoisted: affine.load reads %src, which may overlap %dst, and affine.store in the loop may write that; if they never overlap, mark the argument}}
    %a = affine.load %src[2] : memref<6xi32>
    // expected-note@+1 {{this op may write it}}
    affine.store %a, %dst[%i] : memref<6xi32>
  }
  return
}

// An op that leaves one loop of two gets both remarks.
// CHECK-NEXT: "code": "hoisted"
// CHECK-NEXT: "code": "overwritten"
func.func @stops_half_way(%A: memref<6xi32>, %out: memref<6x6xi32> {llvm.noalias}, %k: i32) {
  affine.for %i = 0 to 6 {
    affine.for %j = 0 to 6 {
      // expected-remark@+2 {{hoisted affine.load out of 1 loop}}
      // expected-remark@+1 {{not hoisted: affine.load reads %A, and affine.store in the loop may write the same element}}
      %a = affine.load %A[2] : memref<6xi32>
      affine.store %a, %out[%i, %j] : memref<6x6xi32>
    }
    // expected-note@+1 {{this op may write it}}
    affine.store %k, %A[%i] : memref<6xi32>
  }
  return
}

// CHECK-NEXT: "code": "written-twice"
func.func @two_writes(%A: memref<6xi32>, %k: i32, %l: i32) {
  affine.for %i = 0 to 6 {
    // expected-note@+1 {{this op may write it}}
    affine.store %k, %A[%i] : memref<6xi32>
    // expected-remark@+1 {{not hoisted: affine.store writes %A, and affine.store in the loop may write the same element}}
    affine.store %l, %A[0] : memref<6xi32>
  }
  return
}

// CHECK-NEXT: "code": "read-earlier"
func.func @read_first(%A: memref<6xi32>, %k: i32) {
  affine.for %i = 0 to 6 {
    // expected-note@+1 {{this op may read it}}
    %a = affine.load %A[%i] : memref<6xi32>
    // expected-remark@+1 {{not hoisted: affine.store writes %A, and affine.load earlier in the loop may read the same element}}
    affine.store %k, %A[0] : memref<6xi32>
  }
  return
}

func.func private @external()

// CHECK-NEXT: "code": "allocation"
// CHECK-NEXT: "code": "unknown-effects"
// CHECK-NEXT: "code": "unknown-effects"
// CHECK-NEXT: "code": "side-effects"
// CHECK-NEXT: "code": "side-effects"
func.func @effects(%A: memref<6xi32>, %k: i32) {
  affine.for %i = 0 to 6 {
    // expected-remark@+1 {{not hoisted: memref.alloca allocates a new buffer in every iteration}}
    %new = memref.alloca() : memref<1xi32>
    %address = memref.extract_aligned_pointer_as_index %new : memref<1xi32> -> index
    // expected-remark@+1 {{not hoisted: func.call calls @external, which may have effects each time}}
    func.call @external() : () -> ()
    // expected-remark@+1 {{not hoisted: other.op is of an unknown dialect}}
    "other.op"() : () -> ()
    // expected-remark@+1 {{not hoisted: vector.print has an effect that must happen in every iteration}}
    vector.print %k : i32
    // expected-remark@+1 {{not hoisted: affine.prefetch has an effect}}
    affine.prefetch %A[0], read, locality<0>, data : memref<6xi32>
  }
  return
}

// The wait ends a transfer into the buffer, though it names only the tag.
// CHECK-NEXT: "code": "side-effects"
// CHECK-NEXT: "code": "overwritten"
func.func @dma(%src: memref<4xf32>, %size: index) {
  %stage = memref.alloc() : memref<4xf32>
  %tag = memref.alloc() : memref<1xi32>
  affine.dma_start %src[0], %stage[0], %tag[0], %size : memref<4xf32>, memref<4xf32>, memref<1xi32>
  affine.for %i = 0 to 1 {
    // expected-remark@+2 {{not hoisted: affine.dma_wait has an effect}}
    // expected-note@+1 {{this op may write it}}
    affine.dma_wait %tag[0], %size : memref<1xi32>
    // expected-remark@+1 {{not hoisted: affine.load reads %stage}}
    %head = affine.load %stage[0] : memref<4xf32>
  }
  return
}

// Among threads, an unknown op may be a barrier, after which a neighbour's write to a local buffer is seen.
// CHECK-NEXT: "code": "unknown-effects"
// CHECK-NEXT: "code": "overwritten"
func.func @barrier(%k: i32) {
  %shared = memref.alloca() : memref<9xi32>
  affine.parallel (%thread) = (0) to (8) {
    affine.for %i = 0 to 4 {
      %value = arith.index_cast %i : index to i32
      affine.store %value, %shared[%thread] : memref<9xi32>
      // expected-remark@+2 {{not hoisted: other.barrier is of an unknown dialect}}
      // expected-note@+1 {{this op may write it}}
      "other.barrier"() : () -> ()
      // expected-remark@+1 {{not hoisted: affine.load reads %shared, which other.barrier in the loop may write}}
      %neighbour = affine.load %shared[%thread + 1] : memref<9xi32>
    }
  }
  return
}

// CHECK-NEXT: "code": "conditional"
// CHECK-NEXT: "code": "body-varies"
func.func @branch(%out: memref<6xi32>, %wanted: i1, %k: i32, %d: i32) {
  affine.for %i = 0 to 6 {
    // expected-note@+2 {{this is the condition}}
    // expected-remark@+1 {{not hoisted: the body of scf.if uses %i, which changes from one iteration to the next}}
    scf.if %wanted {
      // expected-remark@+1 {{not hoisted: arith.divsi may trap on its operands, and it runs only when scf.if takes this branch}}
      %q = arith.divsi %k, %d : i32
      affine.store %q, %out[%i] : memref<6xi32>
    }
  }
  return
}

// CHECK-NEXT: "code": "side-effects"
// CHECK-NEXT: "code": "after-interruption"
func.func @assertion(%is_nonzero: i1, %k: i32, %d: i32) {
  affine.for %i = 0 to 6 {
    // expected-remark@+2 {{not hoisted: cf.assert has an effect}}
    // expected-note@+1 {{this op must come first}}
    cf.assert %is_nonzero, "no divisor"
    // expected-remark@+1 {{and it comes after cf.assert, which may stop the program or never end}}
    %q = arith.divsi %k, %d : i32
  }
  return
}

// CHECK-NEXT: "code": "loop-never-runs"
func.func @empty(%A: memref<6xi32>, %k: i32) {
  // expected-note@+1 {{its bounds leave it empty}}
  affine.for %i = 3 to 3 {
    // expected-remark@+1 {{not hoisted: affine.store writes %A, and the loop never runs}}
    affine.store %k, %A[0] : memref<6xi32>
  }
  return
}

// A reduction of affine.parallel has no initial value for a guard to yield.
// CHECK-NEXT: "code": "cannot-guard"
func.func @reduction(%n: index, %k: i32, %d: i32) -> i32 {
  // expected-note@+1 {{this loop is not proved to run}}
  %sum = affine.parallel (%i) = (0) to (symbol(%n)) reduce ("addi") -> i32 {
    // expected-remark@+1 {{the body may not run, which no guard around this affine.parallel can test}}
    %q = arith.divsi %k, %d : i32
    affine.yield %q : i32
  }
  return %sum : i32
}

// The guard is no op of the user's, and gets no remark of its own.
// CHECK-NEXT: "code": "hoisted"
func.func @guarded(%A: memref<6xi32>, %n: index, %k: i32) {
  affine.for %i = 0 to 6 {
    affine.for %j = 0 to %n {
      // expected-remark@+1 {{hoisted affine.store out of 1 loop, under a guard that tests the bounds}}
      affine.store %k, %A[%i] : memref<6xi32>
      %square = arith.muli %j, %i : index
    }
  }
  return
}

// CHECK-NEXT: "code": "tied-to-parent"
func.func @symbol() {
  affine.for %i = 0 to 6 {
    // expected-remark@+1 {{not hoisted: builtin.module has a meaning only in the region where it stands}}
    builtin.module {}
  }
  return
}
