// A consumer enters each loop of a nest whose tiles are final, and no other.
// RUN: pyopt %s --split-input-file --fuse-consumer --check-results --verify-diagnostics --mlir-print-local-scope | FileCheck %s

// The plainest case. The old result is dropped, and the consumer keeps its attributes.
// CHECK-LABEL: func @sequential(
// CHECK: %[[R:.*]] = scf.for %[[I:.*]] = {{.*}} iter_args(%[[O:.*]] = %{{.*}}) -> (tensor<8xf32>) {
// CHECK-NEXT: %[[T:.*]] = tensor.extract_slice %arg0[%[[I]]] [2]
// CHECK-NEXT: %[[D:.*]] = tensor.extract_slice %[[O]][%[[I]]] [2]
// CHECK-NEXT: %[[N:.*]] = linalg.negf {kept} ins(%[[T]] : tensor<2xf32>) outs(%[[D]] :
// CHECK-NEXT: %[[U:.*]] = tensor.insert_slice %[[N]] into %[[O]][%[[I]]] [2]
// CHECK-NEXT: scf.yield %[[U]] :
// CHECK: return %[[R]] :
func.func @sequential(%a: tensor<8xf32>, %e: tensor<8xf32>) -> tensor<8xf32> {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c8 = arith.constant 8 : index
  %r = scf.for %i = %c0 to %c8 step %c2 iter_args(%o = %e) -> (tensor<8xf32>) {
    %t = tensor.extract_slice %a[%i] [2] [1] : tensor<8xf32> to tensor<2xf32>
    %n = tensor.insert_slice %t into %o[%i] [2] [1] : tensor<2xf32> into tensor<8xf32>
    scf.yield %n : tensor<8xf32>
  }
  %s = linalg.negf {kept} ins(%r : tensor<8xf32>) outs(%e : tensor<8xf32>) -> tensor<8xf32>
  return %s : tensor<8xf32>
}

// -----

// A forall keeps its mapping, and a result that is still read stays. Two shared outputs never get one init.
// CHECK-LABEL: func @parallel(
// CHECK: %[[E:.*]] = tensor.empty() : tensor<8xf32>
// CHECK: %[[R:.*]]:2 = scf.forall {{.*}} shared_outs(%{{.*}} = %arg1, %{{.*}} = %[[E]])
// CHECK: linalg.negf {{.*}} -> tensor<2xf32>
// CHECK: } {mapping = [#gpu.block<x>]}
// CHECK-NEXT: return %[[R]]#0, %[[R]]#1
func.func @parallel(%a: tensor<8xf32>, %e: tensor<8xf32>) -> (tensor<8xf32>, tensor<8xf32>) {
  %r = scf.forall (%i) = (0) to (8) step (2) shared_outs(%o = %e) -> (tensor<8xf32>) {
    %t = tensor.extract_slice %a[%i] [2] [1] : tensor<8xf32> to tensor<2xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %t into %o[%i] [2] [1] : tensor<2xf32> into tensor<8xf32>
    }
  } {mapping = [#gpu.block<x>]}
  %s = linalg.negf ins(%r : tensor<8xf32>) outs(%e : tensor<8xf32>) -> tensor<8xf32>
  return %r, %s : tensor<8xf32>, tensor<8xf32>
}

// -----

// The consumer goes after the reduction loop, which then carries only the tile.
// CHECK-LABEL: func @reduction_loop_inside(
// CHECK: scf.for
// CHECK: %[[K:.*]] = scf.for {{.*}} iter_args(%[[Q:.*]] = %{{.*}}) -> (tensor<4xf32>) {
// CHECK: %[[SUM:.*]] = linalg.add ins(%[[Q]],
// CHECK-NEXT: scf.yield %[[SUM]] : tensor<4xf32>
// CHECK-NEXT: }
// CHECK-NEXT: linalg.negf ins(%[[K]] : tensor<4xf32>) outs(%[[K]] :
func.func @reduction_loop_inside(%a: tensor<8xf32>, %start: tensor<8xf32>, %count: index) -> tensor<8xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %r = scf.for %i = %c0 to %c8 step %c4 iter_args(%o = %start) -> (tensor<8xf32>) {
    %sums = scf.for %k = %c0 to %count step %c1 iter_args(%q = %o) -> (tensor<8xf32>) {
      %t = tensor.extract_slice %a[%i] [4] [1] : tensor<8xf32> to tensor<4xf32>
      %old = tensor.extract_slice %q[%i] [4] [1] : tensor<8xf32> to tensor<4xf32>
      %new = linalg.add ins(%old, %t : tensor<4xf32>, tensor<4xf32>) outs(%old : tensor<4xf32>) -> tensor<4xf32>
      %n = tensor.insert_slice %new into %q[%i] [4] [1] : tensor<4xf32> into tensor<8xf32>
      scf.yield %n : tensor<8xf32>
    }
    scf.yield %sums : tensor<8xf32>
  }
  %e = tensor.empty() : tensor<8xf32>
  %s = linalg.negf ins(%r : tensor<8xf32>) outs(%e : tensor<8xf32>) -> tensor<8xf32>
  return %s : tensor<8xf32>
}

// -----

// A perfect nest whose inner loop counts on from the outer one, over a dynamic size. Its result is still read, so the
// inner loop goes on carrying the whole tensor.
// CHECK-LABEL: func @one_dimension_twice(
// CHECK: scf.for
// CHECK: scf.for {{.*}} -> (tensor<?xf32>, tensor<?xf32>) {
// CHECK: linalg.negf
// CHECK: scf.yield
// CHECK: scf.yield
func.func @one_dimension_twice(%a: tensor<?xf32>) -> (tensor<?xf32>, tensor<?xf32>) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c6 = arith.constant 6 : index
  %n = tensor.dim %a, %c0 : tensor<?xf32>
  %e = tensor.empty(%n) : tensor<?xf32>
  %r = scf.for %i = %c0 to %n step %c6 iter_args(%o = %e) -> (tensor<?xf32>) {
    %end = affine.min affine_map<(i)[n] -> (i + 6, n)>(%i)[%n]
    %band = scf.for %j = %i to %end step %c2 iter_args(%p = %o) -> (tensor<?xf32>) {
      %size = affine.min affine_map<(j)[n] -> (2, n - j)>(%j)[%n]
      %t = tensor.extract_slice %a[%j] [%size] [1] : tensor<?xf32> to tensor<?xf32>
      %next = tensor.insert_slice %t into %p[%j] [%size] [1] : tensor<?xf32> into tensor<?xf32>
      scf.yield %next : tensor<?xf32>
    }
    scf.yield %band : tensor<?xf32>
  }
  %s = linalg.negf ins(%r : tensor<?xf32>) outs(%e : tensor<?xf32>) -> tensor<?xf32>
  return %r, %s : tensor<?xf32>, tensor<?xf32>
}

// -----

// One loop counts through a grid of dynamic size, and inserts rank-reduced tiles.
// CHECK-LABEL: func @flattened(
// CHECK: scf.for
// CHECK: tensor.expand_shape {{.*}} tensor<f32> into tensor<1x1xf32>
// CHECK: linalg.negf {{.*}} -> tensor<1x1xf32>
// CHECK: scf.yield
func.func @flattened(%a: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %m = tensor.dim %a, %c0 : tensor<?x?xf32>
  %n = tensor.dim %a, %c1 : tensor<?x?xf32>
  %e = tensor.empty(%m, %n) : tensor<?x?xf32>
  %count = arith.muli %m, %n : index
  %r = scf.for %k = %c0 to %count step %c1 iter_args(%o = %e) -> (tensor<?x?xf32>) {
    %at:2 = affine.delinearize_index %k into (%m, %n) : index, index
    %t = tensor.extract_slice %a[%at#0, %at#1] [1, 1] [1, 1] : tensor<?x?xf32> to tensor<f32>
    %next = tensor.insert_slice %t into %o[%at#0, %at#1] [1, 1] [1, 1] : tensor<f32> into tensor<?x?xf32>
    scf.yield %next : tensor<?x?xf32>
  }
  %s = linalg.negf ins(%r : tensor<?x?xf32>) outs(%e : tensor<?x?xf32>) -> tensor<?x?xf32>
  return %s : tensor<?x?xf32>
}

// -----

// The loop counts in i32, and is unrolled: two insertions side by side make one tile.
// CHECK-LABEL: func @unrolled(
// CHECK: scf.for
// CHECK: linalg.negf {{.*}} -> tensor<4xf32>
// CHECK: scf.yield
func.func @unrolled(%a: tensor<8xf32>, %e: tensor<8xf32>) -> tensor<8xf32> {
  %c2 = arith.constant 2 : index
  %zero = arith.constant 0 : i32
  %four = arith.constant 4 : i32
  %eight = arith.constant 8 : i32
  %r = scf.for %k = %zero to %eight step %four iter_args(%o = %e) -> (tensor<8xf32>) : i32 {
    %i = arith.index_cast %k : i32 to index
    %j = arith.addi %i, %c2 : index
    %t = tensor.extract_slice %a[%i] [2] [1] : tensor<8xf32> to tensor<2xf32>
    %half = tensor.insert_slice %t into %o[%i] [2] [1] : tensor<2xf32> into tensor<8xf32>
    %both = tensor.insert_slice %t into %half[%j] [2] [1] : tensor<2xf32> into tensor<8xf32>
    scf.yield %both : tensor<8xf32>
  }
  %s = linalg.negf ins(%r : tensor<8xf32>) outs(%e : tensor<8xf32>) -> tensor<8xf32>
  return %s : tensor<8xf32>
}

// -----

// Each tile is made from the one before it, so the old tensor is still carried although nobody reads it afterwards.
// CHECK-LABEL: func @reads_earlier_tile(
// CHECK: %[[R:.*]]:2 = scf.for
// CHECK: linalg.negf {{.*}} -> tensor<2xf32>
// CHECK: return %[[R]]#1
func.func @reads_earlier_tile(%a: tensor<8xf32>) -> tensor<8xf32> {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c8 = arith.constant 8 : index
  %r = scf.for %i = %c0 to %c8 step %c2 iter_args(%o = %a) -> (tensor<8xf32>) {
    %before = affine.max affine_map<(i) -> (i - 2, 0)>(%i)
    %old = tensor.extract_slice %o[%before] [2] [1] : tensor<8xf32> to tensor<2xf32>
    %t = linalg.square ins(%old : tensor<2xf32>) outs(%old : tensor<2xf32>) -> tensor<2xf32>
    %n = tensor.insert_slice %t into %o[%i] [2] [1] : tensor<2xf32> into tensor<8xf32>
    scf.yield %n : tensor<8xf32>
  }
  %s = linalg.negf ins(%r : tensor<8xf32>) outs(%r : tensor<8xf32>) -> tensor<8xf32>
  return %s : tensor<8xf32>
}

// -----

// Of two loops that feed one consumer, the deeper nest takes it.
// CHECK-LABEL: func @deeper_of_two(
// CHECK: scf.forall
// CHECK-NOT: linalg.add
// CHECK: scf.for %
// CHECK: scf.for %
// CHECK: linalg.add {{.*}} -> tensor<2x2xf32>
func.func @deeper_of_two(%a: tensor<4x4xf32>, %e: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %r = scf.forall (%i) = (0) to (4) step (2) shared_outs(%o = %e) -> (tensor<4x4xf32>) {
    %t = tensor.extract_slice %a[%i, 0] [2, 4] [1, 1] : tensor<4x4xf32> to tensor<2x4xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %t into %o[%i, 0] [2, 4] [1, 1] : tensor<2x4xf32> into tensor<4x4xf32>
    }
  }
  %q = scf.for %i = %c0 to %c4 step %c2 iter_args(%o = %e) -> (tensor<4x4xf32>) {
    %row = scf.for %j = %c0 to %c4 step %c2 iter_args(%p = %o) -> (tensor<4x4xf32>) {
      %t = tensor.extract_slice %a[%j, %i] [2, 2] [1, 1] : tensor<4x4xf32> to tensor<2x2xf32>
      %n = tensor.insert_slice %t into %p[%i, %j] [2, 2] [1, 1] : tensor<2x2xf32> into tensor<4x4xf32>
      scf.yield %n : tensor<4x4xf32>
    }
    scf.yield %row : tensor<4x4xf32>
  }
  %s = linalg.add ins(%r, %q : tensor<4x4xf32>, tensor<4x4xf32>) outs(%e : tensor<4x4xf32>) -> tensor<4x4xf32>
  return %s : tensor<4x4xf32>
}

// -----

// A read that gives the tile an encoding is left as it is, so the tensor that it reads stays too.
// CHECK-LABEL: func @read_with_encoding(
// CHECK: scf.forall {{.*}} shared_outs(%[[O:.*]] = %{{.*}}, %{{.*}} = %{{.*}}) ->
// CHECK: tensor.extract_slice %[[O]]{{.*}} to tensor<2xf32, "coded">
// CHECK: linalg.negf {{.*}} -> tensor<2xf32>
func.func @read_with_encoding(%a: tensor<8xf32>) -> tensor<8xf32> {
  %e = tensor.empty() : tensor<8xf32>
  %r = scf.forall (%i) = (0) to (8) step (2) shared_outs(%o = %e) -> (tensor<8xf32>) {
    %old = tensor.extract_slice %o[%i] [2] [1] : tensor<8xf32> to tensor<2xf32, "coded">
    %t = tensor.extract_slice %a[%i] [2] [1] : tensor<8xf32> to tensor<2xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %t into %o[%i] [2] [1] : tensor<2xf32> into tensor<8xf32>
    }
  }
  %s = linalg.negf ins(%r : tensor<8xf32>) outs(%e : tensor<8xf32>) -> tensor<8xf32>
  return %s : tensor<8xf32>
}

// -----

// A loop whose tile is as wide as the tensor runs once, and is entered like any other.
// CHECK-LABEL: func @runs_once(
// CHECK: scf.for
// CHECK: scf.for
// CHECK: linalg.negf
// CHECK: scf.yield
// CHECK: scf.yield
func.func @runs_once(%a: tensor<4x4xf32>, %e: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %r = scf.for %i = %c0 to %c4 step %c2 iter_args(%o = %e) -> (tensor<4x4xf32>) {
    %row = scf.for %j = %c0 to %c4 step %c4 iter_args(%p = %o) -> (tensor<4x4xf32>) {
      %t = tensor.extract_slice %a[%i, %j] [2, 4] [1, 1] : tensor<4x4xf32> to tensor<2x4xf32>
      %n = tensor.insert_slice %t into %p[%i, %j] [2, 4] [1, 1] : tensor<2x4xf32> into tensor<4x4xf32>
      scf.yield %n : tensor<4x4xf32>
    }
    scf.yield %row : tensor<4x4xf32>
  }
  %s = linalg.negf ins(%r : tensor<4x4xf32>) outs(%e : tensor<4x4xf32>) -> tensor<4x4xf32>
  return %s : tensor<4x4xf32>
}
