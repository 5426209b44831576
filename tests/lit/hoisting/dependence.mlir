// Accesses to one memref are told apart by their subscripts, and a store leaves only if order allows.
// RUN: pyopt %s --affine-licm --split-input-file --check-results --mlir-print-local-scope 2> %t | FileCheck %s
// RUN: not grep warning %t

// The loop writes A[1] to A[7]. A[0] is outside that range; A[4] is inside.
func.func @load_outside_written_range(%A: memref<8xi32>) {
  %step = arith.constant 1000 : i32
  affine.for %i = 1 to 8 {
    %outside = affine.load %A[0] : memref<8xi32>
    %inside = affine.load %A[4] : memref<8xi32>
    %s = arith.addi %outside, %inside : i32
    %t = arith.addi %s, %step : i32
    affine.store %t, %A[%i] : memref<8xi32>
  }
  return
}
// CHECK-LABEL: @load_outside_written_range(
// CHECK:      %0 = affine.load %arg0[0]
// CHECK-NEXT: affine.for %arg1 = 1 to 8 {
// CHECK-NEXT:   %1 = affine.load %arg0[4]
// CHECK-NEXT:   %2 = arith.addi %0, %1
// CHECK-NEXT:   %3 = arith.addi %2, %c1000_i32
// CHECK-NEXT:   affine.store %3, %arg0[%arg1]
// CHECK-NEXT: }

// -----

// Only rows below k are written, so the pivot A[k][k] leaves the %i loop.
// The %j loop writes only columns right of k, so A[i][k] leaves it.
#after = affine_map<(d0) -> (d0 + 1)>
func.func @lu(%A: memref<5x5xf64>) {
  %boost = arith.constant 1000.0 : f64
  affine.for %d = 0 to 5 {
    %v = affine.load %A[%d, %d] : memref<5x5xf64>
    %w = arith.addf %v, %boost : f64
    affine.store %w, %A[%d, %d] : memref<5x5xf64>
  }
  affine.for %k = 0 to 5 {
    affine.for %i = #after(%k) to 5 {
      %pivot = affine.load %A[%k, %k] : memref<5x5xf64>
      %below = affine.load %A[%i, %k] : memref<5x5xf64>
      %factor = arith.divf %below, %pivot : f64
      affine.store %factor, %A[%i, %k] : memref<5x5xf64>
      affine.for %j = #after(%k) to 5 {
        %l = affine.load %A[%i, %k] : memref<5x5xf64>
        %u = affine.load %A[%k, %j] : memref<5x5xf64>
        %p = arith.mulf %l, %u : f64
        %a = affine.load %A[%i, %j] : memref<5x5xf64>
        %r = arith.subf %a, %p : f64
        affine.store %r, %A[%i, %j] : memref<5x5xf64>
      }
    }
  }
  return
}
// CHECK-LABEL: @lu(
// CHECK:      affine.for %arg1 = 0 to 5 {
// CHECK-NEXT:   %0 = affine.load %arg0[%arg1, %arg1]
// CHECK-NEXT:   %1 = arith.addf %0, %cst
// CHECK-NEXT:   affine.store %1, %arg0[%arg1, %arg1]
// CHECK-NEXT: }
// CHECK-NEXT: affine.for %arg1 = 0 to 5 {
// CHECK-NEXT:   %0 = affine.load %arg0[%arg1, %arg1]
// CHECK-NEXT:   affine.for %arg2 = affine_map<(d0)
// CHECK-NEXT:     %1 = affine.load %arg0[%arg2, %arg1]
// CHECK-NEXT:     %2 = arith.divf %1, %0
// CHECK-NEXT:     affine.store %2, %arg0[%arg2, %arg1]
// CHECK-NEXT:     %3 = affine.load %arg0[%arg2, %arg1]
// CHECK-NEXT:     affine.for %arg3 = affine_map<(d0)
// CHECK-NEXT:       %4 = affine.load %arg0[%arg1, %arg3]
// CHECK-NEXT:       %5 = arith.mulf %3, %4
// CHECK-NEXT:       %6 = affine.load %arg0[%arg2, %arg3]
// CHECK-NEXT:       %7 = arith.subf %6, %5
// CHECK-NEXT:       affine.store %7, %arg0[%arg2, %arg3]
// CHECK-NEXT:     }
// CHECK-NEXT:   }
// CHECK-NEXT: }

// -----

// Like an LU update, but %j starts at k rather than k + 1, so the first
// iteration overwrites the A[i][k] that the later ones read.
func.func @row_update_includes_pivot_column(%A: memref<4x4xi32>) {
  %step = arith.constant 1000 : i32
  affine.for %k = 0 to 4 {
    affine.for %i = affine_map<(d0) -> (d0 + 1)>(%k) to 4 {
      affine.for %j = affine_map<(d0) -> (d0)>(%k) to 4 {
        %l = affine.load %A[%i, %k] : memref<4x4xi32>
        %a = affine.load %A[%i, %j] : memref<4x4xi32>
        %s = arith.addi %a, %l : i32
        %r = arith.addi %s, %step : i32
        affine.store %r, %A[%i, %j] : memref<4x4xi32>
      }
    }
  }
  return
}
// CHECK-LABEL: @row_update_includes_pivot_column(
// CHECK:      affine.for %arg1 = 0 to 4 {
// CHECK-NEXT:   affine.for %arg2 = affine_map<(d0)
// CHECK-NEXT:     affine.for %arg3 = affine_map<(d0)
// CHECK-NEXT:       %0 = affine.load %arg0[%arg2, %arg1]
// CHECK-NEXT:       %1 = affine.load %arg0[%arg2, %arg3]
// CHECK-NEXT:       %2 = arith.addi %1, %0
// CHECK-NEXT:       %3 = arith.addi %2, %c1000_i32
// CHECK-NEXT:       affine.store %3, %arg0[%arg2, %arg3]
// CHECK-NEXT:     }
// CHECK-NEXT:   }
// CHECK-NEXT: }

// -----

// The only store to the cell is invariant and comes first, so it leaves and
// the load follows it out.
func.func @store_then_load(%cell: memref<1xi32> {llvm.noalias}, %out: memref<4xi32> {llvm.noalias}, %k: i32) {
  affine.for %i = 0 to 4 {
    affine.store %k, %cell[0] : memref<1xi32>
    %v = affine.load %cell[0] : memref<1xi32>
    %o = affine.load %out[%i] : memref<4xi32>
    %r = arith.addi %o, %v : i32
    affine.store %r, %out[%i] : memref<4xi32>
  }
  return
}
// CHECK-LABEL: @store_then_load(
// CHECK:      affine.store %arg2, %arg0[0]
// CHECK-NEXT: %0 = affine.load %arg0[0]
// CHECK-NEXT: affine.for %arg3 = 0 to 4 {
// CHECK-NEXT:   %1 = affine.load %arg1[%arg3]
// CHECK-NEXT:   %2 = arith.addi %1, %0
// CHECK-NEXT:   affine.store %2, %arg1[%arg3]
// CHECK-NEXT: }

// -----

// The invariant store comes second and wins. Moving it above the loop would
// let the variant store win instead.
func.func @two_stores_to_one_place(%A: memref<4xi32> {llvm.noalias}, %cell: memref<1xi32> {llvm.noalias}) {
  %mark = arith.constant 12345 : i32
  affine.for %i = 0 to 4 {
    %a = affine.load %A[%i] : memref<4xi32>
    affine.store %a, %cell[0] : memref<1xi32>
    affine.store %mark, %cell[0] : memref<1xi32>
  }
  return
}
// CHECK-LABEL: @two_stores_to_one_place(
// CHECK:      affine.for %arg2 = 0 to 4 {
// CHECK-NEXT:   %0 = affine.load %arg0[%arg2]
// CHECK-NEXT:   affine.store %0, %arg1[0]
// CHECK-NEXT:   affine.store %c12345_i32, %arg1[0]
// CHECK-NEXT: }

// -----

// Forward substitution with a unit diagonal: x[j] is read while only x[i > j]
// is written. The inner loop is empty for the last column.
// ARGS: @trisolv(memref<5x5xf64>, memref<5xf64>, 5)
// ARGS: @trisolv(memref<5x5xf64>, memref<5xf64>, 1)
func.func @trisolv(%L: memref<?x?xf64>, %x: memref<?xf64>, %n: index) {
  affine.for %j = 0 to %n {
    affine.for %i = affine_map<(d0) -> (d0 + 1)>(%j) to %n {
      %xj = affine.load %x[%j] : memref<?xf64>
      %l = affine.load %L[%i, %j] : memref<?x?xf64>
      %p = arith.mulf %l, %xj : f64
      %xi = affine.load %x[%i] : memref<?xf64>
      %r = arith.subf %xi, %p : f64
      affine.store %r, %x[%i] : memref<?xf64>
    }
  }
  return
}
// CHECK-LABEL: @trisolv(
// CHECK:      affine.for %arg3 = 0 to %arg2 {
// CHECK-NEXT:   affine.if affine_set<(d0)[s0] : (-(d0 + 1) + s0 - 1 >= 0)>(%arg3)[%arg2] {
// CHECK-NEXT:     %0 = affine.load %arg1[%arg3]
// CHECK-NEXT:     affine.for %arg4 = affine_map<(d0)
// CHECK-NEXT:       %1 = affine.load %arg0[%arg4, %arg3]
// CHECK-NEXT:       %2 = arith.mulf %1, %0
// CHECK-NEXT:       %3 = affine.load %arg1[%arg4]
// CHECK-NEXT:       %4 = arith.subf %3, %2
// CHECK-NEXT:       affine.store %4, %arg1[%arg4]
// CHECK-NEXT:     }
// CHECK-NEXT:   }
// CHECK-NEXT: }

// -----

// The load starts at 0 and the stores at 2, but the load is four wide.
func.func @vector_load_covers_scalar_store(%A: memref<8xi32>) {
  %step = arith.constant 1000 : i32
  affine.for %i = 2 to 8 {
    %v = affine.vector_load %A[0] : memref<8xi32>, vector<4xi32>
    %s = vector.reduction <add>, %v : vector<4xi32> into i32
    %t = arith.addi %s, %step : i32
    affine.store %t, %A[%i] : memref<8xi32>
  }
  return
}
// CHECK-LABEL: @vector_load_covers_scalar_store(
// CHECK:      affine.for %arg1 = 2 to 8 {
// CHECK-NEXT:   %0 = affine.vector_load %arg0[0]
// CHECK-NEXT:   %1 = vector.reduction <add>, %0
// CHECK-NEXT:   %2 = arith.addi %1, %c1000_i32
// CHECK-NEXT:   affine.store %2, %arg0[%arg1]
// CHECK-NEXT: }

// -----

// The stores go to even elements only, so A[5] leaves and A[4] stays.
func.func @steps(%A: memref<8xi32>) {
  affine.for %i = 0 to 8 step 2 {
    %odd = affine.load %A[5] : memref<8xi32>
    %even = affine.load %A[4] : memref<8xi32>
    %s = arith.addi %odd, %even : i32
    affine.store %s, %A[%i] : memref<8xi32>
  }
  return
}
// CHECK-LABEL: @steps(
// CHECK:      %0 = affine.load %arg0[5]
// CHECK-NEXT: affine.for %arg1 = 0 to 8 step 2 {
// CHECK-NEXT:   %1 = affine.load %arg0[4]
// CHECK-NEXT:   %2 = arith.addi %0, %1
// CHECK-NEXT:   affine.store %2, %arg0[%arg1]
// CHECK-NEXT: }

// -----

// The store skips the pivot only by its condition.
func.func @condition(%A: memref<8xi32>) {
  affine.for %k = 0 to 8 {
    affine.for %i = 0 to 8 {
      %pivot = affine.load %A[%k] : memref<8xi32>
      affine.if affine_set<(i, k) : (i - k - 1 >= 0)>(%i, %k) {
        %a = affine.load %A[%i] : memref<8xi32>
        %s = arith.subi %a, %pivot : i32
        affine.store %s, %A[%i] : memref<8xi32>
      }
    }
  }
  return
}
// CHECK-LABEL: @condition(
// CHECK:      affine.for %arg1 = 0 to 8 {
// CHECK-NEXT:   %0 = affine.load %arg0[%arg1]
// CHECK-NEXT:   affine.for %arg2 = 0 to 8 {
// CHECK-NEXT:     affine.if affine_set<(d0, d1) : (d0 - d1 - 1 >= 0)>(%arg2, %arg1) {
// CHECK-NEXT:       %1 = affine.load %arg0[%arg2]
// CHECK-NEXT:       %2 = arith.subi %1, %0
// CHECK-NEXT:       affine.store %2, %arg0[%arg2]
// CHECK-NEXT:     }
// CHECK-NEXT:   }
// CHECK-NEXT: }

// -----

// With strides of 1 and 1, V[0, 1] is V[1, 0]: different subscripts prove nothing.
func.func @overlapping_strides(%A: memref<8xi32>) {
  %V = memref.reinterpret_cast %A to offset: [0], sizes: [4, 4], strides: [1, 1] : memref<8xi32> to memref<4x4xi32, strided<[1, 1]>>
  affine.for %i = 0 to 4 {
    %a = affine.load %V[0, 1] : memref<4x4xi32, strided<[1, 1]>>
    %s = arith.addi %a, %a : i32
    affine.store %s, %V[1, %i] : memref<4x4xi32, strided<[1, 1]>>
  }
  return
}
// CHECK-LABEL: @overlapping_strides(
// CHECK:      %reinterpret_cast = memref.reinterpret_cast %arg0 to offset: [0], sizes: [4, 4], strides: [1, 1]
// CHECK-NEXT: affine.for %arg1 = 0 to 4 {
// CHECK-NEXT:   %0 = affine.load %reinterpret_cast[0, 1]
// CHECK-NEXT:   %1 = arith.addi %0, %0
// CHECK-NEXT:   affine.store %1, %reinterpret_cast[1, %arg1]
// CHECK-NEXT: }
