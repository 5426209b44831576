// Each way of running a structured op. Reductions must round as the loops do, so the results agree to the bit.

#id1 = affine_map<(i) -> (i)>
#id2 = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>

// ARGS: @matmul(tensor<5x7xf32>, tensor<7x3xf32>, tensor<5x3xf32>)
// ARGS: @matmul(tensor<2x0xf32>, tensor<0x3xf32>, tensor<2x3xf32>)
func.func @matmul(%a: tensor<?x?xf32>, %b: tensor<?x?xf32>, %c: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %thirds = linalg.map ins(%a : tensor<?x?xf32>) outs(%a : tensor<?x?xf32>) (%x: f32, %old: f32) {
    %three = arith.constant 3.0 : f32
    %y = arith.divf %x, %three : f32
    linalg.yield %y : f32
  }
  %r = linalg.matmul ins(%thirds, %b : tensor<?x?xf32>, tensor<?x?xf32>) outs(%c : tensor<?x?xf32>) -> tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}

func.func @narrow_sums(%a: tensor<3x40xf16>, %b: tensor<40xf16>, %c: tensor<3xf16>,
                       %x: tensor<40xbf16>, %y: tensor<bf16>) -> (tensor<3xf16>, tensor<bf16>) {
  %r = linalg.matvec ins(%a, %b : tensor<3x40xf16>, tensor<40xf16>) outs(%c : tensor<3xf16>) -> tensor<3xf16>
  %s = linalg.dot ins(%x, %x : tensor<40xbf16>, tensor<40xbf16>) outs(%y : tensor<bf16>) -> tensor<bf16>
  return %r, %s : tensor<3xf16>, tensor<bf16>
}

func.func @strided_windows(%image: tensor<1x9x8x2xf32>, %filter: tensor<2x3x2x3xf32>, %out: tensor<1x4x2x3xf32>,
                           %window: tensor<2x2xf32>, %pooled: tensor<1x2x1x3xf32>) -> tensor<1x2x1x3xf32> {
  %c = linalg.conv_2d_nhwc_hwcf {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<2> : tensor<2xi64>}
    ins(%image, %filter : tensor<1x9x8x2xf32>, tensor<2x3x2x3xf32>) outs(%out : tensor<1x4x2x3xf32>) -> tensor<1x4x2x3xf32>
  %p = linalg.pooling_nhwc_max {strides = dense<2> : tensor<2xi64>, dilations = dense<1> : tensor<2xi64>}
    ins(%c, %window : tensor<1x4x2x3xf32>, tensor<2x2xf32>) outs(%pooled : tensor<1x2x1x3xf32>) -> tensor<1x2x1x3xf32>
  return %p : tensor<1x2x1x3xf32>
}

// Large enough for einsum. Integers make the order of the sum irrelevant.
func.func @large_contraction(%image: tensor<1x18x18x64xi8>, %filter: tensor<3x3x64x8xi8>, %out: tensor<1x16x16x8xi32>)
    -> tensor<1x16x16x8xi32> {
  %c = linalg.conv_2d_nhwc_hwcf ins(%image, %filter : tensor<1x18x18x64xi8>, tensor<3x3x64x8xi8>)
    outs(%out : tensor<1x16x16x8xi32>) -> tensor<1x16x16x8xi32>
  return %c : tensor<1x16x16x8xi32>
}

// More points than one box holds, with the index of each.
func.func @several_boxes(%a: tensor<700xi32>, %out: tensor<500xindex>) -> tensor<500xindex> {
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (j)>, #row], iterator_types = ["parallel", "reduction"]}
      ins(%a : tensor<700xi32>) outs(%out : tensor<500xindex>) {
  ^bb0(%x: i32, %sum: index):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %mixed = affine.apply affine_map<(i, j) -> ((i * 7 - j) mod 13 + j floordiv 5)>(%i, %j)
    %weight = arith.index_cast %x : i32 to index
    %term = arith.muli %mixed, %weight : index
    %next = arith.addi %term, %sum : index
    linalg.yield %next : index
  } -> tensor<500xindex>
  return %r : tensor<500xindex>
}

func.func @argmax(%a: tensor<4x9xf32>, %best: tensor<4xf32>, %at: tensor<4xindex>) -> (tensor<4xf32>, tensor<4xindex>) {
  %r:2 = linalg.generic {indexing_maps = [#id2, #row, #row], iterator_types = ["parallel", "reduction"]}
      ins(%a : tensor<4x9xf32>) outs(%best, %at : tensor<4xf32>, tensor<4xindex>) {
  ^bb0(%x: f32, %top: f32, %where: index):
    %j = linalg.index 1 : index
    %wins = arith.cmpf ogt, %x, %top : f32
    %value = arith.select %wins, %x, %top : f32
    %place = arith.select %wins, %j, %where : index
    linalg.yield %value, %place : f32, index
  } -> (tensor<4xf32>, tensor<4xindex>)
  return %r#0, %r#1 : tensor<4xf32>, tensor<4xindex>
}

func.func @outputs_swapped(%a: tensor<4xi32>, %b: tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>) {
  %r:2 = linalg.generic {indexing_maps = [#id1, #id1], iterator_types = ["parallel"]}
      outs(%a, %b : tensor<4xi32>, tensor<4xi32>) {
  ^bb0(%x: i32, %y: i32):
    linalg.yield %y, %x : i32, i32
  } -> (tensor<4xi32>, tensor<4xi32>)
  return %r#0, %r#1 : tensor<4xi32>, tensor<4xi32>
}

func.func @odd_maps(%a: tensor<4x4xf32>, %b: tensor<4x3xf32>, %c: tensor<6xf32>, %out: tensor<6xf32>) -> tensor<6xf32> {
  %r = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (i, i)>, #id2, affine_map<(i, j) -> (3 - i)>,
                       affine_map<(i, j) -> ((i + j) floordiv 2)>, affine_map<(i, j) -> (i + j)>],
      iterator_types = ["reduction", "reduction"]}
      ins(%a, %b, %c, %c : tensor<4x4xf32>, tensor<4x3xf32>, tensor<6xf32>, tensor<6xf32>) outs(%out : tensor<6xf32>) {
  ^bb0(%w: f32, %x: f32, %y: f32, %z: f32, %old: f32):
    %0 = arith.mulf %old, %w : f32
    %1 = arith.addf %0, %x : f32
    %2 = arith.subf %1, %y : f32
    %3 = arith.divf %2, %z : f32
    linalg.yield %3 : f32
  } -> tensor<6xf32>
  return %r : tensor<6xf32>
}

func.func @gather_and_branch(%table: tensor<6xf32>, %picks: tensor<5xindex>, %out: tensor<5xf32>) -> (tensor<5xf32>, tensor<5xf32>) {
  %gathered = linalg.map ins(%picks : tensor<5xindex>) outs(%out : tensor<5xf32>) (%at: index, %old: f32) {
    %x = tensor.extract %table[%at] : tensor<6xf32>
    linalg.yield %x : f32
  }
  %branched = linalg.map ins(%picks : tensor<5xindex>) outs(%out : tensor<5xf32>) (%at: index, %old: f32) {
    %i = linalg.index 0 : index
    %is_early = arith.cmpi ult, %i, %at : index
    %x = scf.if %is_early -> f32 {
      %found = tensor.extract %table[%i] : tensor<6xf32>
      scf.yield %found : f32
    } else {
      %zero = arith.constant 0.0 : f32
      scf.yield %zero : f32
    }
    linalg.yield %x : f32
  }
  return %gathered, %branched : tensor<5xf32>, tensor<5xf32>
}

// Each point reads what the one before it wrote.
func.func @overlapping_buffers(%a: memref<8xi32>, %square: memref<3x3xi32>) {
  %early = memref.subview %a[0] [7] [1] : memref<8xi32> to memref<7xi32, strided<[1]>>
  %late = memref.subview %a[1] [7] [1] : memref<8xi32> to memref<7xi32, strided<[1], offset: 1>>
  linalg.add ins(%early, %late : memref<7xi32, strided<[1]>>, memref<7xi32, strided<[1], offset: 1>>)
    outs(%late : memref<7xi32, strided<[1], offset: 1>>)
  linalg.matmul ins(%square, %square : memref<3x3xi32>, memref<3x3xi32>) outs(%square : memref<3x3xi32>)
  linalg.mul ins(%a, %a : memref<8xi32>, memref<8xi32>) outs(%a : memref<8xi32>)
  return
}

func.func @relayouts(%a: tensor<5x2x7xf32>, %pad: f32, %packed: tensor<3x3x2x3x2xf32>, %turned: tensor<2x7x5xf32>)
    -> (tensor<3x3x2x3x2xf32>, tensor<5x2x7xf32>, tensor<2x7x5xf32>) {
  %p = linalg.pack %a padding_value(%pad : f32) outer_dims_perm = [2, 0, 1] inner_dims_pos = [2, 0] inner_tiles = [3, 2]
    into %packed : tensor<5x2x7xf32> -> tensor<3x3x2x3x2xf32>
  %u = linalg.unpack %packed outer_dims_perm = [2, 0, 1] inner_dims_pos = [2, 0] inner_tiles = [3, 2]
    into %a : tensor<3x3x2x3x2xf32> -> tensor<5x2x7xf32>
  %t = linalg.transpose ins(%u : tensor<5x2x7xf32>) outs(%turned : tensor<2x7x5xf32>) permutation = [1, 2, 0]
  return %p, %u, %t : tensor<3x3x2x3x2xf32>, tensor<5x2x7xf32>, tensor<2x7x5xf32>
}
