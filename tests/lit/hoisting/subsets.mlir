// An extraction and an insertion of one subset leave together, and the subset is carried by itself.
// RUN: pyopt %s --loop-invariant-subset-hoisting --split-input-file --check-results --mlir-print-local-scope 2> %t | FileCheck %s
// RUN: not grep warning %t

// The same slice is taken out and put back on every iteration. The extraction
// moves before the loop and the insertion after it.
// ARGS: @subset_slice_accumulator(_, _, 3)
// ARGS: @subset_slice_accumulator(_, _, 0)
func.func @subset_slice_accumulator(%T: tensor<8xi32>, %D: tensor<4xi32>, %n: index) -> tensor<8xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%t = %T) -> tensor<8xi32> {
    %s = tensor.extract_slice %t[2] [4] [1] : tensor<8xi32> to tensor<4xi32>
    %u = linalg.add ins(%s, %D : tensor<4xi32>, tensor<4xi32>) outs(%s : tensor<4xi32>) -> tensor<4xi32>
    %next = tensor.insert_slice %u into %t[2] [4] [1] : tensor<4xi32> into tensor<8xi32>
    scf.yield %next : tensor<8xi32>
  }
  return %r : tensor<8xi32>
}
// CHECK-LABEL: @subset_slice_accumulator(
// CHECK:      %extracted_slice = tensor.extract_slice %arg0[2] [4] [1]
// CHECK-NEXT: %0:2 = scf.for %arg3 = %c0 to %arg2 step %c1 iter_args(%arg4 = %arg0, %arg5 = %extracted_slice)
// CHECK-NEXT:   %1 = linalg.add ins(%arg5, %arg1
// CHECK-NEXT:   scf.yield %arg4, %1
// CHECK-NEXT: }
// CHECK-NEXT: %inserted_slice = tensor.insert_slice %0#1 into %0#0[2] [4] [1]
// CHECK-NEXT: return %inserted_slice

// -----

// Two halves that do not overlap are both carried, and leave both loops.
func.func @subset_two_disjoint_slices(%T: tensor<8xi32>) -> tensor<8xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %r = scf.for %i = %c0 to %c2 step %c1 iter_args(%outer = %T) -> tensor<8xi32> {
    %inner = scf.for %j = %c0 to %c2 step %c1 iter_args(%t = %outer) -> tensor<8xi32> {
      %lo = tensor.extract_slice %t[0] [4] [1] : tensor<8xi32> to tensor<4xi32>
      %hi = tensor.extract_slice %t[4] [4] [1] : tensor<8xi32> to tensor<4xi32>
      %lo2 = linalg.add ins(%lo, %hi : tensor<4xi32>, tensor<4xi32>) outs(%lo : tensor<4xi32>) -> tensor<4xi32>
      %hi2 = linalg.add ins(%hi, %lo2 : tensor<4xi32>, tensor<4xi32>) outs(%hi : tensor<4xi32>) -> tensor<4xi32>
      %half = tensor.insert_slice %lo2 into %t[0] [4] [1] : tensor<4xi32> into tensor<8xi32>
      %next = tensor.insert_slice %hi2 into %half[4] [4] [1] : tensor<4xi32> into tensor<8xi32>
      scf.yield %next : tensor<8xi32>
    }
    scf.yield %inner : tensor<8xi32>
  }
  return %r : tensor<8xi32>
}
// CHECK-LABEL: @subset_two_disjoint_slices(
// CHECK:      %extracted_slice = tensor.extract_slice %arg0[0] [4] [1]
// CHECK-NEXT: %extracted_slice_0 = tensor.extract_slice %arg0[4] [4] [1]
// CHECK-NEXT: %0:3 = scf.for %arg1 = %c0 to %c2 step %c1 iter_args(%arg2 = %arg0, %arg3 = %extracted_slice, %arg4 = %extracted_slice_0)
// CHECK-NEXT:   %1:3 = scf.for %arg5 = %c0 to %c2 step %c1 iter_args(%arg6 = %arg2, %arg7 = %arg3, %arg8 = %arg4)
// CHECK-NEXT:     %2 = linalg.add ins(%arg7, %arg8
// CHECK-NEXT:     %3 = linalg.add ins(%arg8, %2
// CHECK-NEXT:     scf.yield %arg6, %2, %3
// CHECK-NEXT:   }
// CHECK-NEXT:   scf.yield %1#0, %1#1, %1#2
// CHECK-NEXT: }
// CHECK-NEXT: %inserted_slice = tensor.insert_slice %0#2 into %0#0[4] [4] [1]
// CHECK-NEXT: %inserted_slice_1 = tensor.insert_slice %0#1 into %inserted_slice[0] [4] [1]
// CHECK-NEXT: return %inserted_slice_1

// -----

// The tile of C follows %i but not %k, so its read and write leave only the
// inner loop.
func.func @subset_vector_tile_in_nest(%C: tensor<8xi32>, %A: tensor<3x8xi32>) -> tensor<8xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %pad = arith.constant 0 : i32
  %r = scf.for %i = %c0 to %c8 step %c4 iter_args(%outer = %C) -> tensor<8xi32> {
    %row = scf.for %k = %c0 to %c3 step %c1 iter_args(%t = %outer) -> tensor<8xi32> {
      %c = vector.transfer_read %t[%i], %pad {in_bounds = [true]} : tensor<8xi32>, vector<4xi32>
      %a = vector.transfer_read %A[%k, %i], %pad {in_bounds = [true]} : tensor<3x8xi32>, vector<4xi32>
      %s = arith.addi %c, %a : vector<4xi32>
      %next = vector.transfer_write %s, %t[%i] {in_bounds = [true]} : vector<4xi32>, tensor<8xi32>
      scf.yield %next : tensor<8xi32>
    }
    scf.yield %row : tensor<8xi32>
  }
  return %r : tensor<8xi32>
}
// CHECK-LABEL: @subset_vector_tile_in_nest(
// CHECK:      %0 = scf.for %arg2 = %c0 to %c8 step %c4 iter_args(%arg3 = %arg0)
// CHECK-NEXT:   %1 = vector.transfer_read %arg3[%arg2], %c0_i32 {in_bounds = [true]}
// CHECK-NEXT:   %2:2 = scf.for %arg4 = %c0 to %c3 step %c1 iter_args(%arg5 = %arg3, %arg6 = %1)
// CHECK-NEXT:     %4 = vector.transfer_read %arg1[%arg4, %arg2], %c0_i32 {in_bounds = [true]}
// CHECK-NEXT:     %5 = arith.addi %arg6, %4
// CHECK-NEXT:     scf.yield %arg5, %5
// CHECK-NEXT:   }
// CHECK-NEXT:   %3 = vector.transfer_write %2#1, %2#0[%arg2] {in_bounds = [true]}
// CHECK-NEXT:   scf.yield %3
// CHECK-NEXT: }

// -----

// The offset is known to be in bounds only if the loop runs. The second run
// skips the loop with a wild offset, so the pair may leave only under a guard.
// ARGS: @subset_zero_trip_wild_offset(_, 3, 2)
// ARGS: @subset_zero_trip_wild_offset(_, 0, 1099511627776)
func.func @subset_zero_trip_wild_offset(%T: tensor<8xi32>, %n: index, %at: index) -> tensor<8xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %pad = arith.constant 0 : i32
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%t = %T) -> tensor<8xi32> {
    %v = vector.transfer_read %t[%at], %pad {in_bounds = [true]} : tensor<8xi32>, vector<4xi32>
    %w = arith.addi %v, %v : vector<4xi32>
    %next = vector.transfer_write %w, %t[%at] {in_bounds = [true]} : vector<4xi32>, tensor<8xi32>
    scf.yield %next : tensor<8xi32>
  }
  return %r : tensor<8xi32>
}
// CHECK-LABEL: @subset_zero_trip_wild_offset(
// CHECK:      %0 = arith.cmpi slt, %c0, %arg1
// CHECK-NEXT: %1 = scf.if %0
// CHECK-NEXT:   %2 = vector.transfer_read %arg0[%arg2], %c0_i32 {in_bounds = [true]}
// CHECK-NEXT:   %3:2 = scf.for %arg3 = %c0 to %arg1 step %c1 iter_args(%arg4 = %arg0, %arg5 = %2)
// CHECK-NEXT:     %5 = arith.addi %arg5, %arg5
// CHECK-NEXT:     scf.yield %arg4, %5
// CHECK-NEXT:   }
// CHECK-NEXT:   %4 = vector.transfer_write %3#1, %3#0[%arg2] {in_bounds = [true]}
// CHECK-NEXT:   scf.yield %4
// CHECK-NEXT: } else {
// CHECK-NEXT:   scf.yield %arg0
// CHECK-NEXT: }

// -----

// One element is carried as a scalar. Its index is spelt in two ways inside the loop, and goes along.
func.func @scalar_and_indices(%T: tensor<8xi32>, %k: i32) -> tensor<8xi32> {
  %r = affine.for %i = 0 to 4 iter_args(%t = %T) -> tensor<8xi32> {
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %two = arith.addi %c1, %c1 : index
    %old = tensor.extract %t[%c2] : tensor<8xi32>
    %new = arith.muli %old, %k : i32
    %next = tensor.insert %new into %t[%two] : tensor<8xi32>
    affine.yield %next : tensor<8xi32>
  }
  return %r : tensor<8xi32>
}
// CHECK-LABEL: @scalar_and_indices(
// CHECK:      %0 = arith.addi %c1, %c1
// CHECK-NEXT: %extracted = tensor.extract %arg0[%c2]
// CHECK-NEXT: %1:2 = affine.for %arg2 = 0 to 4 iter_args(%arg3 = %arg0, %arg4 = %extracted)
// CHECK-NEXT:   %2 = arith.muli %arg4, %arg1
// CHECK-NEXT:   affine.yield %arg3, %2
// CHECK-NEXT: }
// CHECK-NEXT: %inserted = tensor.insert %1#1 into %1#0[%0]
// CHECK-NEXT: return %inserted

// -----

// The carried slice has a pair of its own.
func.func @subset_of_subset(%T: tensor<8xi32>) -> tensor<8xi32> {
  %r = affine.for %i = 0 to 4 iter_args(%t = %T) -> tensor<8xi32> {
    %half = tensor.extract_slice %t[4] [4] [1] : tensor<8xi32> to tensor<4xi32>
    %quarter = tensor.extract_slice %half[1] [2] [1] : tensor<4xi32> to tensor<2xi32>
    %twice = arith.addi %quarter, %quarter : tensor<2xi32>
    %new_half = tensor.insert_slice %twice into %half[1] [2] [1] : tensor<2xi32> into tensor<4xi32>
    %next = tensor.insert_slice %new_half into %t[4] [4] [1] : tensor<4xi32> into tensor<8xi32>
    affine.yield %next : tensor<8xi32>
  }
  return %r : tensor<8xi32>
}
// CHECK-LABEL: @subset_of_subset(
// CHECK:      %extracted_slice = tensor.extract_slice %arg0[4] [4] [1]
// CHECK-NEXT: %extracted_slice_0 = tensor.extract_slice %extracted_slice[1] [2] [1]
// CHECK-NEXT: %0:3 = affine.for %arg1 = 0 to 4 iter_args(%arg2 = %arg0, %arg3 = %extracted_slice, %arg4 = %extracted_slice_0)
// CHECK-NEXT:   %1 = arith.addi %arg4, %arg4
// CHECK-NEXT:   affine.yield %arg2, %arg3, %1
// CHECK-NEXT: }
// CHECK-NEXT: %inserted_slice = tensor.insert_slice %0#2 into %0#1[1] [2] [1]
// CHECK-NEXT: %inserted_slice_1 = tensor.insert_slice %inserted_slice into %0#0[4] [4] [1]
// CHECK-NEXT: return %inserted_slice_1

// -----

// The pair covers even elements and the moving insertion odd ones.
func.func @interleaved(%T: tensor<8xi32>, %k: i32) -> tensor<8xi32> {
  %r = affine.for %i = 1 to 8 step 2 iter_args(%t = %T) -> tensor<8xi32> {
    %even = tensor.extract_slice %t[0] [4] [2] : tensor<8xi32> to tensor<4xi32>
    %twice = arith.addi %even, %even : tensor<4xi32>
    %marked = tensor.insert %k into %t[%i] : tensor<8xi32>
    %next = tensor.insert_slice %twice into %marked[0] [4] [2] : tensor<4xi32> into tensor<8xi32>
    affine.yield %next : tensor<8xi32>
  }
  return %r : tensor<8xi32>
}
// CHECK-LABEL: @interleaved(
// CHECK:      %extracted_slice = tensor.extract_slice %arg0[0] [4] [2]
// CHECK-NEXT: %0:2 = affine.for %arg2 = 1 to 8 step 2 iter_args(%arg3 = %arg0, %arg4 = %extracted_slice)
// CHECK-NEXT:   %1 = arith.addi %arg4, %arg4
// CHECK-NEXT:   %inserted = tensor.insert %arg1 into %arg3[%arg2]
// CHECK-NEXT:   affine.yield %inserted, %1
// CHECK-NEXT: }
// CHECK-NEXT: %inserted_slice = tensor.insert_slice %0#1 into %0#0[0] [4] [2]
// CHECK-NEXT: return %inserted_slice

// -----

// With K innermost the accumulator stays a tile, also where the last tile is smaller.
func.func @ragged_matmul(%A: tensor<5x4xi32>, %B: tensor<4x2xi32>, %C: tensor<5x2xi32>) -> tensor<5x2xi32> {
  %r = affine.for %i = 0 to 5 step 2 iter_args(%rows = %C) -> tensor<5x2xi32> {
    %s = affine.for %k = 0 to 4 step 2 iter_args(%t = %rows) -> tensor<5x2xi32> {
      %h = affine.min affine_map<(d0) -> (5 - d0, 2)>(%i)
      %a = tensor.extract_slice %A[%i, %k] [%h, 2] [1, 1] : tensor<5x4xi32> to tensor<?x2xi32>
      %b = tensor.extract_slice %B[%k, 0] [2, 2] [1, 1] : tensor<4x2xi32> to tensor<2x2xi32>
      %c = tensor.extract_slice %t[%i, 0] [%h, 2] [1, 1] : tensor<5x2xi32> to tensor<?x2xi32>
      %p = linalg.matmul ins(%a, %b : tensor<?x2xi32>, tensor<2x2xi32>) outs(%c : tensor<?x2xi32>) -> tensor<?x2xi32>
      %next = tensor.insert_slice %p into %t[%i, 0] [%h, 2] [1, 1] : tensor<?x2xi32> into tensor<5x2xi32>
      affine.yield %next : tensor<5x2xi32>
    }
    affine.yield %s : tensor<5x2xi32>
  }
  return %r : tensor<5x2xi32>
}
// CHECK-LABEL: @ragged_matmul(
// CHECK:      %0 = affine.for %arg3 = 0 to 5 step 2 iter_args(%arg4 = %arg2)
// CHECK-NEXT:   %1 = affine.min affine_map<(d0) -> (-d0 + 5, 2)>(%arg3)
// CHECK-NEXT:   %extracted_slice = tensor.extract_slice %arg4[%arg3, 0] [%1, 2] [1, 1]
// CHECK-NEXT:   %2:2 = affine.for %arg5 = 0 to 4 step 2 iter_args(%arg6 = %arg4, %arg7 = %extracted_slice)
// CHECK-NEXT:     %extracted_slice_0 = tensor.extract_slice %arg0[%arg3, %arg5] [%1, 2] [1, 1]
// CHECK-NEXT:     %extracted_slice_1 = tensor.extract_slice %arg1[%arg5, 0] [2, 2] [1, 1]
// CHECK-NEXT:     %3 = linalg.matmul ins(%extracted_slice_0, %extracted_slice_1
// CHECK-NEXT:     affine.yield %arg6, %3
// CHECK-NEXT:   }
// CHECK-NEXT:   %inserted_slice = tensor.insert_slice %2#1 into %2#0[%arg3, 0] [%1, 2] [1, 1]
// CHECK-NEXT:   affine.yield %inserted_slice
// CHECK-NEXT: }

// -----

// The outer loop does nothing unless the inner one runs, so both guards go around it and the pair leaves both loops.
// ARGS: @two_loops_in_doubt(_, 2, 3, 5)
// ARGS: @two_loops_in_doubt(_, 2, 0, 1099511627776)
// ARGS: @two_loops_in_doubt(_, 0, 3, 1099511627776)
func.func @two_loops_in_doubt(%T: tensor<8xi32>, %n: index, %m: index, %at: index) -> tensor<8xi32> {
  %r = affine.for %i = 0 to %n iter_args(%outer = %T) -> tensor<8xi32> {
    %s = affine.for %j = 0 to %m iter_args(%t = %outer) -> tensor<8xi32> {
      %old = tensor.extract %t[%at] : tensor<8xi32>
      %new = arith.addi %old, %old : i32
      %next = tensor.insert %new into %t[%at] : tensor<8xi32>
      affine.yield %next : tensor<8xi32>
    }
    affine.yield %s : tensor<8xi32>
  }
  return %r : tensor<8xi32>
}
// CHECK-LABEL: @two_loops_in_doubt(
// CHECK:      %0 = affine.if affine_set<()[s0] : (s0 - 1 >= 0)>()[%arg2]
// CHECK-NEXT:   %1 = affine.if affine_set<()[s0] : (s0 - 1 >= 0)>()[%arg1]
// CHECK-NEXT:     %extracted = tensor.extract %arg0[%arg3]
// CHECK-NEXT:     %2:2 = affine.for %arg4 = 0 to %arg1 iter_args(%arg5 = %arg0, %arg6 = %extracted)
// CHECK-NEXT:       %3:2 = affine.for %arg7 = 0 to %arg2 iter_args(%arg8 = %arg5, %arg9 = %arg6)
// CHECK-NEXT:         %4 = arith.addi %arg9, %arg9
// CHECK-NEXT:         affine.yield %arg8, %4
// CHECK-NEXT:       }
// CHECK-NEXT:       affine.yield %3#0, %3#1
// CHECK-NEXT:     }
// CHECK-NEXT:     %inserted = tensor.insert %2#1 into %2#0[%arg3]
// CHECK-NEXT:     affine.yield %inserted
// CHECK-NEXT:   } else {
// CHECK-NEXT:     affine.yield %arg0
// CHECK-NEXT:   }
// CHECK-NEXT:   affine.yield %1
// CHECK-NEXT: } else {
// CHECK-NEXT:   affine.yield %arg0
// CHECK-NEXT: }

// -----

// This outer loop also counts, so it must run where the inner one is empty, and the guard stays inside it.
// ARGS: @busy_outer_loop(_, 3, 5, 1)
// ARGS: @busy_outer_loop(_, 0, 1099511627776, 1)
func.func @busy_outer_loop(%T: tensor<8xi32>, %m: index, %at: index, %k: i32) -> (tensor<8xi32>, i32) {
  %r:2 = affine.for %i = 0 to 3 iter_args(%outer = %T, %count = %k) -> (tensor<8xi32>, i32) {
    %s = affine.for %j = 0 to %m iter_args(%t = %outer) -> tensor<8xi32> {
      %old = tensor.extract %t[%at] : tensor<8xi32>
      %new = arith.addi %old, %old : i32
      %next = tensor.insert %new into %t[%at] : tensor<8xi32>
      affine.yield %next : tensor<8xi32>
    }
    %more = arith.addi %count, %k : i32
    affine.yield %s, %more : tensor<8xi32>, i32
  }
  return %r#0, %r#1 : tensor<8xi32>, i32
}
// CHECK-LABEL: @busy_outer_loop(
// CHECK:      %0:2 = affine.for %arg4 = 0 to 3 iter_args(%arg5 = %arg0, %arg6 = %arg3)
// CHECK-NEXT:   %1 = affine.if affine_set<()[s0] : (s0 - 1 >= 0)>()[%arg1]
// CHECK-NEXT:     %extracted = tensor.extract %arg5[%arg2]
// CHECK-NEXT:     %3:2 = affine.for %arg7 = 0 to %arg1 iter_args(%arg8 = %arg5, %arg9 = %extracted)
// CHECK-NEXT:       %4 = arith.addi %arg9, %arg9
// CHECK-NEXT:       affine.yield %arg8, %4
// CHECK-NEXT:     }
// CHECK-NEXT:     %inserted = tensor.insert %3#1 into %3#0[%arg2]
// CHECK-NEXT:     affine.yield %inserted
// CHECK-NEXT:   } else {
// CHECK-NEXT:     affine.yield %arg5
// CHECK-NEXT:   }
// CHECK-NEXT:   %2 = arith.addi %arg6, %arg3
// CHECK-NEXT:   affine.yield %1, %2
// CHECK-NEXT: }
