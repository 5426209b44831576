// Producers behind reshapes, pads and concats, with other users, or with a bounds check in their body.
// RUN: pyopt %s --split-input-file --linalg-tile="ops=linalg.abs sizes=4 loop=forall" --fuse-producer --check-results 2>&1 \
// RUN:   | FileCheck %s

// CHECK-NOT: warning
// CHECK-LABEL: @behind_reshapes(
// CHECK-NOT:   linalg.
// CHECK:       scf.forall
// CHECK:         %[[EXP:.*]] = linalg.exp {{.*}} -> tensor<1x?x6xf32>
// CHECK:         %[[ROWS:.*]] = tensor.collapse_shape %[[EXP]]
// CHECK:         %[[SPLIT:.*]] = tensor.expand_shape %[[ROWS]]
// CHECK:         linalg.abs ins(%[[SPLIT]] :
func.func @behind_reshapes(%x: tensor<1x10x6xf32>, %out: tensor<10x2x3xf32>) -> tensor<10x2x3xf32> {
  %a = linalg.exp ins(%x : tensor<1x10x6xf32>) outs(%x : tensor<1x10x6xf32>) -> tensor<1x10x6xf32>
  %rows = tensor.collapse_shape %a [[0, 1], [2]] : tensor<1x10x6xf32> into tensor<10x6xf32>
  %split = tensor.expand_shape %rows [[0], [1, 2]] output_shape [10, 2, 3] : tensor<10x6xf32> into tensor<10x2x3xf32>
  %b = linalg.abs ins(%split : tensor<10x2x3xf32>) outs(%out : tensor<10x2x3xf32>) -> tensor<10x2x3xf32>
  return %b : tensor<10x2x3xf32>
}

// -----

// The first tile is all padding, and the others take a varying part of each input of the concat.
// CHECK-LABEL: @joined_along_the_tiled_dimension(
// CHECK-NOT:   tensor.{{pad|concat}}
// CHECK:       scf.forall
// CHECK:         %[[BOTH:.*]] = tensor.concat dim(0) {{.*}} : (tensor<?xf32>, tensor<?xf32>)
// CHECK:         tensor.pad %[[BOTH]] low[%{{.*}}] high[%{{.*}}]
// CHECK:         linalg.abs
func.func @joined_along_the_tiled_dimension(%x: tensor<5xf32>, %y: tensor<3xf32>, %zero: f32) -> tensor<14xf32> {
  %both = tensor.concat dim(0) %x, %y : (tensor<5xf32>, tensor<3xf32>) -> tensor<8xf32>
  %framed = tensor.pad %both low[5] high[1] {
  ^bb0(%i: index):
    tensor.yield %zero : f32
  } : tensor<8xf32> to tensor<14xf32>
  %out = tensor.empty() : tensor<14xf32>
  %b = linalg.abs ins(%framed : tensor<14xf32>) outs(%out : tensor<14xf32>) -> tensor<14xf32>
  return %b : tensor<14xf32>
}

// -----

// The sum is computed once, and the loop yields it. Its earlier user moves below the loop. Both ops start from %start,
// which two shared outputs must not do.
// CHECK-LABEL: @yielded_for_other_users(
// CHECK-NOT:   linalg.
// CHECK:       %[[FRESH:.*]] = tensor.empty
// CHECK:       %[[R:.*]]:2 = scf.forall {{.*}} shared_outs(%{{.*}} = %arg1, %{{.*}} = %[[FRESH]])
// CHECK:         linalg.reduce
// CHECK:         linalg.abs
// CHECK-NOT:   linalg.reduce
// CHECK:       linalg.negf ins(%[[R]]#1 :
func.func @yielded_for_other_users(%x: tensor<10x5xf32>, %start: tensor<10xf32>) -> (tensor<10xf32>, tensor<10xf32>) {
  %sum = linalg.reduce { arith.addf } ins(%x : tensor<10x5xf32>) outs(%start : tensor<10xf32>) dimensions = [1]
  %early = linalg.negf ins(%sum : tensor<10xf32>) outs(%start : tensor<10xf32>) -> tensor<10xf32>
  %b = linalg.abs ins(%sum : tensor<10xf32>) outs(%start : tensor<10xf32>) -> tensor<10xf32>
  return %early, %b : tensor<10xf32>, tensor<10xf32>
}

// -----

// The tiles cover the lookup, so each of its checks still runs.
// CHECK-LABEL: @checked_lookup(
// CHECK-NOT:   linalg.
// CHECK:       scf.forall
// CHECK:         cf.assert
// CHECK:         linalg.abs
#same = affine_map<(i) -> (i)>
func.func @checked_lookup(%ids: tensor<12xindex>, %table: tensor<6xf32>, %out: tensor<12xf32>) -> tensor<12xf32> {
  %c6 = arith.constant 6 : index
  %a = linalg.generic {indexing_maps = [#same, #same], iterator_types = ["parallel"]}
      ins(%ids : tensor<12xindex>) outs(%out : tensor<12xf32>) {
  ^bb0(%id: index, %unread: f32):
    %fits = arith.cmpi ult, %id, %c6 : index
    cf.assert %fits, "no such row"
    %entry = tensor.extract %table[%id] : tensor<6xf32>
    linalg.yield %entry : f32
  } -> tensor<12xf32>
  %b = linalg.abs ins(%a : tensor<12xf32>) outs(%out : tensor<12xf32>) -> tensor<12xf32>
  return %b : tensor<12xf32>
}
