// An op that may trap or write leaves if the loop is proved to run, if it is harmless, or under a guard.
// RUN: pyopt %s --affine-licm --split-input-file --check-results --mlir-print-local-scope 2> %t | FileCheck %s
// RUN: not grep warning %t

// Dividing by the trip count is fine inside the loop and traps before it
// when the count is zero.
// ARGS: @division_by_trip_count(_, 5, 100)
// ARGS: @division_by_trip_count(_, 0, 100)
func.func @division_by_trip_count(%out: memref<8xi32>, %n: index, %total: i32) {
  %count = arith.index_cast %n : index to i32
  affine.for %i = 0 to %n {
    %share = arith.divsi %total, %count : i32
    affine.store %share, %out[%i] : memref<8xi32>
  }
  return
}
// CHECK-LABEL: @division_by_trip_count(
// CHECK:      %0 = arith.index_cast %arg1
// CHECK-NEXT: affine.if affine_set<()[s0] : (s0 - 1 >= 0)>()[%arg1] {
// CHECK-NEXT:   %1 = arith.divsi %arg2, %0
// CHECK-NEXT:   affine.for %arg3 = 0 to %arg1 {
// CHECK-NEXT:     affine.store %1, %arg0[%arg3]
// CHECK-NEXT:   }
// CHECK-NEXT: }

// -----

// C += alpha * A * B in i-k-j order: alpha * A[i][k] leaves the %j loop.
// That loop can be empty, so the load needs a guard or a proof of its bounds.
// ARGS: @gemm(memref<3x5xf32>, memref<3x4xf32>, memref<4x5xf32>, _, 3, 5, 4)
// ARGS: @gemm(memref<3x5xf32>, memref<3x4xf32>, memref<4x5xf32>, _, 3, 0, 4)
func.func @gemm(%C: memref<?x?xf32> {llvm.noalias}, %A: memref<?x?xf32> {llvm.noalias},
                %B: memref<?x?xf32> {llvm.noalias}, %alpha: f32, %ni: index, %nj: index, %nk: index) {
  affine.for %i = 0 to %ni {
    affine.for %k = 0 to %nk {
      affine.for %j = 0 to %nj {
        %a = affine.load %A[%i, %k] : memref<?x?xf32>
        %sa = arith.mulf %alpha, %a : f32
        %b = affine.load %B[%k, %j] : memref<?x?xf32>
        %p = arith.mulf %sa, %b : f32
        %c = affine.load %C[%i, %j] : memref<?x?xf32>
        %s = arith.addf %c, %p : f32
        affine.store %s, %C[%i, %j] : memref<?x?xf32>
      }
    }
  }
  return
}
// CHECK-LABEL: @gemm(
// CHECK:      affine.for %arg7 = 0 to %arg4 {
// CHECK-NEXT:   affine.for %arg8 = 0 to %arg6 {
// CHECK-NEXT:     affine.if affine_set<()[s0] : (s0 - 1 >= 0)>()[%arg5] {
// CHECK-NEXT:       %0 = affine.load %arg1[%arg7, %arg8]
// CHECK-NEXT:       %1 = arith.mulf %arg3, %0
// CHECK-NEXT:       affine.for %arg9 = 0 to %arg5 {
// CHECK-NEXT:         %2 = affine.load %arg2[%arg8, %arg9]
// CHECK-NEXT:         %3 = arith.mulf %1, %2
// CHECK-NEXT:         %4 = affine.load %arg0[%arg7, %arg9]
// CHECK-NEXT:         %5 = arith.addf %4, %3
// CHECK-NEXT:         affine.store %5, %arg0[%arg7, %arg9]
// CHECK-NEXT:       }
// CHECK-NEXT:     }
// CHECK-NEXT:   }
// CHECK-NEXT: }

// -----

// T[1] is in bounds whatever happens, so it may be read early. T[%p] is known
// to be in bounds only if the loop runs; the second run makes it wild.
// ARGS: @loads_with_symbolic_trip_count(_, 3, 2)
// ARGS: @loads_with_symbolic_trip_count(_, 0, 1099511627776)
func.func @loads_with_symbolic_trip_count(%T: memref<4xi32>, %n: index, %p: index) -> i32 {
  %zero = arith.constant 0 : i32
  %r = affine.for %i = 0 to %n iter_args(%acc = %zero) -> i32 {
    %safe = affine.load %T[1] : memref<4xi32>
    %risky = affine.load %T[symbol(%p)] : memref<4xi32>
    %x = arith.xori %acc, %risky : i32
    %next = arith.addi %x, %safe : i32
    affine.yield %next : i32
  }
  return %r : i32
}
// CHECK-LABEL: @loads_with_symbolic_trip_count(
// CHECK:      %0 = affine.load %arg0[1]
// CHECK-NEXT: %1 = affine.if affine_set<()[s0] : (s0 - 1 >= 0)>()[%arg1]
// CHECK-NEXT:   %2 = affine.load %arg0[symbol(%arg2)]
// CHECK-NEXT:   %3 = affine.for %arg3 = 0 to %arg1 iter_args(%arg4 = %c0_i32)
// CHECK-NEXT:     %4 = arith.xori %arg4, %2
// CHECK-NEXT:     %5 = arith.addi %4, %0
// CHECK-NEXT:     affine.yield %5
// CHECK-NEXT:   }
// CHECK-NEXT:   affine.yield %3
// CHECK-NEXT: } else {
// CHECK-NEXT:   affine.yield %c0_i32
// CHECK-NEXT: }

// -----

// The inner loop runs %i + 1 times: not a constant, but never zero.
func.func @store_in_provably_nonempty_loop(%seen: memref<5xi32>) {
  %mark = arith.constant 12345 : i32
  affine.for %i = 0 to 5 {
    affine.for %j = 0 to affine_map<(d0) -> (d0 + 1)>(%i) {
      affine.store %mark, %seen[%i] : memref<5xi32>
    }
  }
  return
}
// CHECK-LABEL: @store_in_provably_nonempty_loop(
// CHECK:      affine.for %arg1 = 0 to 5 {
// CHECK-NEXT:   affine.store %c12345_i32, %arg0[%arg1]
// CHECK-NEXT:   affine.for %arg2 = 0 to affine_map<(d0)
// CHECK-NEXT:   }
// CHECK-NEXT: }

// -----

// The inner loop is empty for %i = 0, so seen[0] must keep its value.
func.func @store_in_triangular_loop(%seen: memref<5xi32>) {
  %mark = arith.constant 12345 : i32
  affine.for %i = 0 to 5 {
    affine.for %j = 0 to affine_map<(d0) -> (d0)>(%i) {
      affine.store %mark, %seen[%i] : memref<5xi32>
    }
  }
  return
}
// CHECK-LABEL: @store_in_triangular_loop(
// CHECK:      affine.for %arg1 = 0 to 5 {
// CHECK-NEXT:   affine.if affine_set<(d0) : (d0 - 1 >= 0)>(%arg1) {
// CHECK-NEXT:     affine.store %c12345_i32, %arg0[%arg1]
// CHECK-NEXT:     affine.for %arg2 = 0 to affine_map<(d0)
// CHECK-NEXT:     }
// CHECK-NEXT:   }
// CHECK-NEXT: }

// -----

// The store may leave only under a guard, because %n can be zero.
// ARGS: @store_with_symbolic_trip_count(_, 3, 111)
// ARGS: @store_with_symbolic_trip_count(_, 0, 111)
func.func @store_with_symbolic_trip_count(%flag: memref<1xi32>, %n: index, %a: i32) {
  affine.for %i = 0 to %n {
    %sq = arith.muli %a, %a : i32
    affine.store %sq, %flag[0] : memref<1xi32>
  }
  return
}
// CHECK-LABEL: @store_with_symbolic_trip_count(
// CHECK:      %0 = arith.muli %arg2, %arg2
// CHECK-NEXT: affine.if affine_set<()[s0] : (s0 - 1 >= 0)>()[%arg1] {
// CHECK-NEXT:   affine.store %0, %arg0[0]
// CHECK-NEXT:   affine.for %arg3 = 0 to %arg1 {
// CHECK-NEXT:   }
// CHECK-NEXT: }

// -----

// One guard serves the load and the division. Its else branch yields the initial value.
// ARGS: @guard_with_results(memref<4xi32>, 3, 2, 5)
// ARGS: @guard_with_results(memref<4xi32>, 0, 1099511627776, 0)
func.func @guard_with_results(%T: memref<?xi32>, %n: index, %p: index, %d: i32) -> i32 {
  %r = affine.for %i = 0 to %n iter_args(%acc = %d) -> i32 {
    %square = arith.muli %d, %d : i32
    %t = affine.load %T[symbol(%p)] : memref<?xi32>
    %q = arith.divsi %t, %square : i32
    %next = arith.addi %acc, %q : i32
    affine.yield %next : i32
  }
  return %r : i32
}
// CHECK-LABEL: @guard_with_results(
// CHECK:      %0 = arith.muli %arg3, %arg3
// CHECK-NEXT: %1 = affine.if affine_set<()[s0] : (s0 - 1 >= 0)>()[%arg1]
// CHECK-NEXT:   %2 = affine.load %arg0[symbol(%arg2)]
// CHECK-NEXT:   %3 = arith.divsi %2, %0
// CHECK-NEXT:   %4 = affine.for %arg4 = 0 to %arg1 iter_args(%arg5 = %arg3)
// CHECK-NEXT:     %5 = arith.addi %arg5, %3
// CHECK-NEXT:     affine.yield %5
// CHECK-NEXT:   }
// CHECK-NEXT:   affine.yield %4
// CHECK-NEXT: } else {
// CHECK-NEXT:   affine.yield %arg3
// CHECK-NEXT: }

// -----

// The outer loop gets a guard, and in it the load gets a test of the inner loop's bounds.
// ARGS: @two_loops(memref<4xi32>, _, 3, 2, 1)
// ARGS: @two_loops(memref<4xi32>, _, 3, 0, 1099511627776)
// ARGS: @two_loops(memref<4xi32>, _, 0, 2, 1099511627776)
func.func @two_loops(%T: memref<?xi32> {llvm.noalias}, %out: memref<4x4xi32>, %n: index, %m: index, %p: index) {
  affine.for %i = 0 to %n {
    affine.for %j = 0 to %m {
      %t = affine.load %T[symbol(%p)] : memref<?xi32>
      affine.store %t, %out[%i, %j] : memref<4x4xi32>
    }
  }
  return
}
// CHECK-LABEL: @two_loops(
// CHECK:      affine.if affine_set<()[s0] : (s0 - 1 >= 0)>()[%arg2] {
// CHECK-NEXT:   %c0_i32 = arith.constant 0
// CHECK-NEXT:   %0 = affine.if affine_set<()[s0] : (s0 - 1 >= 0)>()[%arg3]
// CHECK-NEXT:     %1 = affine.load %arg0[symbol(%arg4)]
// CHECK-NEXT:     affine.yield %1
// CHECK-NEXT:   } else {
// CHECK-NEXT:     affine.yield %c0_i32
// CHECK-NEXT:   }
// CHECK-NEXT:   affine.for %arg5 = 0 to %arg2 {
// CHECK-NEXT:     affine.for %arg6 = 0 to %arg3 {
// CHECK-NEXT:       affine.store %0, %arg1[%arg5, %arg6]
// CHECK-NEXT:     }
// CHECK-NEXT:   }
// CHECK-NEXT: }

// -----

// Once the outer loop runs, so does the inner one: a single guard is enough.
// ARGS: @same_bound_twice(_, 2, 7)
// ARGS: @same_bound_twice(_, 0, 7)
func.func @same_bound_twice(%flag: memref<1xi32>, %n: index, %k: i32) {
  affine.for %i = 0 to %n {
    affine.for %j = 0 to %n {
      affine.store %k, %flag[0] : memref<1xi32>
    }
  }
  return
}
// CHECK-LABEL: @same_bound_twice(
// CHECK:      affine.for %arg3 = 0 to %arg1 {
// CHECK-NEXT: }
// CHECK-NEXT: affine.if affine_set<()[s0] : (s0 - 1 >= 0)>()[%arg1] {
// CHECK-NEXT:   affine.store %arg2, %arg0[0]
// CHECK-NEXT:   affine.for %arg3 = 0 to %arg1 {
// CHECK-NEXT:   }
// CHECK-NEXT: }

// -----

// The load is in bounds, but must not overtake the store that went into the guard.
// ARGS: @load_follows_store(_, _, 2, 77)
// ARGS: @load_follows_store(_, _, 0, 77)
func.func @load_follows_store(%cell: memref<1xi32> {llvm.noalias}, %out: memref<4xi32>, %n: index, %k: i32) {
  affine.for %i = 0 to %n {
    affine.store %k, %cell[0] : memref<1xi32>
    %v = affine.load %cell[0] : memref<1xi32>
    affine.store %v, %out[%i] : memref<4xi32>
  }
  return
}
// CHECK-LABEL: @load_follows_store(
// CHECK:      affine.if affine_set<()[s0] : (s0 - 1 >= 0)>()[%arg2] {
// CHECK-NEXT:   affine.store %arg3, %arg0[0]
// CHECK-NEXT:   %0 = affine.load %arg0[0]
// CHECK-NEXT:   affine.for %arg4 = 0 to %arg2 {
// CHECK-NEXT:     affine.store %0, %arg1[%arg4]
// CHECK-NEXT:   }
// CHECK-NEXT: }

// -----

// %i is below the size of %A, so its load needs no guard.
// ARGS: @bounded_by_dim(memref<3xi32>, _, 2)
// ARGS: @bounded_by_dim(memref<3xi32>, _, 0)
func.func @bounded_by_dim(%A: memref<?xi32> {llvm.noalias}, %out: memref<4x4xi32>, %m: index) {
  %c0 = arith.constant 0 : index
  %size = memref.dim %A, %c0 : memref<?xi32>
  affine.for %i = 0 to %size {
    affine.for %j = 0 to %m {
      %a = affine.load %A[%i] : memref<?xi32>
      affine.store %a, %out[%i, %j] : memref<4x4xi32>
    }
  }
  return
}
// CHECK-LABEL: @bounded_by_dim(
// CHECK:      %dim = memref.dim %arg0, %c0
// CHECK-NEXT: affine.for %arg3 = 0 to %dim {
// CHECK-NEXT:   %0 = affine.load %arg0[%arg3]
// CHECK-NEXT:   affine.for %arg4 = 0 to %arg2 {
// CHECK-NEXT:     affine.store %0, %arg1[%arg3, %arg4]
// CHECK-NEXT:   }
// CHECK-NEXT: }

// -----

// The buffer is gone where the loop is empty, so even a load within its shape needs the guard.
// ARGS: @freed_buffer(_, 2, 7)
// ARGS: @freed_buffer(_, 0, 7)
func.func @freed_buffer(%out: memref<4xi32>, %n: index, %k: i32) {
  %tmp = memref.alloc() : memref<1xi32>
  affine.store %k, %tmp[0] : memref<1xi32>
  affine.if affine_set<()[n] : (-n >= 0)>()[%n] {
    memref.dealloc %tmp : memref<1xi32>
  }
  affine.for %i = 0 to %n {
    %v = affine.load %tmp[0] : memref<1xi32>
    affine.store %v, %out[%i] : memref<4xi32>
  }
  return
}
// CHECK-LABEL: @freed_buffer(
// CHECK:      affine.store %arg2, %alloc[0]
// CHECK-NEXT: affine.if affine_set<()[s0] : (-s0 >= 0)>()[%arg1] {
// CHECK-NEXT:   memref.dealloc %alloc
// CHECK-NEXT: }
// CHECK-NEXT: affine.if affine_set<()[s0] : (s0 - 1 >= 0)>()[%arg1] {
// CHECK-NEXT:   %0 = affine.load %alloc[0]
// CHECK-NEXT:   affine.for %arg3 = 0 to %arg1 {
// CHECK-NEXT:     affine.store %0, %arg0[%arg3]
// CHECK-NEXT:   }
// CHECK-NEXT: }
