// Peeling splits the last, partial step off a loop, so that the tiles of the main loop have one size.
// RUN: pyopt %s --load-pass-plugin=%S/Inputs/marked_steps.py --split-input-file --marked-steps --canonicalize --check-results | FileCheck %s

// CHECK-LABEL: @ragged
// CHECK:         %[[MAIN:.*]] = scf.for {{.*}} = %c0 to %c8 step %c4
// CHECK:           linalg.negf ins(%{{.*}} : tensor<4xf32>)
// CHECK:         }
// CHECK-NOT:     scf.for
// CHECK:         tensor.extract_slice %[[MAIN]][8] [2] [1]
// CHECK:         linalg.negf ins(%{{.*}} : tensor<2xf32>)
func.func @ragged(%x: tensor<10xf32>) -> tensor<10xf32> {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c10 = arith.constant 10 : index
  %r = scf.for %i = %c0 to %c10 step %c4 iter_args(%o = %x) -> tensor<10xf32> {
    %n = affine.min affine_map<(i) -> (10 - i, 4)>(%i)
    %t = tensor.extract_slice %o[%i] [%n] [1] : tensor<10xf32> to tensor<?xf32>
    %u = linalg.negf ins(%t : tensor<?xf32>) outs(%t : tensor<?xf32>) -> tensor<?xf32>
    %v = tensor.insert_slice %u into %o[%i] [%n] [1] : tensor<?xf32> into tensor<10xf32>
    scf.yield %v : tensor<10xf32>
  } {peel}
  return %r : tensor<10xf32>
}

// -----

// Only a minimum that a full step decides becomes a constant. The one with 5 is smaller in the last full step.
// The bounds may also be the wrong way round, and then neither loop may run.
// CHECK-LABEL: @any_bounds
// CHECK:         scf.for
// CHECK:           %[[FIVE:.*]] = affine.min
// CHECK-NEXT:      arith.muli %{{.*}}, %c4
// CHECK-NEXT:      arith.addi %{{.*}}, %[[FIVE]]
// CHECK:         scf.for
// CHECK-COUNT-2:   affine.min
// ARGS: @any_bounds(-3, 11, 1)
// ARGS: @any_bounds(1, 9, 1)
// ARGS: @any_bounds(2, 4, 1)
// ARGS: @any_bounds(9, 2, 1)
func.func @any_bounds(%from: index, %to: index, %seed: index) -> index {
  %c4 = arith.constant 4 : index
  %r = scf.for %i = %from to %to step %c4 iter_args(%h = %seed) -> index {
    %four = affine.min affine_map<(i)[n] -> (n - i, 4)>(%i)[%to]
    %five = affine.min affine_map<(i)[n] -> (n - i, 5)>(%i)[%to]
    %scaled = arith.muli %h, %four : index
    %next = arith.addi %scaled, %five : index
    scf.yield %next : index
  } {peel}
  return %r : index
}

// -----

// The first step is split off only if the loop runs at all.
// CHECK-LABEL: @front
// CHECK:         %[[SPLIT:.*]] = affine.min
// CHECK:         %[[FIRST:.*]] = scf.for {{.*}} = %arg0 to %[[SPLIT]] step %arg2
// CHECK:         scf.for {{.*}} = %[[SPLIT]] to %arg1 step %arg2 iter_args(%{{.*}} = %[[FIRST]])
// ARGS: @front(1, 9, 3, 1)
// ARGS: @front(1, 2, 3, 1)
// ARGS: @front(9, 1, 3, 1)
func.func @front(%from: index, %to: index, %step: index, %seed: index) -> index {
  %c31 = arith.constant 31 : index
  %r = scf.for %i = %from to %to step %step iter_args(%h = %seed) -> (index) {
    %scaled = arith.muli %h, %c31 : index
    %next = arith.addi %scaled, %i : index
    scf.yield %next : index
  } {peel_front}
  return %r : index
}

// -----

// One dimension of an scf.forall is peeled, and the other stays whole in both loops.
// CHECK-LABEL: @columns
// CHECK:         %[[MAIN:.*]] = scf.forall {{.*}} to (2, 6) step (1, 3)
// CHECK:           tensor.parallel_insert_slice {{.*}} [1, 3] [1, 1]
// CHECK:         scf.forall {{.*}} shared_outs(%{{.*}} = %[[MAIN]])
// CHECK:           tensor.parallel_insert_slice {{.*}}, 6] [1, 2] [1, 1]
func.func @columns(%x: tensor<2x8xf32>, %y: tensor<2x8xf32>) -> tensor<2x8xf32> {
  %r = scf.forall (%i, %j) = (0, 0) to (2, 8) step (1, 3) shared_outs(%o = %y) -> tensor<2x8xf32> {
    %n = affine.min affine_map<(j) -> (8 - j, 3)>(%j)
    %t = tensor.extract_slice %x[%i, %j] [1, %n] [1, 1] : tensor<2x8xf32> to tensor<1x?xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %t into %o[%i, %j] [1, %n] [1, 1] : tensor<1x?xf32> into tensor<2x8xf32>
    }
  } {peel = 1}
  return %r : tensor<2x8xf32>
}

// -----

// The range of this loop does not fit in its own type.
// CHECK-LABEL: @narrow
// CHECK:         scf.for {{.*}} = %c-100_i8 to %c96_i8 step %c7_i8
// ARGS: @narrow(1)
func.func @narrow(%seed: i8) -> i8 {
  %from = arith.constant -100 : i8
  %to = arith.constant 100 : i8
  %step = arith.constant 7 : i8
  %c31 = arith.constant 31 : i8
  %r = scf.for %i = %from to %to step %step iter_args(%h = %seed) -> (i8) : i8 {
    %scaled = arith.muli %h, %c31 : i8
    %next = arith.addi %scaled, %i : i8
    scf.yield %next : i8
  } {peel}
  return %r : i8
}
