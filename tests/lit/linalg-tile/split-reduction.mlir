// A split reduction has partial results that start from the neutral element. The init enters once, in the merge.
// RUN: pyopt %s --split-input-file --linalg-tile="sizes=4 split-reduction" --explain --verify-diagnostics --check-results | FileCheck %s
// RUN: pyopt %s --split-input-file --linalg-tile="sizes=4 split-reduction loop=forall" --check-results | FileCheck %s --check-prefix=THREADS

// scf.for keeps a partial result for each position in a tile, and scf.forall one for each tile.
// CHECK-LABEL: @sum
// CHECK:         %[[ZERO:.*]] = arith.constant -0.000000e+00 : f32
// CHECK:         %[[START:.*]] = linalg.fill ins(%[[ZERO]] : f32) {{.*}} -> tensor<4xf32>
// CHECK:         %[[PARTS:.*]] = scf.for {{.*}} iter_args(%{{.*}} = %[[START]])
// CHECK:           iterator_types = ["parallel"]
// CHECK:         linalg.reduce {{.*}}ins(%[[PARTS]] : tensor<4xf32>) outs(%arg1 : tensor<f32>)
// THREADS-LABEL: @sum
// THREADS:         %[[PARTS:.*]] = scf.forall (%{{.*}}) in (3) {{.*}} -> (tensor<3xf32>)
// THREADS:           linalg.reduce {{.*}}ins(%{{.*}} : tensor<?xf32>)
// THREADS:         linalg.reduce {{.*}}ins(%[[PARTS]] : tensor<3xf32>) outs(%arg1 : tensor<f32>)
func.func @sum(%x: tensor<10xf32>, %init: tensor<f32>) -> tensor<f32> {
  // expected-remark @+1 {{its reduction is split into 4 partial results and a merge, so rounding may change}}
  %r = linalg.reduce { arith.addf } ins(%x : tensor<10xf32>) outs(%init : tensor<f32>) dimensions = [0]
  return %r : tensor<f32>
}

// -----

// With fewer elements than a tile, or none, some partial results stay neutral.
// CHECK-LABEL: @least
// CHECK:         arith.constant 127 : i8
// ARGS: @least(tensor<9xi8>, _)
// ARGS: @least(tensor<1xi8>, _)
// ARGS: @least(tensor<0xi8>, _)
func.func @least(%x: tensor<?xi8>, %init: tensor<i8>) -> tensor<i8> {
  // expected-remark @+1 {{partial results and a merge, which is exact}}
  %r = linalg.reduce { arith.minsi } ins(%x : tensor<?xi8>) outs(%init : tensor<i8>) dimensions = [0]
  return %r : tensor<i8>
}

// -----

// The neutral element is infinite, so the promise that nothing is has to go.
// CHECK-LABEL: @promises_no_infinity
// CHECK-NOT:     fastmath
// CHECK:         return
func.func @promises_no_infinity(%x: tensor<10xf32>, %init: tensor<f32>) -> tensor<f32> {
  // expected-remark @+1 {{which is exact}}
  %r = linalg.reduce { arith.maximumf {fastmath = #arith.fastmath<ninf>} } ins(%x : tensor<10xf32>) outs(%init : tensor<f32>) dimensions = [0]
  return %r : tensor<f32>
}

// -----

func.func @no_parts(%x: tensor<10xi32>, %init: tensor<i32>, %m: memref<10xi32>, %sum: memref<i32>) -> (tensor<i32>, tensor<10xi32>) {
  // expected-remark @+1 {{not tiled: its body is no plain sum, product, minimum, maximum or bitwise reduction, so it has no partial results}}
  %r = linalg.reduce { arith.subi } ins(%x : tensor<10xi32>) outs(%init : tensor<i32>) dimensions = [0]
  // expected-remark @+1 {{not tiled: partial results are made only of tensors}}
  linalg.reduce { arith.addi } ins(%m : memref<10xi32>) outs(%sum : memref<i32>) dimensions = [0]
  // expected-remark-re @+1 {{tiled 'linalg.add' with scf.for: d0 by 4{{$}}}}
  %plain = linalg.add ins(%x, %x : tensor<10xi32>, tensor<10xi32>) outs(%x : tensor<10xi32>) -> tensor<10xi32>
  return %r, %plain : tensor<i32>, tensor<10xi32>
}

// -----

// This type has no negative zero.
func.func @narrow_float(%x: tensor<10xf8E4M3FNUZ>, %init: tensor<f8E4M3FNUZ>) -> tensor<f8E4M3FNUZ> {
  // expected-remark @+1 {{not tiled: no neutral element of type f8E4M3FNUZ is known to start from}}
  %r = linalg.reduce { arith.addf } ins(%x : tensor<10xf8E4M3FNUZ>) outs(%init : tensor<f8E4M3FNUZ>) dimensions = [0]
  return %r : tensor<f8E4M3FNUZ>
}
