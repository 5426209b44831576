// Structured ops become vector ops, with accumulators in registers and remainders masked or peeled.
// RUN: pyopt %s --linalg-vectorize --check-results | FileCheck %s
// RUN: pyopt %s --linalg-vectorize --explain=json -o /dev/null 2>&1 | FileCheck %s --check-prefix=WHY

// CHECK-LABEL: @accumulator
// CHECK:         scf.for {{.*}} -> (vector<6x16xf32>)
// CHECK-NOT:     vector.transfer_write
// CHECK:         scf.yield
// CHECK:         vector.transfer_write
func.func @accumulator(%a: tensor<6x40xf32>, %b: tensor<40x16xf32>, %c: tensor<6x16xf32>) -> tensor<6x16xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<6x40xf32>, tensor<40x16xf32>) outs(%c : tensor<6x16xf32>) -> tensor<6x16xf32>
  return %r : tensor<6x16xf32>
}

// LLVM would break a carried vector of 13 lanes into scalars.
// CHECK-LABEL: @odd_width
// CHECK:         scf.for {{.*}} -> (vector<6x16xf32>)
func.func @odd_width(%a: tensor<6x40xf32>, %b: tensor<40x13xf32>, %c: tensor<6x13xf32>) -> tensor<6x13xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<6x40xf32>, tensor<40x13xf32>) outs(%c : tensor<6x13xf32>) -> tensor<6x13xf32>
  return %r : tensor<6x13xf32>
}

// CHECK-LABEL: @dynamic
// CHECK:         vector.create_mask
// CHECK:         math.absf %{{.*}} : vector<16xf32>
func.func @dynamic(%x: tensor<?xf32>) -> tensor<?xf32> {
  %r = linalg.abs ins(%x : tensor<?xf32>) outs(%x : tensor<?xf32>) -> tensor<?xf32>
  return %r : tensor<?xf32>
}

// CHECK-LABEL: @overlapping
// CHECK-NEXT:    linalg.abs
// WHY:           "code": "may-alias"
func.func @overlapping(%x: memref<8xf32>, %y: memref<8xf32>) -> () {
  linalg.abs ins(%x : memref<8xf32>) outs(%y : memref<8xf32>)
  return
}

// CHECK-LABEL: @printing
// CHECK-NEXT:    linalg.map
// WHY:           "code": "unsupported-op"
func.func @printing(%x: tensor<8xf32>) -> tensor<8xf32> {
  %r = linalg.map ins(%x : tensor<8xf32>) outs(%x : tensor<8xf32>) (%in: f32, %old: f32) {
    vector.print %in : f32
    linalg.yield %in : f32
  }
  return %r : tensor<8xf32>
}

// CHECK-LABEL: @complex
// CHECK-NEXT:    linalg.copy
// WHY:           "code": "unsupported-type"
func.func @complex(%x: tensor<8xcomplex<f32>>) -> tensor<8xcomplex<f32>> {
  %r = linalg.copy ins(%x : tensor<8xcomplex<f32>>) outs(%x : tensor<8xcomplex<f32>>) -> tensor<8xcomplex<f32>>
  return %r : tensor<8xcomplex<f32>>
}

// CHECK-LABEL: @nothing
// CHECK-NEXT:    linalg.abs
// WHY:           "code": "no-elements"
func.func @nothing(%x: tensor<0xf32>) -> tensor<0xf32> {
  %r = linalg.abs ins(%x : tensor<0xf32>) outs(%x : tensor<0xf32>) -> tensor<0xf32>
  return %r : tensor<0xf32>
}

// CHECK-LABEL: @diagonal
// CHECK-NEXT:    linalg.generic
// WHY:           "code": "compound-subscript"
func.func @diagonal(%v: f32, %x: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i, i)>], iterator_types = ["parallel"]}
      outs(%x : tensor<4x4xf32>) {
  ^bb0(%old: f32):
    linalg.yield %v : f32
  } -> tensor<4x4xf32>
  return %r : tensor<4x4xf32>
}
