// Each group gets sizes from the model of the target, and an scf.forall as its outermost loop.
// RUN: pyopt %s --tile-and-fuse --check-results | FileCheck %s
// RUN: pyopt %s --tile-and-fuse --explain=json -o /dev/null 2>&1 | FileCheck %s --check-prefix=WHY
// RUN: pyopt %s --tile-and-fuse=target=avx512 | FileCheck %s --check-prefix=WIDE
// RUN: pyopt %s --tile-and-fuse=target=neon --check-results -o /dev/null
// RUN: pyopt %s --tile-and-fuse --explain -o /dev/null 2>&1 | FileCheck %s --check-prefix=REMARK

// WIDE:   linalg.abs {{.*}} -> tensor<6x64xf32>
// REMARK: remark: scheduled as a kernel with the elementwise op at {{.*}}: a register tile of 6x16 along d0, d1

// The fill and the activation share the register tile of the matmul.
// CHECK-LABEL: @kernel
// CHECK:         scf.forall
// CHECK:         scf.for
// CHECK:         linalg.fill {{.*}} -> tensor<6x16xf32>
// CHECK:         linalg.generic {{.*}}"reduction"{{.*}} outs(%{{.*}} : tensor<6x16xf32>)
// CHECK:         linalg.abs {{.*}} -> tensor<6x16xf32>
func.func @kernel(%a: tensor<24x40xf32>, %b: tensor<40x64xf32>) -> tensor<24x64xf32> {
  %zero = arith.constant 0.0 : f32
  %e = tensor.empty() : tensor<24x64xf32>
  %c = linalg.fill ins(%zero : f32) outs(%e : tensor<24x64xf32>) -> tensor<24x64xf32>
  %m = linalg.matmul ins(%a, %b : tensor<24x40xf32>, tensor<40x64xf32>) outs(%c : tensor<24x64xf32>) -> tensor<24x64xf32>
  %r = linalg.abs ins(%m : tensor<24x64xf32>) outs(%e : tensor<24x64xf32>) -> tensor<24x64xf32>
  return %r : tensor<24x64xf32>
}

// A batch may be 1, so the tile runs along the static rows.
// CHECK-LABEL: @dynamic_batch
// CHECK:         scf.forall
// CHECK:         linalg.generic {{.*}}"reduction"{{.*}} outs(%{{.*}} : tensor<1x6x16xf32>)
func.func @dynamic_batch(%x: tensor<?x14x8xf32>, %w: tensor<3x8x32xf32>, %c: tensor<?x12x32xf32>) -> tensor<?x12x32xf32> {
  %r = linalg.conv_1d_nwc_wcf ins(%x, %w : tensor<?x14x8xf32>, tensor<3x8x32xf32>)
      outs(%c : tensor<?x12x32xf32>) -> tensor<?x12x32xf32>
  return %r : tensor<?x12x32xf32>
}

// CHECK-LABEL: @small
// CHECK-NOT:     scf.for
// WHY:           "code": "too-small"
func.func @small(%x: tensor<4x6xf32>) -> tensor<4x6xf32> {
  %e = tensor.empty() : tensor<4x6xf32>
  %r = linalg.abs ins(%x : tensor<4x6xf32>) outs(%e : tensor<4x6xf32>) -> tensor<4x6xf32>
  return %r : tensor<4x6xf32>
}

// CHECK-LABEL: @buffers
// CHECK-NEXT:    linalg.abs
// WHY:           "code": "on-buffers"
func.func @buffers(%x: memref<99x99xf32>) -> () {
  linalg.abs ins(%x : memref<99x99xf32>) outs(%x : memref<99x99xf32>)
  return
}
