// Static sizes spread through linalg ops, and ops that only move elements merge or go.
// RUN: pyopt %s --canonicalize --check-results --mlir-print-local-scope | FileCheck %s

// One static operand makes all static.
// CHECK-LABEL: func.func @operand_casts(
// CHECK-NEXT: %cast = tensor.cast %arg1 : tensor<?xi32> to tensor<4xi32>
// CHECK-NEXT: %cast_0 = tensor.cast %arg1 : tensor<?xi32> to tensor<4xi32>
// CHECK-NEXT: %0 = linalg.add ins(%arg0, %cast : tensor<4xi32>, tensor<4xi32>) outs(%cast_0 : tensor<4xi32>) -> tensor<4xi32>
// CHECK-NEXT: %cast_1 = tensor.cast %0 : tensor<4xi32> to tensor<?xi32>
// CHECK-NEXT: return %cast_1 : tensor<?xi32>
func.func @operand_casts(%t: tensor<4xi32>, %u: tensor<?xi32>) -> tensor<?xi32> {
  %a = tensor.cast %t : tensor<4xi32> to tensor<?xi32>
  %r0 = linalg.add ins(%a, %u : tensor<?xi32>, tensor<?xi32>) outs(%u : tensor<?xi32>) -> tensor<?xi32>
  return %r0 : tensor<?xi32>
}

// The cast moves to the init.
// CHECK-LABEL: func.func @result_cast(
// CHECK-NEXT: %cast = tensor.cast %arg1 : tensor<?xi32> to tensor<4xi32>
// CHECK-NEXT: %0 = linalg.fill ins(%arg0 : i32) outs(%cast : tensor<4xi32>) -> tensor<4xi32>
// CHECK-NEXT: return %0 : tensor<4xi32>
func.func @result_cast(%x: i32, %u: tensor<?xi32>) -> tensor<4xi32> {
  %a = linalg.fill ins(%x : i32) outs(%u : tensor<?xi32>) -> tensor<?xi32>
  %r0 = tensor.cast %a : tensor<?xi32> to tensor<4xi32>
  return %r0 : tensor<4xi32>
}

// Softmax takes the static operand too.
// CHECK-LABEL: func.func @softmax_cast(
// CHECK-NEXT: %0 = linalg.softmax dimension(0) ins(%arg0 : tensor<4xf32>) outs(%arg0 : tensor<4xf32>) -> tensor<4xf32>
// CHECK-NEXT: %cast = tensor.cast %0 : tensor<4xf32> to tensor<?xf32>
// CHECK-NEXT: return %cast : tensor<?xf32>
func.func @softmax_cast(%t: tensor<4xf32>) -> tensor<?xf32> {
  %a = tensor.cast %t : tensor<4xf32> to tensor<?xf32>
  %r0 = linalg.softmax dimension(0) ins(%a : tensor<?xf32>) outs(%a : tensor<?xf32>) -> tensor<?xf32>
  return %r0 : tensor<?xf32>
}

// An op that yields its input, one without iterations, and a copy to itself.
// CHECK-LABEL: func.func @idle(
// CHECK-NEXT: return %arg1, %arg2 : tensor<4xi32>, tensor<4xi32>
func.func @idle(%x: i32, %t: tensor<4xi32>, %u: tensor<4xi32>, %m: memref<0xi32>) -> (tensor<4xi32>, tensor<4xi32>) {
  %r0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%t : tensor<4xi32>) outs(%u : tensor<4xi32>) {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %in : i32
  } -> tensor<4xi32>
  linalg.fill ins(%x : i32) outs(%m : memref<0xi32>)
  %r1 = linalg.copy ins(%u : tensor<4xi32>) outs(%u : tensor<4xi32>) -> tensor<4xi32>
  return %r0, %r1 : tensor<4xi32>, tensor<4xi32>
}

// A loop of one iteration is always at 0.
// CHECK-LABEL: func.func @unit_index(
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %0 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} outs(%arg0 : tensor<1xindex>) {
// CHECK-NEXT: ^bb0(%out: index):
// CHECK-NEXT:   linalg.yield %c0 : index
// CHECK-NEXT: } -> tensor<1xindex>
// CHECK-NEXT: return %0 : tensor<1xindex>
func.func @unit_index(%t: tensor<1xindex>) -> tensor<1xindex> {
  %r0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%t : tensor<1xindex>) {
  ^bb0(%out: index):
    %at = linalg.index 0 : index
    linalg.yield %at : index
  } -> tensor<1xindex>
  return %r0 : tensor<1xindex>
}

// What is made of a fill is a fill.
// CHECK-LABEL: func.func @fills(
// CHECK-NEXT{LITERAL}: %collapsed = tensor.collapse_shape %arg1 [[0, 1]] : tensor<2x2xi32> into tensor<4xi32>
// CHECK-NEXT: %0 = linalg.fill ins(%arg0 : i32) outs(%collapsed : tensor<4xi32>) -> tensor<4xi32>
// CHECK-NEXT: %1 = linalg.fill ins(%arg0 : i32) outs(%arg2 : tensor<2x2xi32>) -> tensor<2x2xi32>
// CHECK-NEXT: %2 = tensor.empty() : tensor<3x2xi32>
// CHECK-NEXT: %3 = linalg.fill ins(%arg0 : i32) outs(%2 : tensor<3x2xi32>) -> tensor<3x2xi32>
// CHECK-NEXT: %concat = tensor.concat dim(0) %arg1, %arg1 : (tensor<2x2xi32>, tensor<2x2xi32>) -> tensor<4x2xi32>
// CHECK-NEXT: %4 = linalg.fill ins(%arg0 : i32) outs(%concat : tensor<4x2xi32>) -> tensor<4x2xi32>
// CHECK-NEXT: return %arg0, %0, %1, %3, %4 : i32, tensor<4xi32>, tensor<2x2xi32>, tensor<3x2xi32>, tensor<4x2xi32>
func.func @fills(%x: i32, %t: tensor<2x2xi32>, %u: tensor<2x2xi32>) -> (i32, tensor<4xi32>, tensor<2x2xi32>, tensor<3x2xi32>, tensor<4x2xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = linalg.fill ins(%x : i32) outs(%t : tensor<2x2xi32>) -> tensor<2x2xi32>
  %r0 = tensor.extract %a[%c0, %c1] : tensor<2x2xi32>
  %r1 = tensor.collapse_shape %a [[0, 1]] : tensor<2x2xi32> into tensor<4xi32>
  %r2 = linalg.transpose ins(%a : tensor<2x2xi32>) outs(%u : tensor<2x2xi32>) permutation = [1, 0]
  %r3 = tensor.pad %a low[1, 0] high[0, 0] { ^bb0(%v: index, %w: index): tensor.yield %x : i32 } : tensor<2x2xi32> to tensor<3x2xi32>
  %r4 = tensor.concat dim(0) %a, %a : (tensor<2x2xi32>, tensor<2x2xi32>) -> tensor<4x2xi32>
  return %r0, %r1, %r2, %r3, %r4 : i32, tensor<4xi32>, tensor<2x2xi32>, tensor<3x2xi32>, tensor<4x2xi32>
}

// Two transposes cancel.
// CHECK-LABEL: func.func @transposes(
// CHECK-NEXT: return %arg0 : tensor<2x3xi32>
func.func @transposes(%t: tensor<2x3xi32>, %u: tensor<3x2xi32>) -> tensor<2x3xi32> {
  %a = linalg.transpose ins(%t : tensor<2x3xi32>) outs(%u : tensor<3x2xi32>) permutation = [1, 0]
  %r0 = linalg.transpose ins(%a : tensor<3x2xi32>) outs(%t : tensor<2x3xi32>) permutation = [1, 0]
  return %r0 : tensor<2x3xi32>
}

// Two broadcasts merge, and a transpose goes before a broadcast.
// CHECK-LABEL: func.func @broadcasts(
// CHECK-NEXT: %broadcasted = linalg.broadcast ins(%arg0 : tensor<2xi32>) outs(%arg2 : tensor<4x2x3xi32>) dimensions = [0, 2] 
// CHECK-NEXT: %0 = tensor.empty() : tensor<3x2xi32>
// CHECK-NEXT: %transposed = linalg.transpose ins(%arg1 : tensor<2x3xi32>) outs(%0 : tensor<3x2xi32>) permutation = [1, 0] 
// CHECK-NEXT: %broadcasted_0 = linalg.broadcast ins(%transposed : tensor<3x2xi32>) outs(%arg3 : tensor<3x4x2xi32>) dimensions = [1] 
// CHECK-NEXT: return %broadcasted, %broadcasted_0 : tensor<4x2x3xi32>, tensor<3x4x2xi32>
func.func @broadcasts(%s: tensor<2xi32>, %t: tensor<2x3xi32>, %u: tensor<4x2x3xi32>, %v: tensor<3x4x2xi32>) -> (tensor<4x2x3xi32>, tensor<3x4x2xi32>) {
  %a = linalg.broadcast ins(%s : tensor<2xi32>) outs(%t : tensor<2x3xi32>) dimensions = [1]
  %r0 = linalg.broadcast ins(%a : tensor<2x3xi32>) outs(%u : tensor<4x2x3xi32>) dimensions = [0]
  %b = linalg.broadcast ins(%t : tensor<2x3xi32>) outs(%u : tensor<4x2x3xi32>) dimensions = [0]
  %r1 = linalg.transpose ins(%b : tensor<4x2x3xi32>) outs(%v : tensor<3x4x2xi32>) permutation = [2, 0, 1]
  return %r0, %r1 : tensor<4x2x3xi32>, tensor<3x4x2xi32>
}

// Whole tiles need no padding, and are then unpacked to what they were.
// CHECK-LABEL: func.func @packing(
// CHECK-NEXT: %0 = linalg.fill ins(%arg0 : i32) outs(%arg3 : tensor<2x4xi32>) -> tensor<2x4xi32>
// CHECK-NEXT: return %arg1, %0 : tensor<8xi32>, tensor<2x4xi32>
func.func @packing(%x: i32, %t: tensor<8xi32>, %u: tensor<2x4xi32>, %v: tensor<2x4xi32>) -> (tensor<8xi32>, tensor<2x4xi32>) {
  %a = linalg.pack %t padding_value(%x : i32) inner_dims_pos = [0] inner_tiles = [4] into %u : tensor<8xi32> -> tensor<2x4xi32>
  %r0 = linalg.unpack %a inner_dims_pos = [0] inner_tiles = [4] into %t : tensor<2x4xi32> -> tensor<8xi32>
  %b = linalg.fill ins(%x : i32) outs(%t : tensor<8xi32>) -> tensor<8xi32>
  %r1 = linalg.pack %b inner_dims_pos = [0] inner_tiles = [4] into %v : tensor<8xi32> -> tensor<2x4xi32>
  return %r0, %r1 : tensor<8xi32>, tensor<2x4xi32>
}

// The destination's elements do not matter, and a leading slice is unpacked directly.
// CHECK-LABEL: func.func @unpacking(
// CHECK-NEXT: %extracted_slice = tensor.extract_slice %arg1[0] [7] [1] : tensor<8xi32> to tensor<7xi32>
// CHECK-NEXT: %unpack = linalg.unpack %arg2 inner_dims_pos = [0] inner_tiles = [4] into %extracted_slice : tensor<2x4xi32> -> tensor<7xi32>
// CHECK-NEXT: return %unpack : tensor<7xi32>
func.func @unpacking(%x: i32, %t: tensor<8xi32>, %u: tensor<2x4xi32>) -> tensor<7xi32> {
  %a = linalg.fill ins(%x : i32) outs(%t : tensor<8xi32>) -> tensor<8xi32>
  %b = linalg.unpack %u inner_dims_pos = [0] inner_tiles = [4] into %a : tensor<2x4xi32> -> tensor<8xi32>
  %r0 = tensor.extract_slice %b[0] [7] [1] : tensor<8xi32> to tensor<7xi32>
  return %r0 : tensor<7xi32>
}

// Sizes pass from a cast, and across a dimension that is not tiled.
// CHECK-LABEL: func.func @packed_sizes(
// CHECK-NEXT: %cast = tensor.cast %arg1 : tensor<?x2x4xi32> to tensor<3x2x4xi32>
// CHECK-NEXT: %pack = linalg.pack %arg0 inner_dims_pos = [1] inner_tiles = [4] into %cast : tensor<3x8xi32> -> tensor<3x2x4xi32>
// CHECK-NEXT: %cast_0 = tensor.cast %pack : tensor<3x2x4xi32> to tensor<?x2x4xi32>
// CHECK-NEXT: return %cast_0 : tensor<?x2x4xi32>
func.func @packed_sizes(%t: tensor<3x8xi32>, %u: tensor<?x2x4xi32>) -> tensor<?x2x4xi32> {
  %a = tensor.cast %t : tensor<3x8xi32> to tensor<?x8xi32>
  %r0 = linalg.pack %a inner_dims_pos = [1] inner_tiles = [4] into %u : tensor<?x8xi32> -> tensor<?x2x4xi32>
  return %r0 : tensor<?x2x4xi32>
}
