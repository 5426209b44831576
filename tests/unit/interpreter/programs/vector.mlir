// Transfers with every kind of map, mask and overhang; reductions; and the ops that move lanes about.

func.func @reads(%a: memref<4x5x6xi32>, %at: index) -> (vector<4x3xi32>, vector<2x4xi32>, vector<3x2xi32>, vector<i32>, vector<3xi32>) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %pad = arith.constant -1 : i32
  %turned = vector.transfer_read %a[%c2, %c1, %at], %pad {permutation_map = affine_map<(i, j, k) -> (k, i)>} : memref<4x5x6xi32>, vector<4x3xi32>
  %spread = vector.transfer_read %a[%c1, %at, %c1], %pad {in_bounds = [true, false], permutation_map = affine_map<(i, j, k) -> (0, j)>} : memref<4x5x6xi32>, vector<2x4xi32>
  %mask = vector.create_mask %c1, %c2 : vector<2x3xi1>
  %masked = vector.transfer_read %a[%c1, %c1, %c1], %pad, %mask {permutation_map = affine_map<(i, j, k) -> (k, j)>} : memref<4x5x6xi32>, vector<3x2xi32>
  %one = vector.transfer_read %a[%c1, %c2, %at], %pad : memref<4x5x6xi32>, vector<i32>
  %loaded = vector.load %a[%c1, %c2, %at] : memref<4x5x6xi32>, vector<3xi32>
  return %turned, %spread, %masked, %one, %loaded : vector<4x3xi32>, vector<2x4xi32>, vector<3x2xi32>, vector<i32>, vector<3xi32>
}

func.func @writes(%t: tensor<4x5x3xf32>, %a: memref<8xf32>, %v: vector<2x3x4xf32>, %w: vector<4xf32>, %at: index) -> (tensor<4x5x3xf32>, vector<4xf32>) {
  %c1 = arith.constant 1 : index
  %c6 = arith.constant 6 : index
  %r = vector.transfer_write %v, %t[%c1, %at, %c1] {permutation_map = affine_map<(i, j, k) -> (k, i, j)>} : vector<2x3x4xf32>, tensor<4x5x3xf32>
  %mask = vector.constant_mask [2] : vector<4xi1>
  %tail = vector.maskedload %a[%c6], %mask, %w : memref<8xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.maskedstore %a[%c6], %mask, %w : memref<8xf32>, vector<4xi1>, vector<4xf32>
  vector.store %tail, %a[%c1] : memref<8xf32>, vector<4xf32>
  vector.mask %mask { vector.transfer_write %w, %a[%at] : vector<4xf32>, memref<8xf32> } : vector<4xi1>
  %again = affine.vector_load %a[%at + 1] : memref<8xf32>, vector<4xf32>
  return %r, %again : tensor<4x5x3xf32>, vector<4xf32>
}

func.func @reductions(%v: vector<5xf32>, %n: vector<5xi32>, %start: f32) -> (f32, f32, i32, i32, i32) {
  %sum = vector.reduction <mul>, %v, %start : vector<5xf32> into f32
  %least = vector.reduction <minimumf>, %v : vector<5xf32> into f32
  %parity = vector.reduction <xor>, %n : vector<5xi32> into i32
  %most = vector.reduction <maxui>, %n : vector<5xi32> into i32
  %mask = vector.constant_mask [3] : vector<5xi1>
  %some = vector.mask %mask { vector.reduction <add>, %n : vector<5xi32> into i32 } : vector<5xi1> -> i32
  return %sum, %least, %parity, %most, %some : f32, f32, i32, i32, i32
}

func.func @products(%a: vector<2x3xi32>, %b: vector<4x3xi32>, %c: vector<4x2xi32>, %x: vector<4xi32>, %y: vector<2xi32>) -> (vector<4x2xi32>, vector<4x2xi32>) {
  %contracted = vector.contract {
    indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (j, k)>, affine_map<(i, j, k) -> (j, i)>],
    iterator_types = ["parallel", "parallel", "reduction"]} %a, %b, %c : vector<2x3xi32>, vector<4x3xi32> into vector<4x2xi32>
  %outer = vector.outerproduct %x, %y, %c : vector<4xi32>, vector<2xi32>
  return %contracted, %outer : vector<4x2xi32>, vector<4x2xi32>
}

func.func @lanes(%v: vector<3x4xf32>, %x: f32, %at: index) -> (vector<2x6xf32>, vector<3x4xf32>, vector<8xf32>, vector<2x4xindex>) {
  %turned = vector.transpose %v, [1, 0] : vector<3x4xf32> to vector<4x3xf32>
  %recut = vector.shape_cast %turned : vector<4x3xf32> to vector<2x6xf32>
  %part = vector.extract_strided_slice %v {offsets = [1, 2], sizes = [2, 2], strides = [1, 1]} : vector<3x4xf32> to vector<2x2xf32>
  %moved = vector.insert_strided_slice %part, %v {offsets = [0, 1], strides = [1, 1]} : vector<2x2xf32> into vector<3x4xf32>
  %row = vector.extract %v[2] : vector<4xf32> from vector<3x4xf32>
  %changed = vector.insert %x, %row[%at] : f32 into vector<4xf32>
  %shuffled = vector.shuffle %row, %changed [7, 0, 2, 5] : vector<4xf32>, vector<4xf32>
  %fused = vector.fma %row, %changed, %shuffled : vector<4xf32>
  %woven = vector.interleave %fused, %shuffled : vector<4xf32> -> vector<8xf32>
  %steps = vector.step : vector<4xindex>
  %spread = vector.broadcast %steps : vector<4xindex> to vector<2x4xindex>
  return %recut, %moved, %woven, %spread : vector<2x6xf32>, vector<3x4xf32>, vector<8xf32>, vector<2x4xindex>
}
