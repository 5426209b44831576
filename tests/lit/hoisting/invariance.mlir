// An op leaves a loop only after all that it uses has, and then goes as far out as it can.
// RUN: pyopt %s --affine-licm --split-input-file --check-results --mlir-print-local-scope 2> %t | FileCheck %s
// RUN: not grep warning %t

// A use of the carried value is variant; a use of its initial value is not.
// ARGS: @iter_arg_versus_its_init(2, 3)
func.func @iter_arg_versus_its_init(%seed: i32, %k: i32) -> i32 {
  %r = affine.for %i = 0 to 5 iter_args(%acc = %seed) -> i32 {
    %fixed = arith.muli %seed, %k : i32
    %moving = arith.muli %acc, %k : i32
    %next = arith.addi %moving, %fixed : i32
    affine.yield %next : i32
  }
  return %r : i32
}
// CHECK-LABEL: @iter_arg_versus_its_init(
// CHECK:      %0 = arith.muli %arg0, %arg1
// CHECK-NEXT: %1 = affine.for %arg2 = 0 to 5 iter_args(%arg3 = %arg0)
// CHECK-NEXT:   %2 = arith.muli %arg3, %arg1
// CHECK-NEXT:   %3 = arith.addi %2, %0
// CHECK-NEXT:   affine.yield %3
// CHECK-NEXT: }

// -----

// The second carried value is yielded as it came, so it always equals %k.
func.func @iter_arg_yielded_unchanged(%A: memref<5xi32>, %k: i32) -> (i32, i32) {
  %zero = arith.constant 0 : i32
  %r:2 = affine.for %i = 0 to 5 iter_args(%acc = %zero, %same = %k) -> (i32, i32) {
    %sq = arith.muli %same, %same : i32
    %a = affine.load %A[%i] : memref<5xi32>
    %t = arith.muli %a, %sq : i32
    %next = arith.addi %acc, %t : i32
    affine.yield %next, %same : i32, i32
  }
  return %r#0, %r#1 : i32, i32
}
// CHECK-LABEL: @iter_arg_yielded_unchanged(
// CHECK:      %0 = arith.muli %arg1, %arg1
// CHECK-NEXT: %1:2 = affine.for %arg2 = 0 to 5 iter_args(%arg3 = %c0_i32, %arg4 = %arg1)
// CHECK-NEXT:   %2 = affine.load %arg0[%arg2]
// CHECK-NEXT:   %3 = arith.muli %2, %0
// CHECK-NEXT:   %4 = arith.addi %arg3, %3
// CHECK-NEXT:   affine.yield %4, %arg4
// CHECK-NEXT: }

// -----

// A variant op nobody uses does not block what follows it, and an invariant
// op leaves even though one of its two results has no user.
func.func @results_without_users(%A: memref<6xi32>, %a: i32, %b: i32) {
  affine.for %i = 0 to 6 {
    %x = affine.load %A[%i] : memref<6xi32>
    %ignored = arith.muli %x, %x : i32
    %low, %high = arith.mulsi_extended %a, %b : i32
    %y = arith.addi %x, %low : i32
    affine.store %y, %A[%i] : memref<6xi32>
  }
  return
}
// CHECK-LABEL: @results_without_users(
// CHECK:      %low, %high = arith.mulsi_extended %arg1, %arg2
// CHECK-NEXT: affine.for %arg3 = 0 to 6 {
// CHECK-NEXT:   %0 = affine.load %arg0[%arg3]
// CHECK-NEXT:   %1 = arith.muli %0, %0
// CHECK-NEXT:   %2 = arith.addi %0, %low
// CHECK-NEXT:   affine.store %2, %arg0[%arg3]
// CHECK-NEXT: }

// -----

// The only operand of the scf.if is invariant, but its body uses a value
// loaded in this iteration.
// ARGS: @scf_if_captures_loop_value(_, 1, _)
// ARGS: @scf_if_captures_loop_value(_, 0, _)
func.func @scf_if_captures_loop_value(%A: memref<6xf32>, %flip: i1, %other: f32) {
  affine.for %i = 0 to 6 {
    %a = affine.load %A[%i] : memref<6xf32>
    %r = scf.if %flip -> f32 {
      %neg = arith.negf %a : f32
      scf.yield %neg : f32
    } else {
      scf.yield %other : f32
    }
    affine.store %r, %A[%i] : memref<6xf32>
  }
  return
}
// CHECK-LABEL: @scf_if_captures_loop_value(
// CHECK:      affine.for %arg3 = 0 to 6 {
// CHECK-NEXT:   %0 = affine.load %arg0[%arg3]
// CHECK-NEXT:   %1 = scf.if %arg1
// CHECK-NEXT:     %2 = arith.negf %0
// CHECK-NEXT:     scf.yield %2
// CHECK-NEXT:   } else {
// CHECK-NEXT:     scf.yield %arg2
// CHECK-NEXT:   }
// CHECK-NEXT:   affine.store %1, %arg0[%arg3]
// CHECK-NEXT: }

// -----

// Values used as affine symbols and dims move out, and each must still be a
// valid symbol or dim where it lands.
// ARGS: @symbols_and_dims_stay_valid(memref<5x7xi32>)
// ARGS: @symbols_and_dims_stay_valid(memref<5x1xi32>)
func.func @symbols_and_dims_stay_valid(%A: memref<?x?xi32>) {
  %step = arith.constant 1000 : i32
  affine.for %i = 0 to 3 {
    %c1 = arith.constant 1 : index
    %cols = memref.dim %A, %c1 : memref<?x?xi32>
    %half = affine.apply affine_map<()[s0] -> (s0 floordiv 2)>()[%cols]
    affine.for %j = 0 to %half {
      %last = affine.apply affine_map<()[s0] -> (s0 - 1)>()[%cols]
      %row = affine.apply affine_map<(d0) -> (d0 * 2)>(%i)
      %v = affine.load %A[%row, symbol(%last) - %j] : memref<?x?xi32>
      %w = arith.addi %v, %step : i32
      affine.store %w, %A[%row, %j] : memref<?x?xi32>
    }
  }
  return
}
// CHECK-LABEL: @symbols_and_dims_stay_valid(
// CHECK:      %dim = memref.dim %arg0, %c1
// CHECK-NEXT: %0 = affine.apply affine_map<()[s0] -> (s0 floordiv 2)>()[%dim]
// CHECK-NEXT: %1 = affine.apply affine_map<()[s0] -> (s0 - 1)>()[%dim]
// CHECK-NEXT: affine.for %arg1 = 0 to 3 {
// CHECK-NEXT:   %2 = affine.apply affine_map<(d0) -> (d0 * 2)>(%arg1)
// CHECK-NEXT:   affine.for %arg2 = 0 to %0 {
// CHECK-NEXT:     %3 = affine.load %arg0[%2, -%arg2 + symbol(%1)]
// CHECK-NEXT:     %4 = arith.addi %3, %c1000_i32
// CHECK-NEXT:     affine.store %4, %arg0[%2, %arg2]
// CHECK-NEXT:   }
// CHECK-NEXT: }

// -----

// Both branches yield invariant values, but the choice follows %i.
// ARGS: @user_of_affine_if_result(_, 5, 9)
func.func @user_of_affine_if_result(%out: memref<8xi32>, %a: i32, %b: i32) {
  affine.for %i = 0 to 8 {
    %pick = affine.if affine_set<(d0) : (d0 - 3 >= 0)>(%i) -> i32 {
      affine.yield %a : i32
    } else {
      affine.yield %b : i32
    }
    %twice = arith.addi %pick, %pick : i32
    affine.store %twice, %out[%i] : memref<8xi32>
  }
  return
}
// CHECK-LABEL: @user_of_affine_if_result(
// CHECK:      affine.for %arg3 = 0 to 8 {
// CHECK-NEXT:   %0 = affine.if affine_set<(d0) : (d0 - 3 >= 0)>(%arg3)
// CHECK-NEXT:     affine.yield %arg1
// CHECK-NEXT:   } else {
// CHECK-NEXT:     affine.yield %arg2
// CHECK-NEXT:   }
// CHECK-NEXT:   %1 = arith.addi %0, %0
// CHECK-NEXT:   affine.store %1, %arg0[%arg3]
// CHECK-NEXT: }

// -----

// The inner loop varies with %i, so the product that uses its result stays.
// The squared gain beside it is invariant and leaves.
func.func @user_of_inner_loop_result(%A: memref<4x6xf32>, %out: memref<4xf32>, %gain: f32) {
  %zero = arith.constant 0.0 : f32
  affine.for %i = 0 to 4 {
    %sum = affine.for %j = 0 to 6 iter_args(%acc = %zero) -> f32 {
      %a = affine.load %A[%i, %j] : memref<4x6xf32>
      %next = arith.addf %acc, %a : f32
      affine.yield %next : f32
    }
    %g2 = arith.mulf %gain, %gain : f32
    %scaled = arith.mulf %sum, %g2 : f32
    affine.store %scaled, %out[%i] : memref<4xf32>
  }
  return
}
// CHECK-LABEL: @user_of_inner_loop_result(
// CHECK:      %0 = arith.mulf %arg2, %arg2
// CHECK-NEXT: affine.for %arg3 = 0 to 4 {
// CHECK-NEXT:   %1 = affine.for %arg4 = 0 to 6 iter_args(%arg5 = %cst)
// CHECK-NEXT:     %3 = affine.load %arg0[%arg3, %arg4]
// CHECK-NEXT:     %4 = arith.addf %arg5, %3
// CHECK-NEXT:     affine.yield %4
// CHECK-NEXT:   }
// CHECK-NEXT:   %2 = arith.mulf %1, %0
// CHECK-NEXT:   affine.store %2, %arg1[%arg3]
// CHECK-NEXT: }

// -----

// The outer condition is invariant; only the inner one follows %i.
// Neither the result of the outer affine.if nor its user is invariant.
// ARGS: @user_of_nested_if_result(_, 4, 5, 9)
// ARGS: @user_of_nested_if_result(_, 1, 5, 9)
func.func @user_of_nested_if_result(%out: memref<8xi32>, %n: index, %a: i32, %b: i32) {
  affine.for %i = 0 to 8 {
    %outer = affine.if affine_set<()[s0] : (s0 - 2 >= 0)>()[%n] -> i32 {
      %inner = affine.if affine_set<(d0) : (d0 mod 2 == 0)>(%i) -> i32 {
        affine.yield %a : i32
      } else {
        affine.yield %b : i32
      }
      %sq = arith.muli %inner, %inner : i32
      affine.yield %sq : i32
    } else {
      affine.yield %a : i32
    }
    %r = arith.subi %outer, %b : i32
    affine.store %r, %out[%i] : memref<8xi32>
  }
  return
}
// CHECK-LABEL: @user_of_nested_if_result(
// CHECK:      affine.for %arg4 = 0 to 8 {
// CHECK-NEXT:   %0 = affine.if affine_set<()[s0] : (s0 - 2 >= 0)>()[%arg1]
// CHECK-NEXT:     %2 = affine.if affine_set<(d0) : (d0 mod 2 == 0)>(%arg4)
// CHECK-NEXT:       affine.yield %arg2
// CHECK-NEXT:     } else {
// CHECK-NEXT:       affine.yield %arg3
// CHECK-NEXT:     }
// CHECK-NEXT:     %3 = arith.muli %2, %2
// CHECK-NEXT:     affine.yield %3
// CHECK-NEXT:   } else {
// CHECK-NEXT:     affine.yield %arg2
// CHECK-NEXT:   }
// CHECK-NEXT:   %1 = arith.subi %0, %arg3
// CHECK-NEXT:   affine.store %1, %arg0[%arg4]
// CHECK-NEXT: }

// -----

// A horizontal reduction of a per-row vector accumulator stays with its row.
// The broadcast that seeds the accumulator leaves.
// ARGS: @vector_reduction_of_inner_loop(_, _, -100)
func.func @vector_reduction_of_inner_loop(%A: memref<3x16xi32>, %out: memref<3xi32>, %floor: i32) {
  affine.for %row = 0 to 3 {
    %start = vector.broadcast %floor : i32 to vector<4xi32>
    %lanes = affine.for %col = 0 to 16 step 4 iter_args(%best = %start) -> vector<4xi32> {
      %v = affine.vector_load %A[%row, %col] : memref<3x16xi32>, vector<4xi32>
      %m = arith.maxsi %best, %v : vector<4xi32>
      affine.yield %m : vector<4xi32>
    }
    %top = vector.reduction <maxsi>, %lanes : vector<4xi32> into i32
    affine.store %top, %out[%row] : memref<3xi32>
  }
  return
}
// CHECK-LABEL: @vector_reduction_of_inner_loop(
// CHECK:      %0 = vector.broadcast %arg2
// CHECK-NEXT: affine.for %arg3 = 0 to 3 {
// CHECK-NEXT:   %1 = affine.for %arg4 = 0 to 16 step 4 iter_args(%arg5 = %0)
// CHECK-NEXT:     %3 = affine.vector_load %arg0[%arg3, %arg4]
// CHECK-NEXT:     %4 = arith.maxsi %arg5, %3
// CHECK-NEXT:     affine.yield %4
// CHECK-NEXT:   }
// CHECK-NEXT:   %2 = vector.reduction <maxsi>, %1
// CHECK-NEXT:   affine.store %2, %arg1[%arg3]
// CHECK-NEXT: }

// -----

// An affine.if with an invariant condition and invariant branches leaves whole.
// Its load is in bounds only when the condition holds.
// ARGS: @whole_affine_if(_, _, 2, 7)
// ARGS: @whole_affine_if(_, _, 1099511627776, 7)
func.func @whole_affine_if(%T: memref<4xi32> {llvm.noalias}, %out: memref<6xi32> {llvm.noalias}, %p: index, %fallback: i32) {
  affine.for %i = 0 to 6 {
    %v = affine.if affine_set<()[s0] : (s0 >= 0, 3 - s0 >= 0)>()[%p] -> i32 {
      %t = affine.load %T[symbol(%p)] : memref<4xi32>
      affine.yield %t : i32
    } else {
      affine.yield %fallback : i32
    }
    %o = affine.load %out[%i] : memref<6xi32>
    %r = arith.addi %o, %v : i32
    affine.store %r, %out[%i] : memref<6xi32>
  }
  return
}
// CHECK-LABEL: @whole_affine_if(
// CHECK:      %0 = affine.if affine_set<()[s0] : (s0 >= 0, -s0 + 3 >= 0)>()[%arg2]
// CHECK-NEXT:   %1 = affine.load %arg0[symbol(%arg2)]
// CHECK-NEXT:   affine.yield %1
// CHECK-NEXT: } else {
// CHECK-NEXT:   affine.yield %arg3
// CHECK-NEXT: }
// CHECK-NEXT: affine.for %arg4 = 0 to 6 {
// CHECK-NEXT:   %1 = affine.load %arg1[%arg4]
// CHECK-NEXT:   %2 = arith.addi %1, %0
// CHECK-NEXT:   affine.store %2, %arg1[%arg4]
// CHECK-NEXT: }

// -----

// Copying twice is the same as copying once, so the first inner loop leaves.
// The second uses no outer value either, but it accumulates and must repeat.
func.func @whole_inner_loop_repeated(%A: memref<6xi32> {llvm.noalias}, %copy: memref<6xi32> {llvm.noalias},
             %sum: memref<6xi32> {llvm.noalias}) {
  affine.for %t = 0 to 3 {
    affine.for %j = 0 to 6 {
      %a = affine.load %A[%j] : memref<6xi32>
      affine.store %a, %copy[%j] : memref<6xi32>
    }
    affine.for %j = 0 to 6 {
      %a = affine.load %A[%j] : memref<6xi32>
      %s = affine.load %sum[%j] : memref<6xi32>
      %n = arith.addi %s, %a : i32
      affine.store %n, %sum[%j] : memref<6xi32>
    }
  }
  return
}
// CHECK-LABEL: @whole_inner_loop_repeated(
// CHECK:      affine.for %arg3 = 0 to 6 {
// CHECK-NEXT:   %0 = affine.load %arg0[%arg3]
// CHECK-NEXT:   affine.store %0, %arg1[%arg3]
// CHECK-NEXT: }
// CHECK-NEXT: affine.for %arg3 = 0 to 3 {
// CHECK-NEXT:   affine.for %arg4 = 0 to 6 {
// CHECK-NEXT:     %0 = affine.load %arg0[%arg4]
// CHECK-NEXT:     %1 = affine.load %arg2[%arg4]
// CHECK-NEXT:     %2 = arith.addi %1, %0
// CHECK-NEXT:     affine.store %2, %arg2[%arg4]
// CHECK-NEXT:   }
// CHECK-NEXT: }

// -----

// The inner loop recomputes one total on every %i; it leaves with its user.
func.func @whole_inner_reduction_loop(%W: memref<6xi32> {llvm.noalias}, %X: memref<4xi32> {llvm.noalias}) {
  %zero = arith.constant 0 : i32
  affine.for %i = 0 to 4 {
    %total = affine.for %j = 0 to 6 iter_args(%acc = %zero) -> i32 {
      %w = affine.load %W[%j] : memref<6xi32>
      %next = arith.addi %acc, %w : i32
      affine.yield %next : i32
    }
    %sq = arith.muli %total, %total : i32
    %x = affine.load %X[%i] : memref<4xi32>
    %y = arith.addi %x, %sq : i32
    affine.store %y, %X[%i] : memref<4xi32>
  }
  return
}
// CHECK-LABEL: @whole_inner_reduction_loop(
// CHECK:      %0 = affine.for %arg2 = 0 to 6 iter_args(%arg3 = %c0_i32)
// CHECK-NEXT:   %2 = affine.load %arg0[%arg2]
// CHECK-NEXT:   %3 = arith.addi %arg3, %2
// CHECK-NEXT:   affine.yield %3
// CHECK-NEXT: }
// CHECK-NEXT: %1 = arith.muli %0, %0
// CHECK-NEXT: affine.for %arg2 = 0 to 4 {
// CHECK-NEXT:   %2 = affine.load %arg1[%arg2]
// CHECK-NEXT:   %3 = arith.addi %2, %1
// CHECK-NEXT:   affine.store %3, %arg1[%arg2]
// CHECK-NEXT: }

// -----

// The product cannot trap, so it may leave both the branch and the loop.
// The division can: the second run never takes the branch and passes zero.
// ARGS: @ops_under_variant_if(_, 3, 11, 4)
// ARGS: @ops_under_variant_if(_, 8, 11, 0)
func.func @ops_under_variant_if(%out: memref<8xi32>, %from: index, %a: i32, %d: i32) {
  affine.for %i = 0 to 8 {
    affine.if affine_set<(d0)[s0] : (d0 - s0 >= 0)>(%i)[%from] {
      %sq = arith.muli %a, %a : i32
      %q = arith.divsi %sq, %d : i32
      affine.store %q, %out[%i] : memref<8xi32>
    }
  }
  return
}
// CHECK-LABEL: @ops_under_variant_if(
// CHECK:      %0 = arith.muli %arg2, %arg2
// CHECK-NEXT: affine.for %arg4 = 0 to 8 {
// CHECK-NEXT:   affine.if affine_set<(d0)[s0] : (d0 - s0 >= 0)>(%arg4)[%arg1] {
// CHECK-NEXT:     %1 = arith.divsi %0, %arg3
// CHECK-NEXT:     affine.store %1, %arg0[%arg4]
// CHECK-NEXT:   }
// CHECK-NEXT: }
