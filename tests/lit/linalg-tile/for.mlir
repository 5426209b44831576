// A nest of scf.for carries the whole result, and the op computes one tile of it in the innermost loop.
// RUN: pyopt %s --split-input-file --linalg-tile=sizes=4,0,3 --check-results --mlir-print-local-scope 2>&1 | FileCheck %s

// An even dimension has static tiles, a ragged one a minimum, and one with size 0 no loop. Attributes stay.
// CHECK-NOT: warning
// CHECK-LABEL: @matmul(
// CHECK-SAME: %[[A:.*]]: tensor<8x7xi32>, %[[B:.*]]: tensor<7x5xi32>, %[[C:.*]]: tensor<8x5xi32>)
// CHECK: %[[R:.*]] = scf.for %[[I:.*]] = %c0 to %c8 step %c4 iter_args(%[[O:.*]] = %[[C]])
// CHECK-NEXT: %[[S:.*]] = scf.for %[[K:.*]] = %c0 to %c7 step %c3 iter_args(%[[P:.*]] = %[[O]])
// CHECK-NEXT: %[[N:.*]] = affine.min affine_map<(d0) -> (-d0 + 7, 3)>(%[[K]])
// CHECK-NEXT: tensor.extract_slice %[[A]][%[[I]], %[[K]]] [4, %[[N]]] [1, 1]
// CHECK-NEXT: tensor.extract_slice %[[B]][%[[K]], 0] [%[[N]], 5] [1, 1]
// CHECK-NEXT: tensor.extract_slice %[[P]][%[[I]], 0] [4, 5] [1, 1]
// CHECK-NEXT: %[[T:.*]] = linalg.matmul {cast = #linalg.type_fn<cast_unsigned>, layer = "first"}
// CHECK-NEXT: %[[U:.*]] = tensor.insert_slice %[[T]] into %[[P]][%[[I]], 0] [4, 5] [1, 1]
// CHECK-NEXT: scf.yield %[[U]]
// CHECK: scf.yield %[[S]]
// CHECK: return %[[R]]
func.func @matmul(%a: tensor<8x7xi32>, %b: tensor<7x5xi32>, %c: tensor<8x5xi32>) -> tensor<8x5xi32> {
  %r = linalg.matmul {cast = #linalg.type_fn<cast_unsigned>, layer = "first"}
      ins(%a, %b : tensor<8x7xi32>, tensor<7x5xi32>) outs(%c : tensor<8x5xi32>) -> tensor<8x5xi32>
  return %r : tensor<8x5xi32>
}

// -----

// The bound is the size of the init, so that the tiles are known to cover it. A dimension may be empty.
// ARGS: @dynamic(tensor<9x2xf32>, tensor<9x2xf32>)
// ARGS: @dynamic(tensor<0x2xf32>, tensor<0x2xf32>)
// CHECK-LABEL: @dynamic(
// CHECK: %[[N:.*]] = tensor.dim %arg1, %c0
// CHECK: tensor.dim %arg1, %c1
// CHECK: scf.for %[[I:.*]] = %c0 to %[[N]] step %c4
// CHECK-NEXT: affine.min affine_map<(d0, d1) -> (d0 - d1, 4)>(%[[N]], %[[I]])
// CHECK-NOT: tensor.dim
// CHECK: linalg.exp
func.func @dynamic(%a: tensor<?x?xf32>, %out: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %r = linalg.exp ins(%a : tensor<?x?xf32>) outs(%out : tensor<?x?xf32>) -> tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}

// -----

// linalg.index still gives the position in the whole op, and each result is carried.
// CHECK-LABEL: @position(
// CHECK: scf.for %[[I:.*]] = %c0 to %c6 step %c4 iter_args({{.*}} = %arg0, {{.*}} = %arg1)
// CHECK: %[[LOCAL:.*]] = linalg.index 0
// CHECK-NEXT: %[[AT:.*]] = arith.addi %[[LOCAL]], %[[I]]
// CHECK-NEXT: arith.index_cast %[[AT]]
// CHECK-COUNT-2: tensor.insert_slice
func.func @position(%rows: tensor<6x2xi32>, %columns: tensor<2x6xi32>) -> (tensor<6x2xi32>, tensor<2x6xi32>) {
  %r:2 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (j, i)>],
                         iterator_types = ["parallel", "parallel"]}
      outs(%rows, %columns : tensor<6x2xi32>, tensor<2x6xi32>) {
  ^bb0(%x: i32, %y: i32):
    %i = linalg.index 0 : index
    %n = arith.index_cast %i : index to i32
    linalg.yield %n, %x : i32, i32
  } -> (tensor<6x2xi32>, tensor<2x6xi32>)
  return %r#0, %r#1 : tensor<6x2xi32>, tensor<2x6xi32>
}

// -----

// A loop that only reduces carries the result as it is.
// CHECK-LABEL: @dot(
// CHECK: scf.for {{.*}} iter_args(%[[SUM:.*]] = %arg1)
// CHECK: %[[NEXT:.*]] = linalg.dot {{.*}} outs(%[[SUM]] : tensor<f32>)
// CHECK-NEXT: scf.yield %[[NEXT]]
func.func @dot(%a: tensor<10xf32>, %sum: tensor<f32>) -> tensor<f32> {
  %r = linalg.dot ins(%a, %a : tensor<10xf32>, tensor<10xf32>) outs(%sum : tensor<f32>) -> tensor<f32>
  return %r : tensor<f32>
}

// -----

// The loops of pack and unpack count blocks, and the last tile ends with the plain tensor.
// CHECK-LABEL: @blocks(
// CHECK: scf.for {{.*}} to %c7 step %c4
// CHECK: linalg.pack {{.*}} : tensor<?xf32> -> tensor<?x2xf32>
// CHECK: scf.for {{.*}} to %c7{{.*}} step %c4
// CHECK: linalg.unpack {{.*}} : tensor<?x2xf32> -> tensor<?xf32>
func.func @blocks(%a: tensor<13xf32>, %pad: f32, %out: tensor<13xf32>) -> (tensor<7x2xf32>, tensor<13xf32>) {
  %e = tensor.empty() : tensor<7x2xf32>
  %p = linalg.pack %a padding_value(%pad : f32) inner_dims_pos = [0] inner_tiles = [2] into %e
      : tensor<13xf32> -> tensor<7x2xf32>
  %u = linalg.unpack %p inner_dims_pos = [0] inner_tiles = [2] into %out : tensor<7x2xf32> -> tensor<13xf32>
  return %p, %u : tensor<7x2xf32>, tensor<13xf32>
}

// -----

// CHECK-LABEL: @softmax(
// CHECK: scf.for
// CHECK: linalg.softmax dimension(1) {{.*}} -> tensor<4x5xf32>
func.func @softmax(%a: tensor<8x5xf32>, %out: tensor<8x5xf32>) -> tensor<8x5xf32> {
  %r = linalg.softmax dimension(1) ins(%a : tensor<8x5xf32>) outs(%out : tensor<8x5xf32>) -> tensor<8x5xf32>
  return %r : tensor<8x5xf32>
}
