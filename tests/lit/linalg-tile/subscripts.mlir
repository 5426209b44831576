// A subscript that runs backwards, divides or wraps is tiled if each tile reads one slice in the same way.
// RUN: pyopt %s --split-input-file --linalg-tile=sizes=4 --explain --verify-diagnostics --check-results --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: @reversed
// CHECK:         %[[AT:.*]] = affine.apply affine_map<(d0) -> (-d0 + 8)>
// CHECK-NEXT:    tensor.extract_slice %arg0[%[[AT]]] [4] [1]
// CHECK:         indexing_maps = [affine_map<(d0) -> (-d0 + 3)>,
func.func @reversed(%x: tensor<12xi32>, %out: tensor<12xi32>) -> tensor<12xi32> {
  // expected-remark @+1 {{tiled 'linalg.generic'}}
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (11 - i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%x : tensor<12xi32>) outs(%out : tensor<12xi32>) {
  ^bb0(%a: i32, %b: i32):
    linalg.yield %a : i32
  } -> tensor<12xi32>
  return %r : tensor<12xi32>
}

// -----

// The last tile is smaller, so the subscript cannot count down from its end. The slice runs backwards instead.
// CHECK-LABEL: @reversed_ragged
// CHECK:         tensor.extract_slice %arg0[%{{.*}}] [%{{.*}}] [-1]
func.func @reversed_ragged(%x: tensor<10xi32>, %out: tensor<10xi32>) -> tensor<10xi32> {
  // expected-remark @+1 {{tiled 'linalg.generic'}}
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (9 - i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%x : tensor<10xi32>) outs(%out : tensor<10xi32>) {
  ^bb0(%a: i32, %b: i32):
    linalg.yield %a : i32
  } -> tensor<10xi32>
  return %r : tensor<10xi32>
}

// -----

// CHECK-LABEL: @writes_backwards
// CHECK:         %[[AT:.*]] = affine.apply affine_map<(d0) -> (-d0 + 8)>
// CHECK:         tensor.insert_slice %{{.*}} into %{{.*}}[%[[AT]]] [4] [1]
func.func @writes_backwards(%x: tensor<12xi32>, %out: tensor<12xi32>) -> tensor<12xi32> {
  // expected-remark @+1 {{tiled 'linalg.generic'}}
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (11 - i)>], iterator_types = ["parallel"]}
      ins(%x : tensor<12xi32>) outs(%out : tensor<12xi32>) {
  ^bb0(%a: i32, %b: i32):
    linalg.yield %a : i32
  } -> tensor<12xi32>
  return %r : tensor<12xi32>
}

// -----

// CHECK-LABEL: @repeats
// CHECK:         tensor.extract_slice %arg0[%{{.*}}] [2] [1]
// CHECK:         indexing_maps = [affine_map<(d0) -> (d0 floordiv 2)>,
func.func @repeats(%x: tensor<6xi32>, %out: tensor<12xi32>) -> tensor<12xi32> {
  // expected-remark @+1 {{tiled 'linalg.generic'}}
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i floordiv 2)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%x : tensor<6xi32>) outs(%out : tensor<12xi32>) {
  ^bb0(%a: i32, %b: i32):
    linalg.yield %a : i32
  } -> tensor<12xi32>
  return %r : tensor<12xi32>
}

// -----

// CHECK-LABEL: @wraps
// CHECK:         %[[AT:.*]] = affine.apply affine_map<(d0) -> (((d0 floordiv 4) mod 2) * 4)>
// CHECK-NEXT:    tensor.extract_slice %arg0[%[[AT]]] [4] [1]
func.func @wraps(%x: tensor<8xi32>, %out: tensor<16xi32>) -> tensor<16xi32> {
  // expected-remark @+1 {{tiled 'linalg.generic'}}
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i mod 8)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%x : tensor<8xi32>) outs(%out : tensor<16xi32>) {
  ^bb0(%a: i32, %b: i32):
    linalg.yield %a : i32
  } -> tensor<16xi32>
  return %r : tensor<16xi32>
}

// -----

// The second tile reads 4, 5, 0 and 1.
func.func @wraps_in_a_tile(%x: tensor<6xi32>, %out: tensor<12xi32>) -> tensor<12xi32> {
  // expected-remark @+1 {{not tiled: the subscript 'd0 mod 6' of %x does not map a tile of its loops to a slice; tile by a multiple or a divisor of 6}}
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i mod 6)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%x : tensor<6xi32>) outs(%out : tensor<12xi32>) {
  ^bb0(%a: i32, %b: i32):
    linalg.yield %a : i32
  } -> tensor<12xi32>
  return %r : tensor<12xi32>
}

// -----

func.func @writes_every_other(%x: tensor<8xi32>, %out: tensor<15xi32>) -> tensor<15xi32> {
  // expected-remark @+1 {{not tiled: the subscript 'd0 * 2' of %out does not map a tile of its loops to a slice}}
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (2 * i)>], iterator_types = ["parallel"]}
      ins(%x : tensor<8xi32>) outs(%out : tensor<15xi32>) {
  ^bb0(%a: i32, %b: i32):
    %sum = arith.addi %a, %b : i32
    linalg.yield %sum : i32
  } -> tensor<15xi32>
  return %r : tensor<15xi32>
}
