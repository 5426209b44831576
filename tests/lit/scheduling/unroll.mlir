// Unrolling repeats the body, and leaves the iterations that make up no whole group to a remainder.
// RUN: pyopt %s --load-pass-plugin=%S/Inputs/marked_steps.py --split-input-file --marked-steps --check-results | FileCheck %s

// One iteration is left over, and needs no loop.
// CHECK-LABEL: @by_three
// CHECK:         %[[MAIN:.*]] = scf.for {{.*}} = %c0 to %c6 step %c3
// CHECK-COUNT-3:   arith.muli
// CHECK-NOT:       arith.muli
// CHECK:         }
// CHECK-NOT:     scf.for
// CHECK:         arith.muli %[[MAIN]],
func.func @by_three(%seed: index) -> index {
  %from = arith.constant 0 : index
  %to = arith.constant 7 : index
  %step = arith.constant 1 : index
  %c31 = arith.constant 31 : index
  %r = scf.for %i = %from to %to step %step iter_args(%h = %seed) -> (index) {
    %scaled = arith.muli %h, %c31 : index
    %next = arith.addi %scaled, %i : index
    scf.yield %next : index
  } {unroll = 3}
  return %r : index
}

// -----

// CHECK-LABEL: @fully
// CHECK-NOT:     affine.for
// CHECK-COUNT-3: arith.muli
// CHECK-NEXT:    arith.addi
// CHECK-NEXT:    return
func.func @fully(%seed: index) -> index {
  %c31 = arith.constant 31 : index
  %r = affine.for %i = 2 to 9 step 3 iter_args(%h = %seed) -> (index) {
    %scaled = arith.muli %h, %c31 : index
    %next = arith.addi %scaled, %i : index
    affine.yield %next : index
  } {unroll}
  return %r : index
}

// -----

// The remainder must not run if the bounds are the wrong way round.
// CHECK-LABEL: @any_bounds
// CHECK:         %[[MAIN:.*]] = scf.for {{.*}} = %arg0 to %[[SPLIT:.*]] step
// CHECK:         scf.for {{.*}} = %[[SPLIT]] to %arg1 step %arg2 iter_args(%{{.*}} = %[[MAIN]])
// ARGS: @any_bounds(-3, 12, 2, 1)
// ARGS: @any_bounds(0, 1, 2, 1)
// ARGS: @any_bounds(9, 4, 2, 1)
func.func @any_bounds(%from: index, %to: index, %step: index, %seed: index) -> index {
  %c31 = arith.constant 31 : index
  %r = scf.for %i = %from to %to step %step iter_args(%h = %seed) -> (index) {
    %scaled = arith.muli %h, %c31 : index
    %next = arith.addi %scaled, %i : index
    scf.yield %next : index
  } {unroll = 3}
  return %r : index
}

// -----

// CHECK-LABEL: @affine_bounds
// CHECK:         affine.for {{.*}} step 6
// CHECK:         affine.for %{{.*}} = max {{.*}} step 2
// ARGS: @affine_bounds(-3, 12, 1)
// ARGS: @affine_bounds(9, 4, 1)
func.func @affine_bounds(%from: index, %to: index, %seed: index) -> index {
  %c31 = arith.constant 31 : index
  %r = affine.for %i = %from to %to step 2 iter_args(%h = %seed) -> (index) {
    %scaled = arith.muli %h, %c31 : index
    %next = arith.addi %scaled, %i : index
    affine.yield %next : index
  } {unroll = 3}
  return %r : index
}

// -----

// The copies pass on their values all at once, as the terminator does.
// CHECK-LABEL: @swaps
// CHECK-NEXT:    return %arg1, %arg0
func.func @swaps(%x: i32, %y: i32) -> (i32, i32) {
  %r:2 = affine.for %i = 0 to 3 iter_args(%a = %x, %b = %y) -> (i32, i32) {
    affine.yield %b, %a : i32, i32
  } {unroll}
  return %r#0, %r#1 : i32, i32
}

// -----

// The loop frees its stack allocations, so it stays even with one iteration.
// CHECK-LABEL: @allocates
// CHECK-NEXT:    affine.for %{{.*}} = 0 to 2 step 2
// CHECK-COUNT-2:   memref.alloca
func.func @allocates(%x: i32) {
  affine.for %i = 0 to 2 {
    %slot = memref.alloca() : memref<i32>
    memref.store %x, %slot[] : memref<i32>
  } {unroll}
  return
}
