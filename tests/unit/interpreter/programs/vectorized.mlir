// What a vectorizer makes: masks, permuted transfers on tensors, products of narrow types, gathers and bit casts.

#mk = affine_map<(m, n, k) -> (m, k)>
#nk = affine_map<(m, n, k) -> (n, k)>
#nm = affine_map<(m, n, k) -> (n, m)>

func.func @ragged_tiles(%a: tensor<5x7xf32>, %b: tensor<7x5xf32>) -> (tensor<7x5xf32>, tensor<7x5xf32>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c5 = arith.constant 5 : index
  %c7 = arith.constant 7 : index
  %pad = arith.constant 9.0 : f32
  %r:2 = scf.for %j = %c0 to %c7 step %c4 iter_args(%t = %b, %before = %b) -> (tensor<7x5xf32>, tensor<7x5xf32>) {
    %left = arith.subi %c7, %j : index
    %m = vector.create_mask %c5, %left : vector<8x4xi1>
    %v = vector.mask %m { vector.transfer_read %a[%c0, %j], %pad {in_bounds = [true, true]} : tensor<5x7xf32>, vector<8x4xf32> } : vector<8x4xi1> -> vector<8x4xf32>
    %n = vector.create_mask %left, %c5 : vector<4x8xi1>
    %w = vector.transpose %v, [1, 0] : vector<8x4xf32> to vector<4x8xf32>
    %u = vector.transfer_write %w, %t[%j, %c0], %n {in_bounds = [true, true]} : vector<4x8xf32>, tensor<7x5xf32>
    scf.yield %u, %before : tensor<7x5xf32>, tensor<7x5xf32>
  }
  return %r#0, %r#1 : tensor<7x5xf32>, tensor<7x5xf32>
}

func.func @products(%a: tensor<3x4xi8>, %b: tensor<2x4xi8>, %c: tensor<2x3xi32>, %x: tensor<3xf32>, %y: tensor<3x3xf32>)
    -> (tensor<2x3xi32>, tensor<3x3xf32>) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %zero = arith.constant 0 : i8
  %wide = arith.constant 0 : i32
  %pad = arith.constant 0.0 : f32
  %large = arith.constant dense<-50> : vector<3x4xi8>
  %u = vector.transfer_read %a[%c0, %c0], %zero : tensor<3x4xi8>, vector<3x4xi8>
  %scaled = arith.muli %u, %large : vector<3x4xi8>
  %v = vector.transfer_read %b[%c0, %c0], %zero : tensor<2x4xi8>, vector<2x4xi8>
  %w = vector.transfer_read %c[%c0, %c0], %wide : tensor<2x3xi32>, vector<2x3xi32>
  %lhs = arith.extsi %scaled : vector<3x4xi8> to vector<3x4xi32>
  %rhs = arith.extsi %v : vector<2x4xi8> to vector<2x4xi32>
  %p = vector.contract {indexing_maps = [#mk, #nk, #nm], iterator_types = ["parallel", "parallel", "reduction"]} %lhs, %rhs, %w : vector<3x4xi32>, vector<2x4xi32> into vector<2x3xi32>
  %r = vector.transfer_write %p, %c[%c0, %c0] : vector<2x3xi32>, tensor<2x3xi32>
  %row = vector.transfer_read %x[%c0], %pad : tensor<3xf32>, vector<3xf32>
  %acc = vector.transfer_read %y[%c0, %c0], %pad : tensor<3x3xf32>, vector<3x3xf32>
  %m = vector.create_mask %c2, %c2 : vector<3x3xi1>
  %o = vector.mask %m { vector.outerproduct %row, %row, %acc : vector<3xf32>, vector<3xf32> } : vector<3x3xi1> -> vector<3x3xf32>
  %s = vector.transfer_write %o, %y[%c0, %c0] : vector<3x3xf32>, tensor<3x3xf32>
  return %r, %s : tensor<2x3xi32>, tensor<3x3xf32>
}

func.func @gathered(%a: memref<4x3xf32>, %at: memref<4xi32>, %out: memref<4xf32>, %bytes: memref<16xi8>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %mask = arith.constant dense<[true, false, true, true]> : vector<4xi1>
  %otherwise = arith.constant dense<7.0> : vector<4xf32>
  %lanes = vector.load %at[%c0] : memref<4xi32>, vector<4xi32>
  %v = vector.gather %a[%c1, %c1] [%lanes], %mask, %otherwise : memref<4x3xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.store %v, %out[%c0] : memref<4xf32>, vector<4xf32>
  %to = arith.constant dense<[4, 0, 1, 9]> : vector<4xi32>
  vector.scatter %a[%c0, %c1] [%to], %mask, %v : memref<4x3xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32>
  %b = vector.bitcast %v : vector<4xf32> to vector<16xi8>
  vector.store %b, %bytes[%c0] : memref<16xi8>, vector<16xi8>
  return
}
