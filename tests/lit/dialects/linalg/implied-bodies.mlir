// A named op's body follows from its name, so it must be the one that MLIR builds, and no pass may keep a change in it.
// RUN: pyopt %s --mlir-print-op-generic | FileCheck %s
// RUN: pyopt %s --linalg-tile="ops=linalg.fill_rng_2d sizes=2,2" --explain 2>&1 | FileCheck %s --check-prefix=TILED

// batch_matmul converts as its `cast` says. MLIR 22 sign-extends in batch_reduce_matmul whatever that says.
// CHECK: "linalg.batch_matmul"
// CHECK-COUNT-2: "arith.extui"
// CHECK: "linalg.batch_reduce_matmul"
// CHECK-COUNT-2: "arith.extsi"
func.func @casts(%a: memref<1x2x2xi8>, %batched: memref<1x2x2xi32>, %reduced: memref<2x2xi32>) {
  linalg.batch_matmul {cast = #linalg.type_fn<cast_unsigned>}
    ins(%a, %a : memref<1x2x2xi8>, memref<1x2x2xi8>) outs(%batched : memref<1x2x2xi32>)
  linalg.batch_reduce_matmul {cast = #linalg.type_fn<cast_unsigned>}
    ins(%a, %a : memref<1x2x2xi8>, memref<1x2x2xi8>) outs(%reduced : memref<2x2xi32>)
  return
}

// This body reads its loop indices, to which a tile would have to add its offsets.
// TILED: remark: not tiled: what linalg.fill_rng_2d computes depends on the position
// TILED-LABEL: func.func @random(
// TILED-NOT: scf.for
// TILED: linalg.fill_rng_2d ins({{.*}}) -> tensor<4x4xf32>
func.func @random(%seed: i32, %init: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %low = arith.constant 0.0 : f64
  %high = arith.constant 1.0 : f64
  %r = linalg.fill_rng_2d ins(%low, %high, %seed : f64, f64, i32) outs(%init : tensor<4x4xf32>) -> tensor<4x4xf32>
  return %r : tensor<4x4xf32>
}
