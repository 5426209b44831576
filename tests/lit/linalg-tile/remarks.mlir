// Each op is told what became of it. One that cannot be tiled as asked stays as it is.
// RUN: pyopt %s --split-input-file --linalg-tile=sizes=2,2 --explain --verify-diagnostics -o /dev/null

func.func @sum(%a: tensor<4x6xf32>, %sum: tensor<f32>) -> tensor<f32> {
  // expected-remark @+1 {{tiled 'linalg.reduce' with scf.for: d0 by 2, d1 by 2; its reduction now combines the elements in another order}}
  %r = linalg.reduce { arith.addf } ins(%a : tensor<4x6xf32>) outs(%sum : tensor<f32>) dimensions = [0, 1]
  return %r : tensor<f32>
}

// -----

func.func @order_matters(%a: tensor<4x6xi32>, %b: tensor<4x2xi32>, %sum: tensor<i32>) -> (tensor<i32>, tensor<i32>, tensor<i32>) {
  // expected-remark @+1 {{not tiled: the tiles would combine its elements in another order}}
  %r = linalg.reduce { arith.subi } ins(%a : tensor<4x6xi32>) outs(%sum : tensor<i32>) dimensions = [0, 1]
  // expected-remark @+1 {{tiled 'linalg.reduce' with scf.for: d0 by 2, d1 by 2}}
  %whole_rows = linalg.reduce { arith.subi } ins(%b : tensor<4x2xi32>) outs(%sum : tensor<i32>) dimensions = [0, 1]
  // expected-remark @+1 {{not tiled: the tiles would combine its elements in another order}}
  %no_overflow = linalg.reduce ins(%a : tensor<4x6xi32>) outs(%sum : tensor<i32>) dimensions = [0, 1] (%x: i32, %y: i32) {
    %z = arith.addi %x, %y overflow<nsw> : i32
    linalg.yield %z : i32
  }
  return %r, %whole_rows, %no_overflow : tensor<i32>, tensor<i32>, tensor<i32>
}

// -----

func.func @repeats(%a: tensor<6xf32>) -> tensor<6xf32> {
  // expected-remark @+1 {{not tiled: the subscript 'd0 floordiv 3' of %a does not map a tile of its loops to a slice; tile by a multiple or a divisor of 3}}
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i floordiv 3)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%a : tensor<6xf32>) outs(%a : tensor<6xf32>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  } -> tensor<6xf32>
  return %r : tensor<6xf32>
}

// -----

func.func @unfit(%m: memref<4xf32, affine_map<(i) -> (i mod 2)>>, %x: f32, %a: tensor<4xf32>, %sparse: tensor<4xf32, "coo">, %none: tensor<4x0xf32>, %one: tensor<f32>) {
  // expected-remark @+1 {{not tiled: %m is not a ranked memref with strides}}
  linalg.fill ins(%x : f32) outs(%m : memref<4xf32, affine_map<(i) -> (i mod 2)>>)
  // expected-remark @+1 {{not tiled: it normalizes over dimension 0}}
  %0 = linalg.softmax dimension(0) ins(%a : tensor<4xf32>) outs(%a : tensor<4xf32>) -> tensor<4xf32>
  // expected-remark @+1 {{not tiled: %sparse is not a ranked tensor without an encoding}}
  %1 = linalg.copy ins(%sparse : tensor<4xf32, "coo">) outs(%a : tensor<4xf32>) -> tensor<4xf32>
  // expected-remark @+1 {{not tiled: %none has no elements to take a slice of}}
  %2 = linalg.fill ins(%x : f32) outs(%none : tensor<4x0xf32>) -> tensor<4x0xf32>
  // expected-remark @+1 {{not tiled: 'sizes' cuts none of its 0 loops}}
  %3 = linalg.fill ins(%x : f32) outs(%one : tensor<f32>) -> tensor<f32>
  return
}

// -----

// Tiles of one loop keep the order of the points. Tiles of two do not.
func.func @prints(%row: tensor<4xf32>, %square: tensor<4x4xf32>) {
  // expected-remark @+1 {{tiled 'linalg.generic' with scf.for: d0 by 2}}
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%row : tensor<4xf32>) {
  ^bb0(%y: f32):
    vector.print %y : f32
    linalg.yield %y : f32
  } -> tensor<4xf32>
  // expected-remark @+1 {{not tiled: its body has 'vector.print', whose effects would happen in another order}}
  %1 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]} outs(%square : tensor<4x4xf32>) {
  ^bb0(%y: f32):
    // expected-note @+1 {{this op has effects}}
    vector.print %y : f32
    linalg.yield %y : f32
  } -> tensor<4x4xf32>
  return
}

// -----

func.func @winograd(%filter: tensor<2x3x3x5xf32>, %out: tensor<6x6x5x2xf32>) -> tensor<6x6x5x2xf32> {
  // expected-remark @+1 {{not tiled: it transforms each Winograd tile as a whole}}
  %r = linalg.winograd_filter_transform fmr(F_4_3) ins(%filter : tensor<2x3x3x5xf32>) outs(%out : tensor<6x6x5x2xf32>) -> tensor<6x6x5x2xf32>
  return %r : tensor<6x6x5x2xf32>
}
