// Each rule of the dialect refuses an op that breaks it, and says why.
// RUN: pyopt %s --split-input-file --verify-diagnostics

func.func @f(%a: i32) {
  // expected-error @+1 {{needs its source to be f32 or a vector of that, but it is i32}}
  vector.broadcast %a : i32 to vector<2xf32>
  return
}

// -----

func.func @f(%a: vector<1x2xf32>) {
  // expected-error @+1 {{cannot broadcast vector<1x2xf32> to vector<2xf32>, whose rank is lower}}
  vector.broadcast %a : vector<1x2xf32> to vector<2xf32>
  return
}

// -----

func.func @f(%a: vector<[1]xf32>) {
  // expected-error @+1 {{cannot broadcast vector<[1]xf32> to vector<[6]xf32>: only a fixed dimension of size 1 stretches}}
  vector.broadcast %a : vector<[1]xf32> to vector<[6]xf32>
  return
}

// -----

func.func @f(%a: vector<6xf32>) {
  // expected-error @+1 {{needs vector<6xf32> and vector<2x3xi32> to have one element type}}
  vector.shape_cast %a : vector<6xf32> to vector<2x3xi32>
  return
}

// -----

func.func @f(%a: vector<6xf32>) {
  // expected-error @+1 {{cannot turn 6 elements into 4}}
  vector.shape_cast %a : vector<6xf32> to vector<2x2xf32>
  return
}

// -----

func.func @f(%a: vector<[6]xf32>) {
  // expected-error @+1 {{needs vector<[6]xf32> and vector<2x3xf32> to have equally many scalable dimensions}}
  vector.shape_cast %a : vector<[6]xf32> to vector<2x3xf32>
  return
}

// -----

func.func @f(%a: vector<2x6xf32>) {
  // expected-error @+1 {{needs vector<2x6xf32> and vector<4x6xf16> to differ only in their last dimension and element type}}
  vector.bitcast %a : vector<2x6xf32> to vector<4x6xf16>
  return
}

// -----

func.func @f(%a: vector<6xf32>) {
  // expected-error @+1 {{cannot turn rows of 192 bits into rows of 96}}
  vector.bitcast %a : vector<6xf32> to vector<6xf16>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{needs its result to be a vector of rank 1 whose element is index, but it is vector<4xi32>}}
  vector.step : vector<4xi32>
  return
}

// -----

func.func @f(%a: f32) {
  // expected-error @+1 {{has 2 values as 'elements', but 3 types}}
  vector.from_elements %a, %a : vector<3xf32>
  return
}

// -----

func.func @f(%a: vector<2x6xf32>) {
  // expected-error @+1 {{needs a permutation of the 2 dimensions of vector<2x6xf32>}}
  vector.transpose %a, [1, 1] : vector<2x6xf32> to vector<6x6xf32>
  return
}

// -----

func.func @f(%a: vector<2x6xf32>) {
  // expected-error @+1 {{gives vector<6x2xf32>, but its result is vector<2x6xf32>}}
  vector.transpose %a, [1, 0] : vector<2x6xf32> to vector<2x6xf32>
  return
}

// -----

func.func @f(%a: vector<3xf32>) {
  // expected-error @+1 {{needs at least one position in its mask}}
  vector.shuffle %a, %a [] : vector<3xf32>, vector<3xf32>
  return
}

// -----

func.func @f(%a: vector<3xf32>) {
  // expected-error @+1 {{picks position 6, but its operands have 6 together}}
  vector.shuffle %a, %a [6] : vector<3xf32>, vector<3xf32>
  return
}

// -----

func.func @f(%a: vector<3x5xf32>, %b: vector<3x6xf32>) {
  // expected-error @+1 {{needs vector<3x5xf32> and vector<3x6xf32> to differ only in their first dimension}}
  vector.shuffle %a, %b [0] : vector<3x5xf32>, vector<3x6xf32>
  return
}

// -----

func.func @f(%a: vector<3xf32>) {
  // expected-error @+1 {{needs its result to be vector<6xf32>, to match 'lhs', but it is vector<3xf32>}}
  vector.interleave %a, %a : vector<3xf32> -> vector<3xf32>
  return
}

// -----

func.func @f(%a: vector<3xf32>) {
  // expected-error @+1 {{needs the last dimension of vector<3xf32> to be even}}
  vector.deinterleave %a : vector<3xf32> -> vector<1xf32>
  return
}

// -----

func.func @f(%a: vector<3xf32>) {
  // expected-error @+1 {{has the position 3, which is outside dimension 0 of vector<3xf32>}}
  vector.extract %a[3] : f32 from vector<3xf32>
  return
}

// -----

func.func @f(%a: vector<3xf32>) {
  // expected-error @+1 {{has a position in 2 dimensions, but vector<3xf32> has 1}}
  vector.extract %a[0, 0] : f32 from vector<3xf32>
  return
}

// -----

func.func @f(%a: vector<3xf32>) {
  // expected-error @+1 {{takes a scalar in place of vector<f32>}}
  vector.extract %a[1] : vector<f32> from vector<3xf32>
  return
}

// -----

func.func @f(%a: vector<3x5xf32>) {
  // expected-error @+1 {{gives vector<5xf32>, but its result is f32}}
  vector.extract %a[0] : f32 from vector<3x5xf32>
  return
}

// -----

func.func @f(%a: vector<3xf32>, %i: index) {
  // expected-error @+1 {{has 1 index operand, but static_position calls for 0}}
  "vector.extract"(%a, %i) <{static_position = array<i64: 0>}> : (vector<3xf32>, index) -> f32
  return
}

// -----

func.func @f(%x: f32, %a: vector<3x5xf32>) {
  // expected-error @+1 {{inserts f32, but its position leaves 1 dimension of vector<3x5xf32>}}
  vector.insert %x, %a[0] : f32 into vector<3x5xf32>
  return
}

// -----

func.func @f(%a: vector<[8]xf32>) {
  // expected-error @+1 {{needs its position, 3, to be a multiple of the length of vector<2xf32>}}
  vector.scalable.extract %a[3] : vector<2xf32> from vector<[8]xf32>
  return
}

// -----

func.func @f(%a: vector<6xf32>) {
  // expected-error @+1 {{needs equally many offsets, sizes and strides, and at most 1 of each}}
  vector.extract_strided_slice %a {offsets = [0, 0], sizes = [1], strides = [1]} : vector<6xf32> to vector<1xf32>
  return
}

// -----

func.func @f(%a: vector<6xf32>) {
  // expected-error @+1 {{takes only strides of 1}}
  vector.extract_strided_slice %a {offsets = [0], sizes = [2], strides = [2]} : vector<6xf32> to vector<2xf32>
  return
}

// -----

func.func @f(%a: vector<6xf32>) {
  // expected-error @+1 {{cannot fit 2 elements at offset 5 in dimension 0 of vector<6xf32>}}
  vector.extract_strided_slice %a {offsets = [5], sizes = [2], strides = [1]} : vector<6xf32> to vector<2xf32>
  return
}

// -----

func.func @f(%a: vector<6xf32>) {
  // expected-error @+1 {{gives vector<2xf32>, but its result is vector<3xf32>}}
  vector.extract_strided_slice %a {offsets = [0], sizes = [2], strides = [1]} : vector<6xf32> to vector<3xf32>
  return
}

// -----

func.func @f(%a: vector<[6]xf32>) {
  // expected-error @+1 {{needs vector<[2]xf32> and vector<[6]xf32> to agree in each dimension that is scalable}}
  vector.extract_strided_slice %a {offsets = [0], sizes = [2], strides = [1]} : vector<[6]xf32> to vector<[2]xf32>
  return
}

// -----

func.func @f(%a: vector<1x2xf32>, %b: vector<6xf32>) {
  // expected-error @+1 {{cannot insert vector<1x2xf32> into vector<6xf32>, whose rank is lower}}
  vector.insert_strided_slice %a, %b {offsets = [0], strides = [1, 1]} : vector<1x2xf32> into vector<6xf32>
  return
}

// -----

func.func @f(%a: vector<2xf32>, %b: vector<3x6xf32>) {
  // expected-error @+1 {{needs 2 offsets and 1 stride}}
  vector.insert_strided_slice %a, %b {offsets = [0], strides = [1]} : vector<2xf32> into vector<3x6xf32>
  return
}

// -----

func.func @f(%a: vector<2xf32>, %b: vector<3x6xf32>) {
  // expected-error @+1 {{cannot fit 1 element at offset 3 in dimension 0 of vector<3x6xf32>}}
  vector.insert_strided_slice %a, %b {offsets = [3, 0], strides = [1]} : vector<2xf32> into vector<3x6xf32>
  return
}

// -----

func.func @f(%a: vector<3x5xf32>) {
  // expected-error @+1 {{reduces one dimension, but vector<3x5xf32> has 2; vector.multi_reduction takes more}}
  vector.reduction <add>, %a : vector<3x5xf32> into f32
  return
}

// -----

func.func @f(%a: vector<3xf32>) {
  // expected-error @+1 {{cannot combine values of type f32 with 'xor'}}
  vector.reduction <xor>, %a : vector<3xf32> into f32
  return
}

// -----

func.func @f(%a: vector<3x5xf32>, %x: f32) {
  // expected-error @+1 {{needs its result to be vector<3xf32>, to match 'source' and 'reduction_dims', but it is f32}}
  vector.multi_reduction <add>, %a, %x [1] : vector<3x5xf32> to f32
  return
}

// -----

func.func @f(%a: vector<3x5xf32>, %b: vector<3xf32>) {
  // expected-error @+1 {{scans along dimension 2, which vector<3x5xf32> does not have}}
  vector.scan <add>, %a, %b {inclusive = true, reduction_dim = 2} : vector<3x5xf32>, vector<3xf32>
  return
}

// -----

func.func @f(%a: vector<3x5xf32>, %b: vector<3xf32>) {
  // expected-error @+1 {{needs its initial value to be vector<3x5xf32> without dimension 0, but it is vector<3xf32>}}
  vector.scan <add>, %a, %b {inclusive = true, reduction_dim = 0} : vector<3x5xf32>, vector<3xf32>
  return
}

// -----

func.func @f(%a: vector<3xf32>) {
  // expected-error @+1 {{needs 2 types after its colon, but gives 1 type}}
  vector.outerproduct %a, %a : vector<3xf32>
  return
}

// -----

func.func @f(%a: vector<3x5xf32>, %x: f32) {
  // expected-error @+1 {{needs its first operand to be a vector of rank 1, but it is vector<3x5xf32>}}
  vector.outerproduct %a, %x : vector<3x5xf32>, f32
  return
}

// -----

func.func @f(%a: vector<3xf32>, %b: vector<3x5xf32>) {
  // expected-error @+1 {{needs its second operand to be a scalar or a vector of rank 1, but it is vector<3x5xf32>}}
  vector.outerproduct %a, %b : vector<3xf32>, vector<3x5xf32>
  return
}

// -----

func.func @f(%a: vector<[3]xf32>, %b: vector<5xf32>) {
  // expected-error @+1 {{takes a scalable first operand only with a scalable second one}}
  vector.outerproduct %a, %b : vector<[3]xf32>, vector<5xf32>
  return
}

// -----

func.func @f(%a: vector<3xf32>) {
  // expected-error @+1 {{gives vector<3x3xf32>, but its result is vector<9xf32>}}
  "vector.outerproduct"(%a, %a) : (vector<3xf32>, vector<3xf32>) -> vector<9xf32>
  return
}

// -----

func.func @f(%a: vector<3xf32>, %x: f32) {
  // expected-error @+1 {{starts with a dictionary of its indexing_maps and iterator_types, not with []}}
  vector.contract [] %a, %a, %x : vector<3xf32>, vector<3xf32> into f32
  return
}

// -----

func.func @f(%a: vector<3xf32>, %x: f32) {
  // expected-error @+1 {{takes "parallel" and "reduction" as iterator types, not "window"}}
  vector.contract {indexing_maps = [], iterator_types = ["window"]} %a, %a, %x : vector<3xf32>, vector<3xf32> into f32
  return
}

// -----

func.func @f(%a: vector<3xf32>, %x: f32) {
  // expected-error @+1 {{needs an indexing map for each of its 3 operands, but has 1}}
  vector.contract {indexing_maps = [affine_map<(k) -> (k)>], iterator_types = ["reduction"]} %a, %a, %x : vector<3xf32>, vector<3xf32> into f32
  return
}

// -----

func.func @f(%a: vector<3xf32>, %x: f32) {
  // expected-error @+1 {{needs indexing map 2 to take 1 loop to 0 subscripts}}
  vector.contract {indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> (k)>], iterator_types = ["reduction"]} %a, %a, %x : vector<3xf32>, vector<3xf32> into f32
  return
}

// -----

func.func @f(%a: vector<3xf32>, %x: f32) {
  // expected-error @+1 {{needs indexing map 0 to pick different loops, without symbols, but it is affine_map<(d0) -> (d0 + 1)>}}
  vector.contract {indexing_maps = [affine_map<(k) -> (k + 1)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>], iterator_types = ["reduction"]} %a, %a, %x : vector<3xf32>, vector<3xf32> into f32
  return
}

// -----

func.func @f(%a: vector<3xf32>) {
  // expected-error @+1 {{needs a reduction loop that both of its factors run along}}
  vector.contract {indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> (k)>], iterator_types = ["parallel"]} %a, %a, %a : vector<3xf32>, vector<3xf32> into vector<3xf32>
  return
}

// -----

func.func @f(%a: vector<3xf32>) {
  // expected-error @+1 {{has a loop that neither of its factors runs along}}
  vector.contract {indexing_maps = [affine_map<(m, k) -> (k)>, affine_map<(m, k) -> (k)>, affine_map<(m, k) -> (m)>], iterator_types = ["parallel", "reduction"]} %a, %a, %a : vector<3xf32>, vector<3xf32> into vector<3xf32>
  return
}

// -----

func.func @f(%a: vector<3xf32>, %b: vector<5xf32>, %x: f32) {
  // expected-error @+1 {{runs loop 0 5 times, but vector<3xf32> has 3 elements along it}}
  vector.contract {indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>], iterator_types = ["reduction"]} %a, %b, %x : vector<3xf32>, vector<5xf32> into f32
  return
}

// -----

func.func @f(%a: vector<3xf32>) {
  // expected-error @+1 {{needs its accumulator to be a scalar, but it is vector<3xf32>}}
  vector.contract {indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> (k)>], iterator_types = ["reduction"]} %a, %a, %a : vector<3xf32>, vector<3xf32> into vector<3xf32>
  return
}

// -----

func.func @f(%a: vector<3xui8>, %x: i32) {
  // expected-error @+1 {{multiplies only signless integers, not ui8}}
  vector.contract {indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>], iterator_types = ["reduction"]} %a, %a, %x : vector<3xui8>, vector<3xui8> into i32
  return
}

// -----

func.func @f(%m: memref<*xf32>, %x: f32) {
  // expected-error @+1 {{needs a ranked memref or tensor, not memref<*xf32>}}
  vector.transfer_read %m[], %x : memref<*xf32>, vector<f32>
  return
}

// -----

func.func @f(%m: memref<f32>, %x: f32) {
  // expected-error @+1 {{transfers a vector, not f32}}
  vector.transfer_read %m[], %x : memref<f32>, f32
  return
}

// -----

func.func @f(%m: memref<9xf32>, %x: f32) {
  // expected-error @+1 {{needs 1 subscript for memref<9xf32>, but has 0}}
  vector.transfer_read %m[], %x : memref<9xf32>, vector<3xf32>
  return
}

// -----

func.func @f(%m: memref<9xf32>, %i: index, %x: f32) {
  // expected-error @+1 {{needs a permutation_map, since vector<3x3xf32> has more dimensions than memref<9xf32>}}
  vector.transfer_read %m[%i], %x : memref<9xf32>, vector<3x3xf32>
  return
}

// -----

func.func @f(%m: memref<9xf32>, %i: index, %x: f32) {
  // expected-error @+1 {{needs 'permutation_map' to be an affine map, but it is 0 : i64}}
  vector.transfer_read %m[%i], %x {permutation_map = 0} : memref<9xf32>, vector<3xf32>
  return
}

// -----

func.func @f(%m: memref<9xf32>, %i: index, %x: f32) {
  // expected-error @+1 {{needs a permutation_map from 1 dimension to 1, but it is affine_map<(d0, d1) -> (d1)>}}
  vector.transfer_read %m[%i], %x {permutation_map = affine_map<(r, c) -> (c)>} : memref<9xf32>, vector<3xf32>
  return
}

// -----

func.func @f(%m: memref<9xf32>, %i: index, %x: f32) {
  // expected-error @+1 {{needs a permutation_map without symbols whose results are different dimensions or 0, not affine_map<(d0) -> (d0 * 2)>}}
  vector.transfer_read %m[%i], %x {permutation_map = affine_map<(c) -> (c * 2)>} : memref<9xf32>, vector<3xf32>
  return
}

// -----

func.func @f(%m: memref<9xf32>, %i: index, %x: f32) {
  // expected-error @+1 {{needs 1 flag in in_bounds, but has 2}}
  vector.transfer_read %m[%i], %x {in_bounds = [true, true]} : memref<9xf32>, vector<3xf32>
  return
}

// -----

func.func @f(%m: memref<9xf32>, %i: index, %x: f32) {
  // expected-error @+1 {{has the old attribute 'masked'; its opposite is now called 'in_bounds'}}
  vector.transfer_read %m[%i], %x {masked = [false]} : memref<9xf32>, vector<3xf32>
  return
}

// -----

func.func @f(%m: memref<9xf32>, %i: index, %x: f32) {
  // expected-error @+1 {{needs each row of vector<3xi8> to hold a whole number of f32}}
  vector.transfer_read %m[%i], %x : memref<9xf32>, vector<3xi8>
  return
}

// -----

func.func @f(%m: memref<9xcomplex<f32>>, %i: index, %x: complex<f32>) {
  // expected-error @+1 {{cannot read complex<f32> into a vector}}
  vector.transfer_read %m[%i], %x : memref<9xcomplex<f32>>, vector<2xf32>
  return
}

// -----

func.func @f(%m: memref<vector<1x3xf32>>, %x: vector<1x3xf32>) {
  // expected-error @+1 {{cannot hold the elements of memref<vector<1x3xf32>> in vector<3xf32>, whose rank is lower}}
  vector.transfer_read %m[], %x : memref<vector<1x3xf32>>, vector<3xf32>
  return
}

// -----

func.func @f(%m: memref<f32>, %n: i32) {
  // expected-error @+1 {{needs its padding to be f32, but it is i32}}
  "vector.transfer_read"(%m, %n) <{in_bounds = [], operandSegmentSizes = array<i32: 1, 0, 1, 0>, permutation_map = affine_map<() -> ()>}> : (memref<f32>, i32) -> vector<f32>
  return
}

// -----

func.func @f(%a: vector<3xf32>, %m: memref<f32>) {
  // expected-error @+1 {{cannot broadcast, so its permutation_map may not have a result of 0}}
  vector.transfer_write %a, %m[] {permutation_map = affine_map<() -> (0)>} : vector<3xf32>, memref<f32>
  return
}

// -----

func.func @f(%a: vector<3xf32>, %m: memref<vector<3xf32>>, %k: vector<3xi1>) {
  // expected-error @+1 {{cannot mask vector<3xf32> by a permutation_map with 0 results}}
  vector.transfer_write %a, %m[], %k : vector<3xf32>, memref<vector<3xf32>>
  return
}

// -----

func.func @f(%a: vector<2x3xf32>, %m: memref<vector<2x3xf32>>, %k: vector<3xi1>) {
  // expected-error @+1 {{takes no mask, since the elements of memref<vector<2x3xf32>> are vectors}}
  "vector.transfer_write"(%a, %m, %k) <{in_bounds = [], operandSegmentSizes = array<i32: 1, 1, 0, 1>, permutation_map = affine_map<() -> ()>}> : (vector<2x3xf32>, memref<vector<2x3xf32>>, vector<3xi1>) -> ()
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @+1 {{cannot have a value for each of the 100000000000 elements of vector<100000000000xf32>}}
  vector.from_elements %x : vector<100000000000xf32>
  return
}

// -----

func.func @f(%a: vector<f32>, %t: tensor<f32>) {
  // expected-error @+1 {{needs one result of that type for tensor<f32>}}
  "vector.transfer_write"(%a, %t) <{in_bounds = [], operandSegmentSizes = array<i32: 1, 1, 0, 0>, permutation_map = affine_map<() -> ()>}> : (vector<f32>, tensor<f32>) -> ()
  return
}

// -----

func.func @f(%a: vector<f32>, %m: memref<f32>, %k: vector<3xi1>) {
  // expected-error @+1 {{needs a mask of type vector<1xi1>, but has vector<3xi1>}}
  "vector.transfer_write"(%a, %m, %k) <{in_bounds = [], operandSegmentSizes = array<i32: 1, 1, 0, 1>, permutation_map = affine_map<() -> ()>}> : (vector<f32>, memref<f32>, vector<3xi1>) -> ()
  return
}

// -----

func.func @f(%m: memref<9xf32>, %i: index) {
  // expected-error @+1 {{needs memref<9xf32> and vector<3xi32> to have one element type}}
  vector.load %m[%i] : memref<9xf32>, vector<3xi32>
  return
}

// -----

func.func @f(%m: memref<9xf32>, %i: index) {
  // expected-error @+1 {{needs memref<9xf32> to have at least the rank of vector<3x3xf32>}}
  vector.load %m[%i] : memref<9xf32>, vector<3x3xf32>
  return
}

// -----

func.func @f(%m: memref<9xf32>, %i: index) {
  // expected-error @+1 {{needs 'alignment' to be a power of two, but it is 12 : i64}}
  vector.load %m[%i] {alignment = 12} : memref<9xf32>, vector<3xf32>
  return
}

// -----

func.func @f(%a: vector<3xf32>, %m: memref<9xf32, strided<[2]>>, %i: index) {
  // expected-error @+1 {{needs the last dimension of memref<9xf32, strided<[2]>> to have a stride of 1}}
  vector.store %a, %m[%i] : memref<9xf32, strided<[2]>>, vector<3xf32>
  return
}

// -----

func.func @f(%a: vector<3xf32>, %m: memref<9xf32>, %i: index, %k: vector<5xi1>) {
  // expected-error @+1 {{needs vector<5xi1> to have the shape of vector<3xf32>}}
  vector.maskedstore %m[%i], %k, %a : memref<9xf32>, vector<5xi1>, vector<3xf32>
  return
}

// -----

func.func @f(%a: vector<3xf32>, %m: memref<9xf32>, %i: index, %k: vector<5xi1>) {
  // expected-error @+1 {{needs vector<5xi1> to be as long as vector<3xf32>}}
  vector.compressstore %m[%i], %k, %a : memref<9xf32>, vector<5xi1>, vector<3xf32>
  return
}

// -----

func.func @f(%a: vector<3xf32>, %m: memref<9xf32>, %i: index, %k: vector<3xi1>, %at: vector<5xi8>) {
  // expected-error @+1 {{needs vector<5xi8> to have the shape of vector<3xf32>}}
  vector.scatter %m[%i][%at], %k, %a : memref<9xf32>, vector<5xi8>, vector<3xi1>, vector<3xf32>
  return
}

// -----

func.func @f(%m: memref<9xf32, strided<[2]>>) {
  // expected-error @+1 {{needs memref<9xf32, strided<[2]>> to have the identity layout}}
  vector.type_cast %m : memref<9xf32, strided<[2]>> to memref<vector<9xf32>>
  return
}

// -----

func.func @f(%m: memref<9xf32, 3>) {
  // expected-error @+1 {{needs memref<9xf32, 3> and memref<vector<9xf32>> to be in one memory space}}
  vector.type_cast %m : memref<9xf32, 3> to memref<vector<9xf32>>
  return
}

// -----

func.func @f(%m: memref<9xf32>) {
  // expected-error @+1 {{needs memref<9xf32> and memref<vector<3x3xf32>> to hold the same scalars in the same shape}}
  vector.type_cast %m : memref<9xf32> to memref<vector<3x3xf32>>
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @+1 {{needs 2 sizes for vector<3x5xi1>, but has 1}}
  vector.create_mask %i : vector<3x5xi1>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{sets 6 elements of a dimension that has 5}}
  vector.constant_mask [6] : vector<5xi1>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{must set all of a scalable dimension or none of it}}
  vector.constant_mask [2] : vector<[5]xi1>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{has a size of 0, so all of its sizes must be 0}}
  vector.constant_mask [1, 0] : vector<3x5xi1>
  return
}

// -----

func.func @f(%k: vector<3xi1>, %a: vector<3xf32>) {
  // expected-error @+1 {{cannot mask arith.negf}}
  vector.mask %k { arith.negf %a : vector<3xf32> } : vector<3xi1> -> vector<3xf32>
  return
}

// -----

func.func @f(%k: vector<3xi1>) {
  // expected-error @+1 {{masks only one op}}
  vector.mask %k { vector.print  vector.print } : vector<3xi1>
  return
}

// -----

func.func @f(%k: vector<3xi1>, %a: vector<3xf32>) {
  // expected-error @+1 {{yields (f32), but its results are (i32)}}
  vector.mask %k { vector.reduction <add>, %a : vector<3xf32> into f32 } : vector<3xi1> -> i32
  return
}

// -----

func.func @f(%k: vector<3xi1>, %a: vector<3xf32>, %x: f32) {
  // expected-error @+1 {{must yield the results of the op that it masks}}
  vector.mask %k { vector.reduction <add>, %a : vector<3xf32> into f32  vector.yield %x : f32 } : vector<3xi1> -> f32
  return
}

// -----

func.func @f(%k: vector<5xi1>, %a: vector<3xf32>) {
  // expected-error @+1 {{needs a mask of type vector<3xi1> for vector.reduction, but has vector<5xi1>}}
  vector.mask %k { vector.reduction <add>, %a : vector<3xf32> into f32 } : vector<5xi1> -> f32
  return
}

// -----

func.func @f(%k: vector<3xi1>, %a: vector<3xf32>, %x: f32) {
  // expected-error @+1 {{takes no pass-through value for vector.reduction}}
  vector.mask %k, %x { vector.reduction <add>, %a : vector<3xf32> into f32 } : vector<3xi1> -> f32
  return
}

// -----

func.func @f(%k: vector<3xi1>, %x: f32) {
  // expected-error @+1 {{takes a pass-through value only if it has a result}}
  vector.mask %k, %x { } : vector<3xi1>
  return
}

// -----

func.func @f(%k: vector<3xi1>) {
  // expected-error @+1 {{takes no block arguments}}
  vector.mask %k { ^entry(%x: f32): vector.yield } : vector<3xi1>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @+1 {{prints a string alone, without a value or punctuation}}
  vector.print %x : f32 str "x"
  return
}

// -----

func.func @f(%t: tensor<f32>) {
  // expected-error @+1 {{needs operand 'source' to be a vector or an integer or index or a float, but it is tensor<f32>}}
  vector.print %t : tensor<f32>
  return
}
