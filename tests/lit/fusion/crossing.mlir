// Consumers behind what exported models put between two ops: reshapes, pads, concats and lookups with a bounds check.
// RUN: pyopt %s --split-input-file --linalg-tile="ops=linalg.exp sizes=4 loop=forall" --fuse-consumer --check-results 2>&1 \
// RUN:   | FileCheck %s

// CHECK-NOT: warning
// CHECK-LABEL: @known_reshape(
// CHECK:       scf.forall {{.*}} -> (tensor<10x3x2xf32>) {
// CHECK:         %[[EXP:.*]] = linalg.exp
// CHECK:         %[[FLAT:.*]] = tensor.collapse_shape %[[EXP]] {{.*}} into tensor<?x6xf32>
// CHECK:         %[[SPLIT:.*]] = tensor.expand_shape %[[FLAT]] {{.*}} into tensor<?x3x2xf32>
// CHECK:         linalg.abs ins(%[[SPLIT]] :
// CHECK:         scf.forall.in_parallel
func.func @known_reshape(%x: tensor<10x2x3xf32>, %out: tensor<10x3x2xf32>) -> tensor<10x3x2xf32> {
  %shape = arith.constant dense<[10, 3, 2]> : tensor<3xindex>
  %a = linalg.exp ins(%x : tensor<10x2x3xf32>) outs(%x : tensor<10x2x3xf32>) -> tensor<10x2x3xf32>
  %r = tensor.reshape %a(%shape) : (tensor<10x2x3xf32>, tensor<3xindex>) -> tensor<10x3x2xf32>
  %b = linalg.abs ins(%r : tensor<10x3x2xf32>) outs(%out : tensor<10x3x2xf32>) -> tensor<10x3x2xf32>
  return %b : tensor<10x3x2xf32>
}

// -----

// The padding depends on the row, which is counted in the whole tensor and not in the tile.
// CHECK-LABEL: @pad_by_position(
// CHECK:       scf.forall (%[[ROW:.*]]) = {{.*}} -> (tensor<10x8xf32>) {
// CHECK:         %[[EXP:.*]] = linalg.exp
// CHECK:         tensor.pad %[[EXP]] low[0, 1] high[0, 1]
// CHECK:           arith.addi %{{.*}}, %[[ROW]] : index
// CHECK:         scf.forall.in_parallel
func.func @pad_by_position(%x: tensor<10x6xf32>) -> tensor<10x8xf32> {
  %a = linalg.exp ins(%x : tensor<10x6xf32>) outs(%x : tensor<10x6xf32>) -> tensor<10x6xf32>
  %framed = tensor.pad %a low[0, 1] high[0, 1] {
  ^bb0(%i: index, %j: index):
    %row = arith.index_cast %i : index to i32
    %number = arith.sitofp %row : i32 to f32
    tensor.yield %number : f32
  } : tensor<10x6xf32> to tensor<10x8xf32>
  return %framed : tensor<10x8xf32>
}

// -----

// CHECK-LABEL: @concat(
// CHECK:       scf.forall (%[[ROW:.*]]) = {{.*}} -> (tensor<10x8xf32>) {
// CHECK:         %[[EXP:.*]] = linalg.exp
// CHECK:         %[[MORE:.*]] = tensor.extract_slice %arg1[%[[ROW]], 0]
// CHECK:         tensor.concat dim(1) %[[MORE]], %[[EXP]]
// CHECK:         scf.forall.in_parallel
func.func @concat(%x: tensor<10x6xf32>, %more: tensor<10x2xf32>) -> tensor<10x8xf32> {
  %a = linalg.exp ins(%x : tensor<10x6xf32>) outs(%x : tensor<10x6xf32>) -> tensor<10x6xf32>
  %both = tensor.concat dim(1) %more, %a : (tensor<10x2xf32>, tensor<10x6xf32>) -> tensor<10x8xf32>
  return %both : tensor<10x8xf32>
}

// -----

// Every element is still checked, and no effect lies between the loop and the lookup.
// CHECK-LABEL: @checked_lookup(
// CHECK:       scf.forall
// CHECK:         linalg.exp
// CHECK:         cf.assert
// CHECK:         scf.forall.in_parallel
#same = affine_map<(i) -> (i)>
func.func @checked_lookup(%x: tensor<10xf32>, %ids: tensor<10xindex>, %table: tensor<6xf32>) -> tensor<10xf32> {
  %c6 = arith.constant 6 : index
  %a = linalg.exp ins(%x : tensor<10xf32>) outs(%x : tensor<10xf32>) -> tensor<10xf32>
  %b = linalg.generic {indexing_maps = [#same, #same, #same], iterator_types = ["parallel"]}
      ins(%a, %ids : tensor<10xf32>, tensor<10xindex>) outs(%x : tensor<10xf32>) {
  ^bb0(%value: f32, %id: index, %unread: f32):
    %fits = arith.cmpi ult, %id, %c6 : index
    cf.assert %fits, "no such row"
    %entry = tensor.extract %table[%id] : tensor<6xf32>
    %sum = arith.addf %value, %entry : f32
    linalg.yield %sum : f32
  } -> tensor<10xf32>
  return %b : tensor<10xf32>
}

// -----

// A masked write keeps the other lanes, so the consumer's tile has to come from the tensor and not from the vector.
// CHECK-LABEL: @masked_vector_rows(
// CHECK:       scf.for
// CHECK:         %[[START:.*]] = tensor.extract_slice
// CHECK:         %[[ROW:.*]] = vector.transfer_write %{{.*}}, %[[START]]
// CHECK:         linalg.abs ins(%[[ROW]] :
// CHECK:         scf.yield
func.func @masked_vector_rows(%x: tensor<7x4xf32>, %lanes: index) -> tensor<7x4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c7 = arith.constant 7 : index
  %twos = arith.constant dense<-2.0> : vector<4xf32>
  %mask = vector.create_mask %lanes : vector<4xi1>
  %a = scf.for %i = %c0 to %c7 step %c1 iter_args(%o = %x) -> tensor<7x4xf32> {
    %next = vector.transfer_write %twos, %o[%i, %c0], %mask {in_bounds = [true]} : vector<4xf32>, tensor<7x4xf32>
    scf.yield %next : tensor<7x4xf32>
  }
  %out = tensor.empty() : tensor<7x4xf32>
  %b = linalg.abs ins(%a : tensor<7x4xf32>) outs(%out : tensor<7x4xf32>) -> tensor<7x4xf32>
  return %b : tensor<7x4xf32>
}

// -----

// The last vector starts beyond the end, so its tile is empty and must not be sliced from there.
// CHECK-LABEL: @vector_past_the_end(
// CHECK:       scf.for
// CHECK:         vector.transfer_write
// CHECK:         linalg.abs {{.*}} -> tensor<?xf32>
// CHECK:         scf.yield
func.func @vector_past_the_end(%x: tensor<6xf32>) -> tensor<6xf32> {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c12 = arith.constant 12 : index
  %twos = arith.constant dense<-2.0> : vector<4xf32>
  %a = scf.for %i = %c0 to %c12 step %c4 iter_args(%o = %x) -> tensor<6xf32> {
    %next = vector.transfer_write %twos, %o[%i] : vector<4xf32>, tensor<6xf32>
    scf.yield %next : tensor<6xf32>
  }
  %b = linalg.abs ins(%a : tensor<6xf32>) outs(%x : tensor<6xf32>) -> tensor<6xf32>
  return %b : tensor<6xf32>
}
