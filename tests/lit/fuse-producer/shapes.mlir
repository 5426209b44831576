// Producers with several users or results, and slices that are no plain tiles.
// RUN: pyopt %s --split-input-file --linalg-tile="ops=linalg.mul sizes=4" --fuse-producer --check-results 2>&1 | FileCheck %s

// The top of a diamond is copied once, and a question for its size does not keep it.
// ARGS: @diamond(tensor<9xf32>)
// CHECK-NOT: warning
// CHECK-LABEL: @diamond(
// CHECK-NOT: linalg.
// CHECK: scf.for
// CHECK: %[[TOP:.*]] = linalg.abs
// CHECK-NOT: linalg.abs
// CHECK: linalg.sqrt ins(%[[TOP]] :
// CHECK-NOT: linalg.abs
// CHECK: linalg.floor ins(%[[TOP]] :
func.func @diamond(%a: tensor<?xf32>) -> (tensor<?xf32>, index) {
  %c0 = arith.constant 0 : index
  %top = linalg.abs ins(%a : tensor<?xf32>) outs(%a : tensor<?xf32>) -> tensor<?xf32>
  %n = tensor.dim %top, %c0 : tensor<?xf32>
  %e = tensor.empty(%n) : tensor<?xf32>
  %left = linalg.sqrt ins(%top : tensor<?xf32>) outs(%e : tensor<?xf32>) -> tensor<?xf32>
  %right = linalg.floor ins(%top : tensor<?xf32>) outs(%e : tensor<?xf32>) -> tensor<?xf32>
  %r = linalg.mul ins(%left, %right : tensor<?xf32>, tensor<?xf32>) outs(%e : tensor<?xf32>) -> tensor<?xf32>
  return %r, %n : tensor<?xf32>, index
}

// -----

// A producer that is also returned is computed once, in the loop, which yields it. The op before it follows.
// CHECK-LABEL: @returned(
// CHECK-NOT: linalg.
// CHECK: %[[LOOP:.*]]:2 = scf.for
// CHECK: linalg.abs {{.*}} -> tensor<4xf32>
// CHECK: %[[ROOT:.*]] = linalg.sqrt {{.*}} -> tensor<4xf32>
// CHECK: tensor.insert_slice %[[ROOT]] into
// CHECK: return %[[LOOP]]#0, %[[LOOP]]#1
func.func @returned(%a: tensor<8xf32>) -> (tensor<8xf32>, tensor<8xf32>) {
  %abs = linalg.abs ins(%a : tensor<8xf32>) outs(%a : tensor<8xf32>) -> tensor<8xf32>
  %root = linalg.sqrt ins(%abs : tensor<8xf32>) outs(%a : tensor<8xf32>) -> tensor<8xf32>
  %r = linalg.mul ins(%root, %a : tensor<8xf32>, tensor<8xf32>) outs(%a : tensor<8xf32>) -> tensor<8xf32>
  return %r, %root : tensor<8xf32>, tensor<8xf32>
}

// -----

// One copy serves both results.
// CHECK-LABEL: @two_results(
// CHECK-NOT: linalg.
// CHECK: scf.for
// CHECK: %[[BOTH:.*]]:2 = linalg.generic
// CHECK-NOT: linalg.generic
// CHECK: linalg.mul ins(%[[BOTH]]#0, %[[BOTH]]#1 :
func.func @two_results(%a: tensor<8xi32>, %b: tensor<8xi32>) -> tensor<8xi32> {
  %p:2 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      outs(%a, %b : tensor<8xi32>, tensor<8xi32>) {
  ^bb0(%x: i32, %y: i32):
    %sum = arith.addi %x, %y : i32
    linalg.yield %sum, %x : i32, i32
  } -> (tensor<8xi32>, tensor<8xi32>)
  %r = linalg.mul ins(%p#0, %p#1 : tensor<8xi32>, tensor<8xi32>) outs(%a : tensor<8xi32>) -> tensor<8xi32>
  return %r : tensor<8xi32>
}

// -----

// A strided slice that drops a dimension, in an affine loop: linalg.index is scaled and shifted.
// CHECK-LABEL: @strided(
// CHECK-NOT: linalg.
// CHECK: affine.for
// CHECK: %[[TILE:.*]] = linalg.generic
// CHECK: arith.muli
// CHECK: tensor.extract_slice %[[TILE]][0, 0] [1, 3] [1, 1] : tensor<1x3xindex> to tensor<3xindex>
func.func @strided(%sum: tensor<3xindex>) -> tensor<3xindex> {
  %e = tensor.empty() : tensor<4x7xindex>
  %p = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      outs(%e : tensor<4x7xindex>) {
  ^bb0(%unused: index):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %v = arith.shli %j, %i : index
    linalg.yield %v : index
  } -> tensor<4x7xindex>
  %r = affine.for %i = 0 to 4 iter_args(%old = %sum) -> tensor<3xindex> {
    %row = tensor.extract_slice %p[%i, 1] [1, 3] [1, 2] : tensor<4x7xindex> to tensor<3xindex>
    %new = arith.addi %old, %row : tensor<3xindex>
    affine.yield %new : tensor<3xindex>
  }
  return %r : tensor<3xindex>
}

// -----

// If the reduction loop never runs, the result is still the fill.
// ARGS: @no_trips(_, _, 0)
// ARGS: @no_trips(_, _, 2)
// CHECK-LABEL: @no_trips(
// CHECK-NOT: linalg.
// CHECK: scf.for {{.*}} iter_args(%[[O:.*]] = %arg0)
// CHECK: %[[FILL:.*]] = linalg.fill
// CHECK-NEXT: %[[START:.*]] = tensor.insert_slice %[[FILL]] into %[[O]]
// CHECK-NEXT: scf.for {{.*}} iter_args({{.*}} = %[[START]])
func.func @no_trips(%a: tensor<8xf32>, %x: f32, %n: index) -> tensor<8xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %init = linalg.fill ins(%x : f32) outs(%a : tensor<8xf32>) -> tensor<8xf32>
  %r = scf.for %i = %c0 to %c8 step %c4 iter_args(%o = %init) -> tensor<8xf32> {
    %s = scf.for %k = %c0 to %n step %c1 iter_args(%p = %o) -> tensor<8xf32> {
      %old = tensor.extract_slice %p[%i] [4] [1] : tensor<8xf32> to tensor<4xf32>
      %new = arith.addf %old, %old : tensor<4xf32>
      %q = tensor.insert_slice %new into %p[%i] [4] [1] : tensor<4xf32> into tensor<8xf32>
      scf.yield %q : tensor<8xf32>
    }
    scf.yield %s : tensor<8xf32>
  }
  return %r : tensor<8xf32>
}
