// Every op of the dialect is read, and printed as mlir-opt prints it, also after a trip through generic form.
// RUN: pyopt %s --mlir-print-local-scope | FileCheck %s
// RUN: pyopt %s --mlir-print-op-generic | pyopt --mlir-print-local-scope | FileCheck %s

#same = affine_map<(i, j) -> (i, j)>
#swapped = affine_map<(i, j) -> (j, i)>
#rows = affine_map<(i, j) -> (i)>
#row_sums = {indexing_maps = [#same, #rows], iterator_types = ["parallel", "reduction"], doc = "sums", owner = "me"}

// CHECK-LABEL: @generic
func.func @generic(%a: tensor<4x8xf32>, %sums: tensor<4xf32>, %buffer: memref<?x?xindex>) {
  // An attribute that is not one of the op's own moves from the first dictionary to `attrs`.
  // CHECK-NEXT: %0 = linalg.generic {doc = "sums", indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0)>], iterator_types = ["parallel", "reduction"]} ins(%arg0 : tensor<4x8xf32>) outs(%arg1 : tensor<4xf32>) attrs = {owner = "me", seen} {
  // CHECK-NEXT: ^bb0(%in: f32, %out: f32):
  // CHECK: } -> tensor<4xf32>
  %0 = linalg.generic #row_sums ins(%a : tensor<4x8xf32>) outs(%sums : tensor<4xf32>) attrs = {seen} {
  ^bb0(%x: f32, %sum: f32):
    %next = arith.addf %x, %sum : f32
    linalg.yield %next : f32
  } -> tensor<4xf32>
  // CHECK-NEXT: library_call = "iota"} outs(%arg2 : memref<?x?xindex>) {
  // CHECK-NEXT: ^bb0(%out: index):
  // CHECK-NEXT: %[[COLUMN:.*]] = linalg.index 1 : index
  // CHECK-NEXT: linalg.yield %[[COLUMN]] : index
  linalg.generic {indexing_maps = [#same], iterator_types = ["parallel", "parallel"], library_call = "iota"}
      outs(%buffer : memref<?x?xindex>) {
  ^bb0(%old: index):
    %column = linalg.index 1 : index
    linalg.yield %column : index
  }
  // CHECK: ^bb0(%out: f32, %out_0: f32):
  // CHECK: } -> (tensor<4x8xf32>, tensor<4x8xf32>)
  %1:2 = linalg.generic {indexing_maps = [#same, #same], iterator_types = ["parallel", "parallel"]}
      outs(%a, %a : tensor<4x8xf32>, tensor<4x8xf32>) {
  ^bb0(%first: f32, %second: f32):
    linalg.yield %second, %first : f32, f32
  } -> (tensor<4x8xf32>, tensor<4x8xf32>)
  return
}

// A body of one op is printed in the short form if its operands stand in the implied order.
// CHECK-LABEL: @map_and_reduce
func.func @map_and_reduce(%a: tensor<4x8xf32>, %sums: tensor<4xf32>) {
  // CHECK-NEXT: %mapped = linalg.map { arith.mulf {fastmath = #arith.fastmath<fast>} } ins(%arg0, %arg0 : tensor<4x8xf32>, tensor<4x8xf32>) outs(%arg0 : tensor<4x8xf32>) {seen}
  %0 = linalg.map { arith.mulf {fastmath = #arith.fastmath<fast>} }
    ins(%a, %a : tensor<4x8xf32>, tensor<4x8xf32>) outs(%a : tensor<4x8xf32>) {seen}
  // CHECK-NEXT: %mapped_0 = linalg.map { math.exp } ins(
  %1 = linalg.map ins(%a : tensor<4x8xf32>) outs(%a : tensor<4x8xf32>) (%x: f32, %old: f32) {
    %y = math.exp %x : f32
    linalg.yield %y : f32
  }
  // CHECK-NEXT: %mapped_1 = linalg.map ins(%arg0, %arg0 : tensor<4x8xf32>, tensor<4x8xf32>) outs(%arg0 : tensor<4x8xf32>)
  // CHECK-NEXT: (%in: f32, %in_3: f32, %init: f32) {
  // CHECK-NEXT: arith.subf %in_3, %in
  %2 = linalg.map ins(%a, %a : tensor<4x8xf32>, tensor<4x8xf32>) outs(%a : tensor<4x8xf32>)
    (%x: f32, %y: f32, %old: f32) {
      %z = arith.subf %y, %x : f32
      linalg.yield %z : f32
    }
  // CHECK: %reduced = linalg.reduce { arith.addf } ins(%arg0 : tensor<4x8xf32>) outs(%arg1 : tensor<4xf32>) dimensions = [1]
  %3 = linalg.reduce { arith.addf } ins(%a : tensor<4x8xf32>) outs(%sums : tensor<4xf32>) dimensions = [1]
  // CHECK-NEXT: %reduced_2 = linalg.reduce ins(%arg0 : tensor<4x8xf32>) outs(%arg1 : tensor<4xf32>) dimensions = [1] {seen}
  // CHECK-NEXT: (%in: f32, %init: f32) {
  // CHECK-NEXT: arith.subf %in, %init
  %4 = linalg.reduce ins(%a : tensor<4x8xf32>) outs(%sums : tensor<4xf32>) dimensions = [1] {seen}
    (%x: f32, %sum: f32) {
      %next = arith.subf %x, %sum : f32
      linalg.yield %next : f32
    }
  return
}

// CHECK-LABEL: @moves
func.func @moves(%a: tensor<4x8xf32>, %b: tensor<8x4xf32>, %row: tensor<8xf32>, %x: f32,
                 %bytes: memref<4x?xi8>, %floats: memref<4x?xf32>, %bound: f64, %seed: i32) {
  // CHECK-NEXT: %transposed = linalg.transpose ins(%arg0 : tensor<4x8xf32>) outs(%arg1 : tensor<8x4xf32>) permutation = [1, 0]
  %0 = linalg.transpose ins(%a : tensor<4x8xf32>) outs(%b : tensor<8x4xf32>) permutation = [1, 0]
  // CHECK-NEXT: %broadcasted = linalg.broadcast ins(%arg2 : tensor<8xf32>) outs(%arg0 : tensor<4x8xf32>) dimensions = [0] {seen}
  %1 = linalg.broadcast {seen} ins(%row : tensor<8xf32>) outs(%a : tensor<4x8xf32>) dimensions = [0]
  // CHECK-NEXT: %0 = linalg.fill {seen} ins(%arg3 : f32) outs(%arg0 : tensor<4x8xf32>) -> tensor<4x8xf32>
  %2 = linalg.fill ins(%x : f32) outs(%a : tensor<4x8xf32>) {seen} -> tensor<4x8xf32>
  // CHECK-NEXT: linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins(%arg4 : memref<4x?xi8>) outs(%arg5 : memref<4x?xf32>)
  linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins(%bytes : memref<4x?xi8>) outs(%floats : memref<4x?xf32>)
  // CHECK-NEXT: linalg.fill_rng_2d ins(%arg6, %arg6, %arg7 : f64, f64, i32) outs(%arg5 : memref<4x?xf32>)
  linalg.fill_rng_2d ins(%bound, %bound, %seed : f64, f64, i32) outs(%floats : memref<4x?xf32>)
  return
}

#mk = affine_map<(m, n, k) -> (m, k)>
#km = affine_map<(m, n, k) -> (k, m)>
#kn = affine_map<(m, n, k) -> (k, n)>
#mn = affine_map<(m, n, k) -> (m, n)>

// Maps are printed unless they are the op's default.
// CHECK-LABEL: @own_maps
func.func @own_maps(%a: memref<4x8xf32>, %b: memref<8x4xf32>, %c: memref<4x4xf32>) {
  // CHECK-NEXT: linalg.matmul ins(
  linalg.matmul indexing_maps = [#mk, #kn, #mn] ins(%a, %b : memref<4x8xf32>, memref<8x4xf32>) outs(%c : memref<4x4xf32>)
  // CHECK-NEXT: linalg.matmul indexing_maps = [affine_map<(d0, d1, d2) -> (d2, d0)>, {{.*}}] ins(
  linalg.matmul indexing_maps = [#km, #kn, #mn] ins(%b, %b : memref<8x4xf32>, memref<8x4xf32>) outs(%c : memref<4x4xf32>)
  // CHECK-NEXT: linalg.contract indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d2)>, {{.*}}] ins(
  linalg.contract indexing_maps = [#mk, #kn, #mn]
    ins(%a, %b : memref<4x8xf32>, memref<8x4xf32>) outs(%c : memref<4x4xf32>)
  // CHECK-NEXT: linalg.elementwise kind=#linalg.elementwise_kind<max_signed> ins(
  linalg.elementwise kind=#linalg.elementwise_kind<max_signed>
    ins(%a, %a : memref<4x8xf32>, memref<4x8xf32>) outs(%a : memref<4x8xf32>)
  // CHECK-NEXT: linalg.elementwise kind=#linalg.elementwise_kind<tanh> indexing_maps = [affine_map<(d0, d1) -> (d1, d0)>, {{.*}}] ins(
  linalg.elementwise kind=#linalg.elementwise_kind<tanh> indexing_maps = [#swapped, #same]
    ins(%b : memref<8x4xf32>) outs(%a : memref<4x8xf32>)
  return
}

// CHECK-LABEL: @transforms
func.func @transforms(%a: tensor<7x8xf32>, %packed: tensor<2x4x2x4xf32>, %loose: tensor<7x?x?xf32>, %pad: f32,
                      %tile: index, %buffer: memref<4x?xf32>) {
  // CHECK-NEXT: %0 = linalg.softmax dimension(1) ins(%arg0 : tensor<7x8xf32>) outs(%arg0 : tensor<7x8xf32>) -> tensor<7x8xf32>
  %0 = linalg.softmax dimension(1) ins(%a : tensor<7x8xf32>) outs(%a : tensor<7x8xf32>) -> tensor<7x8xf32>
  // CHECK-NEXT: linalg.softmax {seen} dimension(0) ins(%arg5 : memref<4x?xf32>) outs(%arg5 : memref<4x?xf32>)
  linalg.softmax {seen} dimension(0) ins(%buffer : memref<4x?xf32>) outs(%buffer : memref<4x?xf32>)
  // CHECK-NEXT: %pack = linalg.pack %arg0 padding_value(%arg3 : f32) outer_dims_perm = [1, 0] inner_dims_pos = [0, 1] inner_tiles = [2, 4] into %arg1 : tensor<7x8xf32> -> tensor<2x4x2x4xf32>
  %1 = linalg.pack %a padding_value(%pad : f32) outer_dims_perm = [1, 0] inner_dims_pos = [0, 1] inner_tiles = [2, 4]
    into %packed : tensor<7x8xf32> -> tensor<2x4x2x4xf32>
  // CHECK-NEXT: %unpack = linalg.unpack %arg2 inner_dims_pos = [1] inner_tiles = [%arg4] into %arg0 : tensor<7x?x?xf32> -> tensor<7x8xf32>
  %2 = linalg.unpack %loose outer_dims_perm = [] inner_dims_pos = [1] inner_tiles = [%tile]
    into %a : tensor<7x?x?xf32> -> tensor<7x8xf32>
  return
}

// CHECK-LABEL: @winograd
func.func @winograd(%filter: tensor<7x3x3x5xf32>, %new_filter: tensor<4x4x5x7xf32>, %image: tensor<1x8x6x5xf32>,
                    %tiles: tensor<4x4x3x2x1x5xf32>, %output: tensor<1x6x4x5xf32>) {
  // CHECK-NEXT: linalg.winograd_filter_transform fmr(F_2_3) ins(%arg0 : tensor<7x3x3x5xf32>) outs(%arg1 : tensor<4x4x5x7xf32>) -> tensor<4x4x5x7xf32>
  %0 = linalg.winograd_filter_transform fmr(F_2_3)
    ins(%filter : tensor<7x3x3x5xf32>) outs(%new_filter : tensor<4x4x5x7xf32>) -> tensor<4x4x5x7xf32>
  // CHECK-NEXT: linalg.winograd_input_transform fmr(F_2_3) ins(%arg2 :
  %1 = linalg.winograd_input_transform fmr(F_2_3)
    ins(%image : tensor<1x8x6x5xf32>) outs(%tiles : tensor<4x4x3x2x1x5xf32>) -> tensor<4x4x3x2x1x5xf32>
  // CHECK-NEXT: linalg.winograd_output_transform fmr(F_2_3) ins(%arg3 :
  %2 = linalg.winograd_output_transform fmr(F_2_3)
    ins(%tiles : tensor<4x4x3x2x1x5xf32>) outs(%output : tensor<1x6x4x5xf32>) -> tensor<1x6x4x5xf32>
  return
}

// The ops that apply one scalar function.
// CHECK-LABEL: @pointwise
func.func @pointwise(
    %t4xf32: tensor<4xf32>, %t4xi32: tensor<4xi32>, %t4xi1: tensor<4xi1>) {
  // CHECK: linalg.exp ins(
  %0 = linalg.exp
    ins(%t4xf32 : tensor<4xf32>)
    outs(%t4xf32 : tensor<4xf32>) -> tensor<4xf32>
  // CHECK: linalg.log ins(
  %1 = linalg.log
    ins(%t4xf32 : tensor<4xf32>)
    outs(%t4xf32 : tensor<4xf32>) -> tensor<4xf32>
  // CHECK: linalg.abs ins(
  %2 = linalg.abs
    ins(%t4xf32 : tensor<4xf32>)
    outs(%t4xf32 : tensor<4xf32>) -> tensor<4xf32>
  // CHECK: linalg.ceil ins(
  %3 = linalg.ceil
    ins(%t4xf32 : tensor<4xf32>)
    outs(%t4xf32 : tensor<4xf32>) -> tensor<4xf32>
  // CHECK: linalg.floor ins(
  %4 = linalg.floor
    ins(%t4xf32 : tensor<4xf32>)
    outs(%t4xf32 : tensor<4xf32>) -> tensor<4xf32>
  // CHECK: linalg.negf ins(
  %5 = linalg.negf
    ins(%t4xf32 : tensor<4xf32>)
    outs(%t4xf32 : tensor<4xf32>) -> tensor<4xf32>
  // CHECK: linalg.reciprocal ins(
  %6 = linalg.reciprocal
    ins(%t4xf32 : tensor<4xf32>)
    outs(%t4xf32 : tensor<4xf32>) -> tensor<4xf32>
  // CHECK: linalg.round ins(
  %7 = linalg.round
    ins(%t4xf32 : tensor<4xf32>)
    outs(%t4xf32 : tensor<4xf32>) -> tensor<4xf32>
  // CHECK: linalg.sqrt ins(
  %8 = linalg.sqrt
    ins(%t4xf32 : tensor<4xf32>)
    outs(%t4xf32 : tensor<4xf32>) -> tensor<4xf32>
  // CHECK: linalg.rsqrt ins(
  %9 = linalg.rsqrt
    ins(%t4xf32 : tensor<4xf32>)
    outs(%t4xf32 : tensor<4xf32>) -> tensor<4xf32>
  // CHECK: linalg.square ins(
  %10 = linalg.square
    ins(%t4xf32 : tensor<4xf32>)
    outs(%t4xf32 : tensor<4xf32>) -> tensor<4xf32>
  // CHECK: linalg.tanh ins(
  %11 = linalg.tanh
    ins(%t4xf32 : tensor<4xf32>)
    outs(%t4xf32 : tensor<4xf32>) -> tensor<4xf32>
  // CHECK: linalg.erf ins(
  %12 = linalg.erf
    ins(%t4xf32 : tensor<4xf32>)
    outs(%t4xf32 : tensor<4xf32>) -> tensor<4xf32>
  // CHECK: linalg.add ins(
  %13 = linalg.add
    ins(%t4xf32, %t4xf32 : tensor<4xf32>, tensor<4xf32>)
    outs(%t4xf32 : tensor<4xf32>) -> tensor<4xf32>
  // CHECK: linalg.sub ins(
  %14 = linalg.sub
    ins(%t4xf32, %t4xf32 : tensor<4xf32>, tensor<4xf32>)
    outs(%t4xf32 : tensor<4xf32>) -> tensor<4xf32>
  // CHECK: linalg.mul ins(
  %15 = linalg.mul
    ins(%t4xf32, %t4xf32 : tensor<4xf32>, tensor<4xf32>)
    outs(%t4xf32 : tensor<4xf32>) -> tensor<4xf32>
  // CHECK: linalg.div ins(
  %16 = linalg.div
    ins(%t4xf32, %t4xf32 : tensor<4xf32>, tensor<4xf32>)
    outs(%t4xf32 : tensor<4xf32>) -> tensor<4xf32>
  // CHECK: linalg.max ins(
  %17 = linalg.max
    ins(%t4xf32, %t4xf32 : tensor<4xf32>, tensor<4xf32>)
    outs(%t4xf32 : tensor<4xf32>) -> tensor<4xf32>
  // CHECK: linalg.min ins(
  %18 = linalg.min
    ins(%t4xf32, %t4xf32 : tensor<4xf32>, tensor<4xf32>)
    outs(%t4xf32 : tensor<4xf32>) -> tensor<4xf32>
  // CHECK: linalg.powf ins(
  %19 = linalg.powf
    ins(%t4xf32, %t4xf32 : tensor<4xf32>, tensor<4xf32>)
    outs(%t4xf32 : tensor<4xf32>) -> tensor<4xf32>
  // CHECK: linalg.div_unsigned ins(
  %20 = linalg.div_unsigned
    ins(%t4xi32, %t4xi32 : tensor<4xi32>, tensor<4xi32>)
    outs(%t4xi32 : tensor<4xi32>) -> tensor<4xi32>
  // CHECK: linalg.select ins(
  %21 = linalg.select
    ins(%t4xi1, %t4xf32, %t4xf32 : tensor<4xi1>, tensor<4xf32>, tensor<4xf32>)
    outs(%t4xf32 : tensor<4xf32>) -> tensor<4xf32>
  return
}

// From here on the loops of an op differ in size, so that it verifies only with the right maps.
// CHECK-LABEL: @products
func.func @products(
    %t9x3xf32: tensor<9x3xf32>, %t3x2xf32: tensor<3x2xf32>, %t9x2xf32: tensor<9x2xf32>,
    %t9x7x3xf32: tensor<9x7x3xf32>, %t9x3x2xf32: tensor<9x3x2xf32>, %t9x7x2xf32: tensor<9x7x2xf32>,
    %t7x2xf32: tensor<7x2xf32>, %t3xf32: tensor<3xf32>, %tf32: tensor<f32>, %t9xf32: tensor<9xf32>,
    %t2xf32: tensor<2xf32>, %t9x7xf32: tensor<9x7xf32>, %t9x3x4x6xf32: tensor<9x3x4x6xf32>,
    %t2x3x5x6xf32: tensor<2x3x5x6xf32>, %t9x2x4x5xf32: tensor<9x2x4x5xf32>,
    %t9x7x3x4x6xf32: tensor<9x7x3x4x6xf32>, %t9x2x3x5x6xf32: tensor<9x2x3x5x6xf32>,
    %t9x7x2x4x5xf32: tensor<9x7x2x4x5xf32>, %t9x3xi8: tensor<9x3xi8>, %t3x2xi8: tensor<3x2xi8>, %i32: i32,
    %t9x2xi32: tensor<9x2xi32>, %t9x7x3xi8: tensor<9x7x3xi8>, %t9x3x2xi8: tensor<9x3x2xi8>,
    %t9x7x2xi32: tensor<9x7x2xi32>) {
  // CHECK: linalg.matmul ins(
  %0 = linalg.matmul
    ins(%t9x3xf32, %t3x2xf32 : tensor<9x3xf32>, tensor<3x2xf32>)
    outs(%t9x2xf32 : tensor<9x2xf32>) -> tensor<9x2xf32>
  // CHECK: linalg.batch_matmul ins(
  %1 = linalg.batch_matmul
    ins(%t9x7x3xf32, %t9x3x2xf32 : tensor<9x7x3xf32>, tensor<9x3x2xf32>)
    outs(%t9x7x2xf32 : tensor<9x7x2xf32>) -> tensor<9x7x2xf32>
  // CHECK: linalg.batch_reduce_matmul ins(
  %2 = linalg.batch_reduce_matmul
    ins(%t9x7x3xf32, %t9x3x2xf32 : tensor<9x7x3xf32>, tensor<9x3x2xf32>)
    outs(%t7x2xf32 : tensor<7x2xf32>) -> tensor<7x2xf32>
  // CHECK: linalg.dot ins(
  %3 = linalg.dot
    ins(%t3xf32, %t3xf32 : tensor<3xf32>, tensor<3xf32>)
    outs(%tf32 : tensor<f32>) -> tensor<f32>
  // CHECK: linalg.matvec ins(
  %4 = linalg.matvec
    ins(%t9x3xf32, %t3xf32 : tensor<9x3xf32>, tensor<3xf32>)
    outs(%t9xf32 : tensor<9xf32>) -> tensor<9xf32>
  // CHECK: linalg.vecmat ins(
  %5 = linalg.vecmat
    ins(%t3xf32, %t3x2xf32 : tensor<3xf32>, tensor<3x2xf32>)
    outs(%t2xf32 : tensor<2xf32>) -> tensor<2xf32>
  // CHECK: linalg.batch_matvec ins(
  %6 = linalg.batch_matvec
    ins(%t9x7x3xf32, %t9x3xf32 : tensor<9x7x3xf32>, tensor<9x3xf32>)
    outs(%t9x7xf32 : tensor<9x7xf32>) -> tensor<9x7xf32>
  // CHECK: linalg.batch_vecmat ins(
  %7 = linalg.batch_vecmat
    ins(%t9x3xf32, %t9x3x2xf32 : tensor<9x3xf32>, tensor<9x3x2xf32>)
    outs(%t9x2xf32 : tensor<9x2xf32>) -> tensor<9x2xf32>
  // CHECK: linalg.mmt4d ins(
  %8 = linalg.mmt4d
    ins(%t9x3x4x6xf32, %t2x3x5x6xf32 : tensor<9x3x4x6xf32>, tensor<2x3x5x6xf32>)
    outs(%t9x2x4x5xf32 : tensor<9x2x4x5xf32>) -> tensor<9x2x4x5xf32>
  // CHECK: linalg.batch_mmt4d ins(
  %9 = linalg.batch_mmt4d
    ins(%t9x7x3x4x6xf32, %t9x2x3x5x6xf32 : tensor<9x7x3x4x6xf32>, tensor<9x2x3x5x6xf32>)
    outs(%t9x7x2x4x5xf32 : tensor<9x7x2x4x5xf32>) -> tensor<9x7x2x4x5xf32>
  // CHECK: linalg.quantized_matmul ins(
  %10 = linalg.quantized_matmul
    ins(%t9x3xi8, %t3x2xi8, %i32, %i32 : tensor<9x3xi8>, tensor<3x2xi8>, i32, i32)
    outs(%t9x2xi32 : tensor<9x2xi32>) -> tensor<9x2xi32>
  // CHECK: linalg.quantized_batch_matmul ins(
  %11 = linalg.quantized_batch_matmul
    ins(%t9x7x3xi8, %t9x3x2xi8, %i32, %i32 : tensor<9x7x3xi8>, tensor<9x3x2xi8>, i32, i32)
    outs(%t9x7x2xi32 : tensor<9x7x2xi32>) -> tensor<9x7x2xi32>
  return
}

// Each image is exactly as large as its strides and dilations need.
// CHECK-LABEL: @convolutions
func.func @convolutions(
    %t8xf32: tensor<8xf32>, %t4xf32: tensor<4xf32>, %t5xf32: tensor<5xf32>, %t6x8xf32: tensor<6x8xf32>,
    %t3x4xf32: tensor<3x4xf32>, %t4x5xf32: tensor<4x5xf32>, %t4x6x8xf32: tensor<4x6x8xf32>,
    %t2x3x4xf32: tensor<2x3x4xf32>, %t3x4x5xf32: tensor<3x4x5xf32>, %t2x18x7xf32: tensor<2x18x7xf32>,
    %t4x7x6xf32: tensor<4x7x6xf32>, %t2x5x6xf32: tensor<2x5x6xf32>, %t2x7x18xf32: tensor<2x7x18xf32>,
    %t6x7x4xf32: tensor<6x7x4xf32>, %t2x6x5xf32: tensor<2x6x5xf32>, %t2x13x16x7xf32: tensor<2x13x16x7xf32>,
    %t3x4x7x6xf32: tensor<3x4x7x6xf32>, %t2x4x5x6xf32: tensor<2x4x5x6xf32>, %t6x3x4x7xf32: tensor<6x3x4x7xf32>,
    %t2x7x13x16xf32: tensor<2x7x13x16xf32>, %t6x7x3x4xf32: tensor<6x7x3x4xf32>,
    %t2x6x4x5xf32: tensor<2x6x4x5xf32>, %t2x8x7x13x16xf32: tensor<2x8x7x13x16xf32>,
    %t6x8x7x3x4xf32: tensor<6x8x7x3x4xf32>, %t2x8x6x4x5xf32: tensor<2x8x6x4x5xf32>,
    %t8x6x7x3x4xf32: tensor<8x6x7x3x4xf32>, %t2x13x16x8x7xf32: tensor<2x13x16x8x7xf32>,
    %t8x6x3x4x7xf32: tensor<8x6x3x4x7xf32>, %t2x4x5x8x6xf32: tensor<2x4x5x8x6xf32>,
    %t2x8x12x11x7xf32: tensor<2x8x12x11x7xf32>, %t2x3x4x7x6xf32: tensor<2x3x4x7x6xf32>,
    %t2x3x4x5x6xf32: tensor<2x3x4x5x6xf32>, %t2x7x8x12x11xf32: tensor<2x7x8x12x11xf32>,
    %t6x7x2x3x4xf32: tensor<6x7x2x3x4xf32>, %t2x6x3x4x5xf32: tensor<2x6x3x4x5xf32>) {
  // CHECK: linalg.conv_1d ins(
  %0 = linalg.conv_1d
    ins(%t8xf32, %t4xf32 : tensor<8xf32>, tensor<4xf32>)
    outs(%t5xf32 : tensor<5xf32>) -> tensor<5xf32>
  // CHECK: linalg.conv_2d ins(
  %1 = linalg.conv_2d
    ins(%t6x8xf32, %t3x4xf32 : tensor<6x8xf32>, tensor<3x4xf32>)
    outs(%t4x5xf32 : tensor<4x5xf32>) -> tensor<4x5xf32>
  // CHECK: linalg.conv_3d ins(
  %2 = linalg.conv_3d
    ins(%t4x6x8xf32, %t2x3x4xf32 : tensor<4x6x8xf32>, tensor<2x3x4xf32>)
    outs(%t3x4x5xf32 : tensor<3x4x5xf32>) -> tensor<3x4x5xf32>
  // CHECK: linalg.conv_1d_nwc_wcf {dilations = dense<3> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>} ins(
  %3 = linalg.conv_1d_nwc_wcf {dilations = dense<3> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>}
    ins(%t2x18x7xf32, %t4x7x6xf32 : tensor<2x18x7xf32>, tensor<4x7x6xf32>)
    outs(%t2x5x6xf32 : tensor<2x5x6xf32>) -> tensor<2x5x6xf32>
  // CHECK: linalg.conv_1d_ncw_fcw {dilations = dense<3> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>} ins(
  %4 = linalg.conv_1d_ncw_fcw {dilations = dense<3> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>}
    ins(%t2x7x18xf32, %t6x7x4xf32 : tensor<2x7x18xf32>, tensor<6x7x4xf32>)
    outs(%t2x6x5xf32 : tensor<2x6x5xf32>) -> tensor<2x6x5xf32>
  // CHECK: linalg.conv_2d_nhwc_hwcf {dilations = dense<[3, 1]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>} ins(
  %5 = linalg.conv_2d_nhwc_hwcf {dilations = dense<[3, 1]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>}
    ins(%t2x13x16x7xf32, %t3x4x7x6xf32 : tensor<2x13x16x7xf32>, tensor<3x4x7x6xf32>)
    outs(%t2x4x5x6xf32 : tensor<2x4x5x6xf32>) -> tensor<2x4x5x6xf32>
  // CHECK: linalg.conv_2d_nhwc_fhwc {dilations = dense<[3, 1]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>} ins(
  %6 = linalg.conv_2d_nhwc_fhwc {dilations = dense<[3, 1]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>}
    ins(%t2x13x16x7xf32, %t6x3x4x7xf32 : tensor<2x13x16x7xf32>, tensor<6x3x4x7xf32>)
    outs(%t2x4x5x6xf32 : tensor<2x4x5x6xf32>) -> tensor<2x4x5x6xf32>
  // CHECK: linalg.conv_2d_nchw_fchw {dilations = dense<[3, 1]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>} ins(
  %7 = linalg.conv_2d_nchw_fchw {dilations = dense<[3, 1]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>}
    ins(%t2x7x13x16xf32, %t6x7x3x4xf32 : tensor<2x7x13x16xf32>, tensor<6x7x3x4xf32>)
    outs(%t2x6x4x5xf32 : tensor<2x6x4x5xf32>) -> tensor<2x6x4x5xf32>
  // CHECK: linalg.conv_2d_ngchw_fgchw {dilations = dense<[3, 1]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>} ins(
  %8 = linalg.conv_2d_ngchw_fgchw {dilations = dense<[3, 1]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>}
    ins(%t2x8x7x13x16xf32, %t6x8x7x3x4xf32 : tensor<2x8x7x13x16xf32>, tensor<6x8x7x3x4xf32>)
    outs(%t2x8x6x4x5xf32 : tensor<2x8x6x4x5xf32>) -> tensor<2x8x6x4x5xf32>
  // CHECK: linalg.conv_2d_ngchw_gfchw {dilations = dense<[3, 1]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>} ins(
  %9 = linalg.conv_2d_ngchw_gfchw {dilations = dense<[3, 1]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>}
    ins(%t2x8x7x13x16xf32, %t8x6x7x3x4xf32 : tensor<2x8x7x13x16xf32>, tensor<8x6x7x3x4xf32>)
    outs(%t2x8x6x4x5xf32 : tensor<2x8x6x4x5xf32>) -> tensor<2x8x6x4x5xf32>
  // CHECK: linalg.conv_2d_nhwgc_gfhwc {dilations = dense<[3, 1]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>} ins(
  %10 = linalg.conv_2d_nhwgc_gfhwc {dilations = dense<[3, 1]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>}
    ins(%t2x13x16x8x7xf32, %t8x6x3x4x7xf32 : tensor<2x13x16x8x7xf32>, tensor<8x6x3x4x7xf32>)
    outs(%t2x4x5x8x6xf32 : tensor<2x4x5x8x6xf32>) -> tensor<2x4x5x8x6xf32>
  // CHECK: linalg.conv_3d_ndhwc_dhwcf {dilations = dense<[3, 1, 2]> : tensor<3xi64>, strides = dense<[2, 3, 1]> : tensor<3xi64>} ins(
  %11 = linalg.conv_3d_ndhwc_dhwcf {dilations = dense<[3, 1, 2]> : tensor<3xi64>, strides = dense<[2, 3, 1]> : tensor<3xi64>}
    ins(%t2x8x12x11x7xf32, %t2x3x4x7x6xf32 : tensor<2x8x12x11x7xf32>, tensor<2x3x4x7x6xf32>)
    outs(%t2x3x4x5x6xf32 : tensor<2x3x4x5x6xf32>) -> tensor<2x3x4x5x6xf32>
  // CHECK: linalg.conv_3d_ncdhw_fcdhw {dilations = dense<[3, 1, 2]> : tensor<3xi64>, strides = dense<[2, 3, 1]> : tensor<3xi64>} ins(
  %12 = linalg.conv_3d_ncdhw_fcdhw {dilations = dense<[3, 1, 2]> : tensor<3xi64>, strides = dense<[2, 3, 1]> : tensor<3xi64>}
    ins(%t2x7x8x12x11xf32, %t6x7x2x3x4xf32 : tensor<2x7x8x12x11xf32>, tensor<6x7x2x3x4xf32>)
    outs(%t2x6x3x4x5xf32 : tensor<2x6x3x4x5xf32>) -> tensor<2x6x3x4x5xf32>
  return
}

// No channel is summed over.
// CHECK-LABEL: @depthwise_convolutions
func.func @depthwise_convolutions(
    %t2x18x7xf32: tensor<2x18x7xf32>, %t4x7xf32: tensor<4x7xf32>, %t2x5x7xf32: tensor<2x5x7xf32>,
    %t2x7x18xf32: tensor<2x7x18xf32>, %t7x4xf32: tensor<7x4xf32>, %t2x7x5xf32: tensor<2x7x5xf32>,
    %t4x7x9xf32: tensor<4x7x9xf32>, %t2x5x7x9xf32: tensor<2x5x7x9xf32>, %t2x13x16x7xf32: tensor<2x13x16x7xf32>,
    %t3x4x7xf32: tensor<3x4x7xf32>, %t2x4x5x7xf32: tensor<2x4x5x7xf32>, %t2x7x13x16xf32: tensor<2x7x13x16xf32>,
    %t7x3x4xf32: tensor<7x3x4xf32>, %t2x7x4x5xf32: tensor<2x7x4x5xf32>, %t3x4x7x9xf32: tensor<3x4x7x9xf32>,
    %t2x4x5x7x9xf32: tensor<2x4x5x7x9xf32>, %t2x8x12x11x7xf32: tensor<2x8x12x11x7xf32>,
    %t2x3x4x7xf32: tensor<2x3x4x7xf32>, %t2x3x4x5x7xf32: tensor<2x3x4x5x7xf32>,
    %t2x7x8x12x11xf32: tensor<2x7x8x12x11xf32>, %t7x2x3x4xf32: tensor<7x2x3x4xf32>,
    %t2x7x3x4x5xf32: tensor<2x7x3x4x5xf32>, %t2x3x4x7x9xf32: tensor<2x3x4x7x9xf32>,
    %t2x3x4x5x7x9xf32: tensor<2x3x4x5x7x9xf32>) {
  // CHECK: linalg.depthwise_conv_1d_nwc_wc {dilations = dense<3> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>} ins(
  %0 = linalg.depthwise_conv_1d_nwc_wc {dilations = dense<3> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>}
    ins(%t2x18x7xf32, %t4x7xf32 : tensor<2x18x7xf32>, tensor<4x7xf32>)
    outs(%t2x5x7xf32 : tensor<2x5x7xf32>) -> tensor<2x5x7xf32>
  // CHECK: linalg.depthwise_conv_1d_ncw_cw {dilations = dense<3> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>} ins(
  %1 = linalg.depthwise_conv_1d_ncw_cw {dilations = dense<3> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>}
    ins(%t2x7x18xf32, %t7x4xf32 : tensor<2x7x18xf32>, tensor<7x4xf32>)
    outs(%t2x7x5xf32 : tensor<2x7x5xf32>) -> tensor<2x7x5xf32>
  // CHECK: linalg.depthwise_conv_1d_nwc_wcm {dilations = dense<3> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>} ins(
  %2 = linalg.depthwise_conv_1d_nwc_wcm {dilations = dense<3> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>}
    ins(%t2x18x7xf32, %t4x7x9xf32 : tensor<2x18x7xf32>, tensor<4x7x9xf32>)
    outs(%t2x5x7x9xf32 : tensor<2x5x7x9xf32>) -> tensor<2x5x7x9xf32>
  // CHECK: linalg.depthwise_conv_2d_nhwc_hwc {dilations = dense<[3, 1]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>} ins(
  %3 = linalg.depthwise_conv_2d_nhwc_hwc {dilations = dense<[3, 1]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>}
    ins(%t2x13x16x7xf32, %t3x4x7xf32 : tensor<2x13x16x7xf32>, tensor<3x4x7xf32>)
    outs(%t2x4x5x7xf32 : tensor<2x4x5x7xf32>) -> tensor<2x4x5x7xf32>
  // CHECK: linalg.depthwise_conv_2d_nchw_chw {dilations = dense<[3, 1]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>} ins(
  %4 = linalg.depthwise_conv_2d_nchw_chw {dilations = dense<[3, 1]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>}
    ins(%t2x7x13x16xf32, %t7x3x4xf32 : tensor<2x7x13x16xf32>, tensor<7x3x4xf32>)
    outs(%t2x7x4x5xf32 : tensor<2x7x4x5xf32>) -> tensor<2x7x4x5xf32>
  // CHECK: linalg.depthwise_conv_2d_nhwc_hwcm {dilations = dense<[3, 1]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>} ins(
  %5 = linalg.depthwise_conv_2d_nhwc_hwcm {dilations = dense<[3, 1]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>}
    ins(%t2x13x16x7xf32, %t3x4x7x9xf32 : tensor<2x13x16x7xf32>, tensor<3x4x7x9xf32>)
    outs(%t2x4x5x7x9xf32 : tensor<2x4x5x7x9xf32>) -> tensor<2x4x5x7x9xf32>
  // CHECK: linalg.depthwise_conv_3d_ndhwc_dhwc {dilations = dense<[3, 1, 2]> : tensor<3xi64>, strides = dense<[2, 3, 1]> : tensor<3xi64>} ins(
  %6 = linalg.depthwise_conv_3d_ndhwc_dhwc {dilations = dense<[3, 1, 2]> : tensor<3xi64>, strides = dense<[2, 3, 1]> : tensor<3xi64>}
    ins(%t2x8x12x11x7xf32, %t2x3x4x7xf32 : tensor<2x8x12x11x7xf32>, tensor<2x3x4x7xf32>)
    outs(%t2x3x4x5x7xf32 : tensor<2x3x4x5x7xf32>) -> tensor<2x3x4x5x7xf32>
  // CHECK: linalg.depthwise_conv_3d_ncdhw_cdhw {dilations = dense<[3, 1, 2]> : tensor<3xi64>, strides = dense<[2, 3, 1]> : tensor<3xi64>} ins(
  %7 = linalg.depthwise_conv_3d_ncdhw_cdhw {dilations = dense<[3, 1, 2]> : tensor<3xi64>, strides = dense<[2, 3, 1]> : tensor<3xi64>}
    ins(%t2x7x8x12x11xf32, %t7x2x3x4xf32 : tensor<2x7x8x12x11xf32>, tensor<7x2x3x4xf32>)
    outs(%t2x7x3x4x5xf32 : tensor<2x7x3x4x5xf32>) -> tensor<2x7x3x4x5xf32>
  // CHECK: linalg.depthwise_conv_3d_ndhwc_dhwcm {dilations = dense<[3, 1, 2]> : tensor<3xi64>, strides = dense<[2, 3, 1]> : tensor<3xi64>} ins(
  %8 = linalg.depthwise_conv_3d_ndhwc_dhwcm {dilations = dense<[3, 1, 2]> : tensor<3xi64>, strides = dense<[2, 3, 1]> : tensor<3xi64>}
    ins(%t2x8x12x11x7xf32, %t2x3x4x7x9xf32 : tensor<2x8x12x11x7xf32>, tensor<2x3x4x7x9xf32>)
    outs(%t2x3x4x5x7x9xf32 : tensor<2x3x4x5x7x9xf32>) -> tensor<2x3x4x5x7x9xf32>
  return
}

// Two scalars give the zero points.
// CHECK-LABEL: @quantized_convolutions
func.func @quantized_convolutions(
    %t2x13x16x7xi8: tensor<2x13x16x7xi8>, %t3x4x7x6xi8: tensor<3x4x7x6xi8>, %i32: i32,
    %t2x4x5x6xi32: tensor<2x4x5x6xi32>, %t6x3x4x7xi8: tensor<6x3x4x7xi8>, %t2x7x13x16xi8: tensor<2x7x13x16xi8>,
    %t6x7x3x4xi8: tensor<6x7x3x4xi8>, %t2x6x4x5xi32: tensor<2x6x4x5xi32>,
    %t2x8x7x13x16xi8: tensor<2x8x7x13x16xi8>, %t8x6x7x3x4xi8: tensor<8x6x7x3x4xi8>,
    %t2x8x6x4x5xi32: tensor<2x8x6x4x5xi32>, %t2x13x16x8x7xi8: tensor<2x13x16x8x7xi8>,
    %t8x6x3x4x7xi8: tensor<8x6x3x4x7xi8>, %t2x4x5x8x6xi32: tensor<2x4x5x8x6xi32>,
    %t2x8x12x11x7xi8: tensor<2x8x12x11x7xi8>, %t2x3x4x7x6xi8: tensor<2x3x4x7x6xi8>,
    %t2x3x4x5x6xi32: tensor<2x3x4x5x6xi32>, %t3x4x7xi8: tensor<3x4x7xi8>, %t2x4x5x7xi32: tensor<2x4x5x7xi32>,
    %t3x4x7x9xi8: tensor<3x4x7x9xi8>, %t2x4x5x7x9xi32: tensor<2x4x5x7x9xi32>) {
  // CHECK: linalg.conv_2d_nhwc_hwcf_q {dilations = dense<[3, 1]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>} ins(
  %0 = linalg.conv_2d_nhwc_hwcf_q {dilations = dense<[3, 1]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>}
    ins(%t2x13x16x7xi8, %t3x4x7x6xi8, %i32, %i32 : tensor<2x13x16x7xi8>, tensor<3x4x7x6xi8>, i32, i32)
    outs(%t2x4x5x6xi32 : tensor<2x4x5x6xi32>) -> tensor<2x4x5x6xi32>
  // CHECK: linalg.conv_2d_nhwc_fhwc_q {dilations = dense<[3, 1]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>} ins(
  %1 = linalg.conv_2d_nhwc_fhwc_q {dilations = dense<[3, 1]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>}
    ins(%t2x13x16x7xi8, %t6x3x4x7xi8, %i32, %i32 : tensor<2x13x16x7xi8>, tensor<6x3x4x7xi8>, i32, i32)
    outs(%t2x4x5x6xi32 : tensor<2x4x5x6xi32>) -> tensor<2x4x5x6xi32>
  // CHECK: linalg.conv_2d_nchw_fchw_q {dilations = dense<[3, 1]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>} ins(
  %2 = linalg.conv_2d_nchw_fchw_q {dilations = dense<[3, 1]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>}
    ins(%t2x7x13x16xi8, %t6x7x3x4xi8, %i32, %i32 : tensor<2x7x13x16xi8>, tensor<6x7x3x4xi8>, i32, i32)
    outs(%t2x6x4x5xi32 : tensor<2x6x4x5xi32>) -> tensor<2x6x4x5xi32>
  // CHECK: linalg.conv_2d_ngchw_gfchw_q {dilations = dense<[3, 1]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>} ins(
  %3 = linalg.conv_2d_ngchw_gfchw_q {dilations = dense<[3, 1]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>}
    ins(%t2x8x7x13x16xi8, %t8x6x7x3x4xi8, %i32, %i32 : tensor<2x8x7x13x16xi8>, tensor<8x6x7x3x4xi8>, i32, i32)
    outs(%t2x8x6x4x5xi32 : tensor<2x8x6x4x5xi32>) -> tensor<2x8x6x4x5xi32>
  // CHECK: linalg.conv_2d_nhwgc_gfhwc_q {dilations = dense<[3, 1]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>} ins(
  %4 = linalg.conv_2d_nhwgc_gfhwc_q {dilations = dense<[3, 1]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>}
    ins(%t2x13x16x8x7xi8, %t8x6x3x4x7xi8, %i32, %i32 : tensor<2x13x16x8x7xi8>, tensor<8x6x3x4x7xi8>, i32, i32)
    outs(%t2x4x5x8x6xi32 : tensor<2x4x5x8x6xi32>) -> tensor<2x4x5x8x6xi32>
  // CHECK: linalg.conv_3d_ndhwc_dhwcf_q {dilations = dense<[3, 1, 2]> : tensor<3xi64>, strides = dense<[2, 3, 1]> : tensor<3xi64>} ins(
  %5 = linalg.conv_3d_ndhwc_dhwcf_q {dilations = dense<[3, 1, 2]> : tensor<3xi64>, strides = dense<[2, 3, 1]> : tensor<3xi64>}
    ins(%t2x8x12x11x7xi8, %t2x3x4x7x6xi8, %i32, %i32 : tensor<2x8x12x11x7xi8>, tensor<2x3x4x7x6xi8>, i32, i32)
    outs(%t2x3x4x5x6xi32 : tensor<2x3x4x5x6xi32>) -> tensor<2x3x4x5x6xi32>
  // CHECK: linalg.depthwise_conv_2d_nhwc_hwc_q {dilations = dense<[3, 1]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>} ins(
  %6 = linalg.depthwise_conv_2d_nhwc_hwc_q {dilations = dense<[3, 1]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>}
    ins(%t2x13x16x7xi8, %t3x4x7xi8, %i32, %i32 : tensor<2x13x16x7xi8>, tensor<3x4x7xi8>, i32, i32)
    outs(%t2x4x5x7xi32 : tensor<2x4x5x7xi32>) -> tensor<2x4x5x7xi32>
  // CHECK: linalg.depthwise_conv_2d_nhwc_hwcm_q {dilations = dense<[3, 1]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>} ins(
  %7 = linalg.depthwise_conv_2d_nhwc_hwcm_q {dilations = dense<[3, 1]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>}
    ins(%t2x13x16x7xi8, %t3x4x7x9xi8, %i32, %i32 : tensor<2x13x16x7xi8>, tensor<3x4x7x9xi8>, i32, i32)
    outs(%t2x4x5x7x9xi32 : tensor<2x4x5x7x9xi32>) -> tensor<2x4x5x7x9xi32>
  return
}

// The second input gives the shape of the window.
// CHECK-LABEL: @pooling
func.func @pooling(
    %t2x18x7xi32: tensor<2x18x7xi32>, %t4xi32: tensor<4xi32>, %t2x5x7xi32: tensor<2x5x7xi32>,
    %t2x7x18xi32: tensor<2x7x18xi32>, %t2x7x5xi32: tensor<2x7x5xi32>, %t2x13x16x7xi32: tensor<2x13x16x7xi32>,
    %t3x4xi32: tensor<3x4xi32>, %t2x4x5x7xi32: tensor<2x4x5x7xi32>, %t2x7x13x16xi32: tensor<2x7x13x16xi32>,
    %t2x7x4x5xi32: tensor<2x7x4x5xi32>, %t2x8x12x11x7xi32: tensor<2x8x12x11x7xi32>,
    %t2x3x4xi32: tensor<2x3x4xi32>, %t2x3x4x5x7xi32: tensor<2x3x4x5x7xi32>) {
  // CHECK: linalg.pooling_nwc_sum {dilations = dense<3> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>} ins(
  %0 = linalg.pooling_nwc_sum {dilations = dense<3> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>}
    ins(%t2x18x7xi32, %t4xi32 : tensor<2x18x7xi32>, tensor<4xi32>)
    outs(%t2x5x7xi32 : tensor<2x5x7xi32>) -> tensor<2x5x7xi32>
  // CHECK: linalg.pooling_nwc_max {dilations = dense<3> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>} ins(
  %1 = linalg.pooling_nwc_max {dilations = dense<3> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>}
    ins(%t2x18x7xi32, %t4xi32 : tensor<2x18x7xi32>, tensor<4xi32>)
    outs(%t2x5x7xi32 : tensor<2x5x7xi32>) -> tensor<2x5x7xi32>
  // CHECK: linalg.pooling_nwc_min {dilations = dense<3> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>} ins(
  %2 = linalg.pooling_nwc_min {dilations = dense<3> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>}
    ins(%t2x18x7xi32, %t4xi32 : tensor<2x18x7xi32>, tensor<4xi32>)
    outs(%t2x5x7xi32 : tensor<2x5x7xi32>) -> tensor<2x5x7xi32>
  // CHECK: linalg.pooling_nwc_max_unsigned {dilations = dense<3> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>} ins(
  %3 = linalg.pooling_nwc_max_unsigned {dilations = dense<3> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>}
    ins(%t2x18x7xi32, %t4xi32 : tensor<2x18x7xi32>, tensor<4xi32>)
    outs(%t2x5x7xi32 : tensor<2x5x7xi32>) -> tensor<2x5x7xi32>
  // CHECK: linalg.pooling_nwc_min_unsigned {dilations = dense<3> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>} ins(
  %4 = linalg.pooling_nwc_min_unsigned {dilations = dense<3> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>}
    ins(%t2x18x7xi32, %t4xi32 : tensor<2x18x7xi32>, tensor<4xi32>)
    outs(%t2x5x7xi32 : tensor<2x5x7xi32>) -> tensor<2x5x7xi32>
  // CHECK: linalg.pooling_ncw_sum {dilations = dense<3> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>} ins(
  %5 = linalg.pooling_ncw_sum {dilations = dense<3> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>}
    ins(%t2x7x18xi32, %t4xi32 : tensor<2x7x18xi32>, tensor<4xi32>)
    outs(%t2x7x5xi32 : tensor<2x7x5xi32>) -> tensor<2x7x5xi32>
  // CHECK: linalg.pooling_ncw_max {dilations = dense<3> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>} ins(
  %6 = linalg.pooling_ncw_max {dilations = dense<3> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>}
    ins(%t2x7x18xi32, %t4xi32 : tensor<2x7x18xi32>, tensor<4xi32>)
    outs(%t2x7x5xi32 : tensor<2x7x5xi32>) -> tensor<2x7x5xi32>
  // CHECK: linalg.pooling_nhwc_sum {dilations = dense<[3, 1]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>} ins(
  %7 = linalg.pooling_nhwc_sum {dilations = dense<[3, 1]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>}
    ins(%t2x13x16x7xi32, %t3x4xi32 : tensor<2x13x16x7xi32>, tensor<3x4xi32>)
    outs(%t2x4x5x7xi32 : tensor<2x4x5x7xi32>) -> tensor<2x4x5x7xi32>
  // CHECK: linalg.pooling_nhwc_max {dilations = dense<[3, 1]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>} ins(
  %8 = linalg.pooling_nhwc_max {dilations = dense<[3, 1]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>}
    ins(%t2x13x16x7xi32, %t3x4xi32 : tensor<2x13x16x7xi32>, tensor<3x4xi32>)
    outs(%t2x4x5x7xi32 : tensor<2x4x5x7xi32>) -> tensor<2x4x5x7xi32>
  // CHECK: linalg.pooling_nhwc_min {dilations = dense<[3, 1]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>} ins(
  %9 = linalg.pooling_nhwc_min {dilations = dense<[3, 1]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>}
    ins(%t2x13x16x7xi32, %t3x4xi32 : tensor<2x13x16x7xi32>, tensor<3x4xi32>)
    outs(%t2x4x5x7xi32 : tensor<2x4x5x7xi32>) -> tensor<2x4x5x7xi32>
  // CHECK: linalg.pooling_nhwc_max_unsigned {dilations = dense<[3, 1]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>} ins(
  %10 = linalg.pooling_nhwc_max_unsigned {dilations = dense<[3, 1]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>}
    ins(%t2x13x16x7xi32, %t3x4xi32 : tensor<2x13x16x7xi32>, tensor<3x4xi32>)
    outs(%t2x4x5x7xi32 : tensor<2x4x5x7xi32>) -> tensor<2x4x5x7xi32>
  // CHECK: linalg.pooling_nhwc_min_unsigned {dilations = dense<[3, 1]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>} ins(
  %11 = linalg.pooling_nhwc_min_unsigned {dilations = dense<[3, 1]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>}
    ins(%t2x13x16x7xi32, %t3x4xi32 : tensor<2x13x16x7xi32>, tensor<3x4xi32>)
    outs(%t2x4x5x7xi32 : tensor<2x4x5x7xi32>) -> tensor<2x4x5x7xi32>
  // CHECK: linalg.pooling_nchw_sum {dilations = dense<[3, 1]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>} ins(
  %12 = linalg.pooling_nchw_sum {dilations = dense<[3, 1]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>}
    ins(%t2x7x13x16xi32, %t3x4xi32 : tensor<2x7x13x16xi32>, tensor<3x4xi32>)
    outs(%t2x7x4x5xi32 : tensor<2x7x4x5xi32>) -> tensor<2x7x4x5xi32>
  // CHECK: linalg.pooling_nchw_max {dilations = dense<[3, 1]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>} ins(
  %13 = linalg.pooling_nchw_max {dilations = dense<[3, 1]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>}
    ins(%t2x7x13x16xi32, %t3x4xi32 : tensor<2x7x13x16xi32>, tensor<3x4xi32>)
    outs(%t2x7x4x5xi32 : tensor<2x7x4x5xi32>) -> tensor<2x7x4x5xi32>
  // CHECK: linalg.pooling_ndhwc_sum {dilations = dense<[3, 1, 2]> : tensor<3xi64>, strides = dense<[2, 3, 1]> : tensor<3xi64>} ins(
  %14 = linalg.pooling_ndhwc_sum {dilations = dense<[3, 1, 2]> : tensor<3xi64>, strides = dense<[2, 3, 1]> : tensor<3xi64>}
    ins(%t2x8x12x11x7xi32, %t2x3x4xi32 : tensor<2x8x12x11x7xi32>, tensor<2x3x4xi32>)
    outs(%t2x3x4x5x7xi32 : tensor<2x3x4x5x7xi32>) -> tensor<2x3x4x5x7xi32>
  // CHECK: linalg.pooling_ndhwc_max {dilations = dense<[3, 1, 2]> : tensor<3xi64>, strides = dense<[2, 3, 1]> : tensor<3xi64>} ins(
  %15 = linalg.pooling_ndhwc_max {dilations = dense<[3, 1, 2]> : tensor<3xi64>, strides = dense<[2, 3, 1]> : tensor<3xi64>}
    ins(%t2x8x12x11x7xi32, %t2x3x4xi32 : tensor<2x8x12x11x7xi32>, tensor<2x3x4xi32>)
    outs(%t2x3x4x5x7xi32 : tensor<2x3x4x5x7xi32>) -> tensor<2x3x4x5x7xi32>
  // CHECK: linalg.pooling_ndhwc_min {dilations = dense<[3, 1, 2]> : tensor<3xi64>, strides = dense<[2, 3, 1]> : tensor<3xi64>} ins(
  %16 = linalg.pooling_ndhwc_min {dilations = dense<[3, 1, 2]> : tensor<3xi64>, strides = dense<[2, 3, 1]> : tensor<3xi64>}
    ins(%t2x8x12x11x7xi32, %t2x3x4xi32 : tensor<2x8x12x11x7xi32>, tensor<2x3x4xi32>)
    outs(%t2x3x4x5x7xi32 : tensor<2x3x4x5x7xi32>) -> tensor<2x3x4x5x7xi32>
  return
}
