// Each kind of consumer gets the tile of its work that the loop's tile feeds.
// RUN: pyopt %s --split-input-file --fuse-consumer --check-results --verify-diagnostics --mlir-print-local-scope | FileCheck %s

// A chain shares one tile as its destination, and its last result takes over the tensor that the producer updates.
// CHECK-LABEL: func @chain(
// CHECK-NOT: tensor.empty
// CHECK: scf.forall {{.*}} shared_outs(%[[O:.*]] = %arg1) -> (tensor<8xf32>) {
// CHECK: %[[A:.*]] = linalg.add
// CHECK-NEXT: %[[B:.*]] = linalg.negf ins(%[[A]] : tensor<2xf32>) outs(%[[A]] :
// CHECK-NEXT: %[[C:.*]] = linalg.square ins(%[[B]] : tensor<2xf32>) outs(%[[B]] :
// CHECK-NEXT: scf.forall.in_parallel {
// CHECK-NEXT: tensor.parallel_insert_slice %[[C]] into %[[O]]
// CHECK-NEXT: }
func.func @chain(%a: tensor<8xf32>, %start: tensor<8xf32>) -> tensor<8xf32> {
  %r = scf.forall (%i) = (0) to (8) step (2) shared_outs(%o = %start) -> (tensor<8xf32>) {
    %x = tensor.extract_slice %a[%i] [2] [1] : tensor<8xf32> to tensor<2xf32>
    %old = tensor.extract_slice %o[%i] [2] [1] : tensor<8xf32> to tensor<2xf32>
    %t = linalg.add ins(%x, %old : tensor<2xf32>, tensor<2xf32>) outs(%old : tensor<2xf32>) -> tensor<2xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %t into %o[%i] [2] [1] : tensor<2xf32> into tensor<8xf32>
    }
  }
  %e = tensor.empty() : tensor<8xf32>
  %s = linalg.negf ins(%r : tensor<8xf32>) outs(%e : tensor<8xf32>) -> tensor<8xf32>
  %u = linalg.square ins(%s : tensor<8xf32>) outs(%e : tensor<8xf32>) -> tensor<8xf32>
  return %u : tensor<8xf32>
}

// -----

// In a strided tile, linalg.index is scaled and shifted.
// CHECK-LABEL: func @index_in_strided_tile(
// CHECK: scf.forall (%[[I:.*]]) in (2)
// CHECK: %[[K:.*]] = linalg.index 0
// CHECK-NEXT: %[[SCALED:.*]] = arith.muli %[[K]], %c2
// CHECK-NEXT: %[[AT:.*]] = arith.addi %[[SCALED]], %[[I]]
// CHECK-NEXT: arith.index_cast %[[AT]]
func.func @index_in_strided_tile(%a: tensor<8xf32>, %e: tensor<8xf32>) -> tensor<8xf32> {
  %r = scf.forall (%i) in (2) shared_outs(%o = %e) -> (tensor<8xf32>) {
    %t = tensor.extract_slice %a[%i] [4] [2] : tensor<8xf32> to tensor<4xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %t into %o[%i] [4] [2] : tensor<4xf32> into tensor<8xf32>
    }
  }
  %s = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%r : tensor<8xf32>) {
  ^bb0(%x: f32):
    %k = linalg.index 0 : index
    %n = arith.index_cast %k : index to i32
    %f = arith.sitofp %n : i32 to f32
    %y = arith.addf %x, %f : f32
    linalg.yield %y : f32
  } -> tensor<8xf32>
  return %s : tensor<8xf32>
}

// -----

// A sequential loop carries a sum along the dimension that it tiles. It does so even if only the running values are
// read afterwards.
// CHECK-LABEL: func @running_sum(
// CHECK: %[[R:.*]]:2 = scf.for {{.*}} iter_args(%[[SUM:.*]] = %arg2,
// CHECK: linalg.generic {{.*}} outs(%[[SUM]], %{{.*}} : tensor<f32>, tensor<2xf32>)
// CHECK: return %[[R]]#1
#all = affine_map<(i) -> (i)>
func.func @running_sum(%a: tensor<8xf32>, %e: tensor<8xf32>, %start: tensor<f32>) -> tensor<8xf32> {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c8 = arith.constant 8 : index
  %r = scf.for %i = %c0 to %c8 step %c2 iter_args(%o = %e) -> (tensor<8xf32>) {
    %t = tensor.extract_slice %a[%i] [2] [1] : tensor<8xf32> to tensor<2xf32>
    %n = tensor.insert_slice %t into %o[%i] [2] [1] : tensor<2xf32> into tensor<8xf32>
    scf.yield %n : tensor<8xf32>
  }
  %total, %s = linalg.generic {indexing_maps = [#all, affine_map<(i) -> ()>, #all], iterator_types = ["reduction"]}
      ins(%r : tensor<8xf32>) outs(%start, %e : tensor<f32>, tensor<8xf32>) {
  ^bb0(%x: f32, %sum: f32, %unused: f32):
    %y = arith.addf %x, %sum : f32
    linalg.yield %y, %y : f32, f32
  } -> (tensor<f32>, tensor<8xf32>)
  return %s : tensor<8xf32>
}

// -----

// Windows that stay inside a tile.
// CHECK-LABEL: func @pool(
// CHECK: scf.forall
// CHECK: linalg.pooling_nwc_sum {{.*}} : tensor<1x4x1xf32>, tensor<2xf32>) {{.*}} -> tensor<1x2x1xf32>
func.func @pool(%a: tensor<1x8x1xf32>, %e: tensor<1x8x1xf32>, %window: tensor<2xf32>, %start: tensor<1x4x1xf32>) -> tensor<1x4x1xf32> {
  %r = scf.forall (%i) = (0) to (8) step (4) shared_outs(%o = %e) -> (tensor<1x8x1xf32>) {
    %t = tensor.extract_slice %a[0, %i, 0] [1, 4, 1] [1, 1, 1] : tensor<1x8x1xf32> to tensor<1x4x1xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %t into %o[0, %i, 0] [1, 4, 1] [1, 1, 1] : tensor<1x4x1xf32> into tensor<1x8x1xf32>
    }
  }
  %s = linalg.pooling_nwc_sum {strides = dense<2> : vector<1xi64>}
      ins(%r, %window : tensor<1x8x1xf32>, tensor<2xf32>) outs(%start : tensor<1x4x1xf32>) -> tensor<1x4x1xf32>
  return %s : tensor<1x4x1xf32>
}

// -----

// A convolution onto the loop's result reads its image with a halo.
// CHECK-LABEL: func @halo(
// CHECK: scf.forall (%[[I:.*]]) =
// CHECK: tensor.extract_slice %arg2[%[[I]]] [6]
// CHECK: linalg.conv_1d {{.*}} -> tensor<4xf32>
func.func @halo(%a: tensor<8xf32>, %e: tensor<8xf32>, %image: tensor<10xf32>, %filter: tensor<3xf32>) -> tensor<8xf32> {
  %r = scf.forall (%i) = (0) to (8) step (4) shared_outs(%o = %e) -> (tensor<8xf32>) {
    %t = tensor.extract_slice %a[%i] [4] [1] : tensor<8xf32> to tensor<4xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %t into %o[%i] [4] [1] : tensor<4xf32> into tensor<8xf32>
    }
  }
  %s = linalg.conv_1d ins(%image, %filter : tensor<10xf32>, tensor<3xf32>) outs(%r : tensor<8xf32>) -> tensor<8xf32>
  return %s : tensor<8xf32>
}

// -----

// Softmax, pack and unpack in a row. The last tile of the unpack is cut off with its result.
// CHECK-LABEL: func @softmax_pack_unpack(
// CHECK: scf.forall
// CHECK: linalg.softmax {{.*}} -> tensor<4x3xf32>
// CHECK: linalg.pack {{.*}} : tensor<4x3xf32> -> tensor<2x3x2xf32>
// CHECK: affine.min affine_map<(d0) -> (4, -d0 + 7)>
// CHECK: linalg.unpack {{.*}} : tensor<2x3x2xf32> -> tensor<?x3xf32>
// CHECK: scf.forall.in_parallel
func.func @softmax_pack_unpack(%a: tensor<8x3xf32>, %e: tensor<8x3xf32>, %blocks: tensor<4x3x2xf32>, %out: tensor<7x3xf32>) -> tensor<7x3xf32> {
  %r = scf.forall (%i) = (0) to (8) step (4) shared_outs(%o = %e) -> (tensor<8x3xf32>) {
    %t = tensor.extract_slice %a[%i, 0] [4, 3] [1, 1] : tensor<8x3xf32> to tensor<4x3xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %t into %o[%i, 0] [4, 3] [1, 1] : tensor<4x3xf32> into tensor<8x3xf32>
    }
  }
  %s = linalg.softmax dimension(1) ins(%r : tensor<8x3xf32>) outs(%e : tensor<8x3xf32>) -> tensor<8x3xf32>
  %p = linalg.pack %s inner_dims_pos = [0] inner_tiles = [2] into %blocks : tensor<8x3xf32> -> tensor<4x3x2xf32>
  %u = linalg.unpack %p inner_dims_pos = [0] inner_tiles = [2] into %out : tensor<4x3x2xf32> -> tensor<7x3xf32>
  return %u : tensor<7x3xf32>
}

// -----

// Tiles pass through reshapes, a cast and a slice of a whole dimension. Splitting rows and merging them again gives
// back the loop's own offset.
// CHECK-LABEL: func @reshapes(
// CHECK: scf.forall (%[[I:.*]]) =
// CHECK: tensor.expand_shape {{.*}} : tensor<2x6xf32> into tensor<1x2x6xf32>
// CHECK: tensor.collapse_shape {{.*}} : tensor<1x2x6xf32> into tensor<2x6xf32>
// CHECK: tensor.extract_slice %{{.*}}[0, 3] [2, 3]
// CHECK: %[[N:.*]] = linalg.negf
// CHECK: tensor.parallel_insert_slice %[[N]] into %{{.*}}[%[[I]], 0] [2, 3]
// CHECK-NOT: tensor.
// CHECK: return
func.func @reshapes(%a: tensor<8x6xf32>, %e: tensor<8x6xf32>, %out: tensor<8x3xf32>) -> tensor<8x3xf32> {
  %r = scf.forall (%i) = (0) to (8) step (2) shared_outs(%o = %e) -> (tensor<8x6xf32>) {
    %t = tensor.extract_slice %a[%i, 0] [2, 6] [1, 1] : tensor<8x6xf32> to tensor<2x6xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %t into %o[%i, 0] [2, 6] [1, 1] : tensor<2x6xf32> into tensor<8x6xf32>
    }
  }
  %split = tensor.expand_shape %r [[0, 1], [2]] output_shape [2, 4, 6] : tensor<8x6xf32> into tensor<2x4x6xf32>
  %merged = tensor.collapse_shape %split [[0, 1], [2]] : tensor<2x4x6xf32> into tensor<8x6xf32>
  %loose = tensor.cast %merged : tensor<8x6xf32> to tensor<?x6xf32>
  %right = tensor.extract_slice %loose[0, 3] [8, 3] [1, 1] : tensor<?x6xf32> to tensor<8x3xf32>
  %s = linalg.negf ins(%right : tensor<8x3xf32>) outs(%out : tensor<8x3xf32>) -> tensor<8x3xf32>
  return %s : tensor<8x3xf32>
}

// -----

// The loop's tile hides a size that is in fact constant. These ops need it static in all their operands or in none.
// CHECK-LABEL: func @equally_static(
// CHECK: scf.forall
// CHECK: linalg.softmax dimension(1) ins(%{{.*}} : tensor<2x3xf32>) outs(%{{.*}} : tensor<2x3xf32>)
// CHECK: linalg.transpose ins(%{{.*}} : tensor<2x3xf32>) outs(%{{.*}} : tensor<3x2xf32>)
func.func @equally_static(%a: tensor<4x3xf32>, %e: tensor<4x3xf32>, %out: tensor<3x4xf32>)
    -> (tensor<4x3xf32>, tensor<3x4xf32>) {
  %r = scf.forall (%i) = (0) to (4) step (2) shared_outs(%o = %e) -> (tensor<4x3xf32>) {
    %size = affine.min affine_map<(i) -> (2, 4 - i)>(%i)
    %t = tensor.extract_slice %a[%i, 0] [%size, 3] [1, 1] : tensor<4x3xf32> to tensor<?x3xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %t into %o[%i, 0] [%size, 3] [1, 1] : tensor<?x3xf32> into tensor<4x3xf32>
    }
  }
  %s = linalg.softmax dimension(1) ins(%r : tensor<4x3xf32>) outs(%e : tensor<4x3xf32>) -> tensor<4x3xf32>
  %u = linalg.transpose ins(%r : tensor<4x3xf32>) outs(%out : tensor<3x4xf32>) permutation = [1, 0]
  return %s, %u : tensor<4x3xf32>, tensor<3x4xf32>
}
