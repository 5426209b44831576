// Vector ops on constants, splats and masks, and transfers.
// RUN: pyopt %s --canonicalize --check-results --mlir-print-local-scope | FileCheck %s

// Rearranging a splat gives a splat.
// CHECK-LABEL: func.func @splats(
// CHECK-NEXT: %cst = arith.constant dense<7> : vector<4xi32>
// CHECK-NEXT: %0 = vector.broadcast %arg0 : i32 to vector<2x2xi32>
// CHECK-NEXT: %1 = vector.broadcast %arg0 : i32 to vector<4xi32>
// CHECK-NEXT: %2 = vector.broadcast %arg0 : i32 to vector<2xi32>
// CHECK-NEXT: %3 = vector.broadcast %arg1 : i32 to vector<2xi32>
// CHECK-NEXT: return %cst, %1, %2, %0, %3 : vector<4xi32>, vector<4xi32>, vector<2xi32>, vector<2x2xi32>, vector<2xi32>
func.func @splats(%x: i32, %y: i32) -> (vector<4xi32>, vector<4xi32>, vector<2xi32>, vector<2x2xi32>, vector<2xi32>) {
  %k7 = arith.constant 7 : i32
  %r0 = vector.broadcast %k7 : i32 to vector<4xi32>
  %a = vector.broadcast %x : i32 to vector<2x2xi32>
  %r1 = vector.shape_cast %a : vector<2x2xi32> to vector<4xi32>
  %r2 = vector.extract %a[1] : vector<2xi32> from vector<2x2xi32>
  %r3 = vector.insert %r2, %a [0] : vector<2xi32> into vector<2x2xi32>
  %r4 = vector.from_elements %y, %y : vector<2xi32>
  return %r0, %r1, %r2, %r3, %r4 : vector<4xi32>, vector<4xi32>, vector<2xi32>, vector<2x2xi32>, vector<2xi32>
}

// Casts and transposes merge.
// CHECK-LABEL: func.func @chains(
// CHECK-NEXT: %0 = vector.shape_cast %arg0 : vector<2x3xi32> to vector<6x1xi32>
// CHECK-NEXT: %1 = vector.shape_cast %arg0 : vector<2x3xi32> to vector<3x2xi32>
// CHECK-NEXT: %2 = vector.shape_cast %arg1 : vector<6xi32> to vector<2x3xi32>
// CHECK-NEXT: return %arg0, %0, %1, %2 : vector<2x3xi32>, vector<6x1xi32>, vector<3x2xi32>, vector<2x3xi32>
func.func @chains(%v: vector<2x3xi32>, %w: vector<6xi32>) -> (vector<2x3xi32>, vector<6x1xi32>, vector<3x2xi32>, vector<2x3xi32>) {
  %a = vector.transpose %v, [1, 0] : vector<2x3xi32> to vector<3x2xi32>
  %r0 = vector.transpose %a, [1, 0] : vector<3x2xi32> to vector<2x3xi32>
  %b = vector.shape_cast %v : vector<2x3xi32> to vector<1x6xi32>
  %r1 = vector.transpose %b, [1, 0] : vector<1x6xi32> to vector<6x1xi32>
  %r2 = vector.shape_cast %b : vector<1x6xi32> to vector<3x2xi32>
  %d = vector.broadcast %w : vector<6xi32> to vector<1x6xi32>
  %r3 = vector.shape_cast %d : vector<1x6xi32> to vector<2x3xi32>
  return %r0, %r1, %r2, %r3 : vector<2x3xi32>, vector<6x1xi32>, vector<3x2xi32>, vector<2x3xi32>
}

// Parts of constants, of insertions and of listed elements.
// CHECK-LABEL: func.func @elements(
// CHECK-NEXT: %c5_i32 = arith.constant 5 : i32
// CHECK-NEXT: %cst = arith.constant dense<[7, 5]> : vector<2xi32>
// CHECK-NEXT: %0 = vector.extract %arg2[1] : i32 from vector<2xi32>
// CHECK-NEXT: return %c5_i32, %cst, %0, %arg2, %arg0, %arg1 : i32, vector<2xi32>, i32, vector<2xi32>, i32, i32
func.func @elements(%x: i32, %y: i32, %v: vector<2xi32>) -> (i32, vector<2xi32>, i32, vector<2xi32>, i32, i32) {
  %c1 = arith.constant 1 : index
  %k7 = arith.constant 7 : i32
  %a = arith.constant dense<[4, 5]> : vector<2xi32>
  %r0 = vector.extract %a[%c1] : i32 from vector<2xi32>
  %r1 = vector.insert %k7, %a [0] : i32 into vector<2xi32>
  %b = vector.insert %x, %v [0] : i32 into vector<2xi32>
  %r2 = vector.extract %b[1] : i32 from vector<2xi32>
  %e:2 = vector.to_elements %v : vector<2xi32>
  %r3 = vector.from_elements %e#0, %e#1 : vector<2xi32>
  %d = vector.from_elements %x, %y : vector<2xi32>
  %r4, %r5 = vector.to_elements %d : vector<2xi32>
  return %r0, %r1, %r2, %r3, %r4, %r5 : i32, vector<2xi32>, i32, vector<2xi32>, i32, i32
}

// A constant size makes a constant mask, and a full mask is not needed.
// CHECK-LABEL: func.func @masks(
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %0 = vector.constant_mask [2] : vector<4xi1>
// CHECK-NEXT: %1 = vector.reduction <add>, %arg0 : vector<4xi32> into i32
// CHECK-NEXT: vector.store %arg0, %arg1[%c0] : memref<4xi32>, vector<4xi32>
// CHECK-NEXT: return %0, %1 : vector<4xi1>, i32
func.func @masks(%v: vector<4xi32>, %m: memref<4xi32>) -> (vector<4xi1>, i32) {
  %c2 = arith.constant 2 : index
  %c7 = arith.constant 7 : index
  %c0 = arith.constant 0 : index
  %r0 = vector.create_mask %c2 : vector<4xi1>
  %all = vector.create_mask %c7 : vector<4xi1>
  %r1 = vector.mask %all { vector.reduction <add>, %v : vector<4xi32> into i32 } : vector<4xi1> -> i32
  vector.maskedstore %m[%c0], %all, %v : memref<4xi32>, vector<4xi1>, vector<4xi32>
  return %r0, %r1 : vector<4xi1>, i32
}

// Accesses that fit are marked, and then pair up.
// CHECK-LABEL: func.func @transfers(
// CHECK-NEXT: %c4 = arith.constant 4 : index
// CHECK-NEXT: %c7 = arith.constant 7 : index
// CHECK-NEXT: %0 = vector.transfer_write %arg2, %arg3[%c4] {in_bounds = [true]} : vector<4xi32>, tensor<8xi32>
// CHECK-NEXT: %1 = vector.transfer_read %arg3[%c7], %arg0 : tensor<8xi32>, vector<4xi32>
// CHECK-NEXT: return %arg1, %0, %arg3, %1 : vector<4xi32>, tensor<8xi32>, tensor<8xi32>, vector<4xi32>
func.func @transfers(%x: i32, %v: vector<4xi32>, %w: vector<4xi32>, %t: tensor<8xi32>) -> (vector<4xi32>, tensor<8xi32>, tensor<8xi32>, vector<4xi32>) {
  %c4 = arith.constant 4 : index
  %c0 = arith.constant 0 : index
  %c7 = arith.constant 7 : index
  %a = vector.transfer_write %v, %t[%c4] : vector<4xi32>, tensor<8xi32>
  %r0 = vector.transfer_read %a[%c4], %x : tensor<8xi32>, vector<4xi32>
  %r1 = vector.transfer_write %w, %a[%c4] : vector<4xi32>, tensor<8xi32>
  %d = tensor.cast %t : tensor<8xi32> to tensor<?xi32>
  %b = vector.transfer_read %d[%c0], %x : tensor<?xi32>, vector<4xi32>
  %r2 = vector.transfer_write %b, %t[%c0] : vector<4xi32>, tensor<8xi32>
  %r3 = vector.transfer_read %t[%c7], %x : tensor<8xi32>, vector<4xi32>
  return %r0, %r1, %r2, %r3 : vector<4xi32>, tensor<8xi32>, tensor<8xi32>, vector<4xi32>
}

// Under a mask the read gives its padding in some lanes, so it is not what was written. mlir-opt folds it.
// CHECK-LABEL: func.func @masked(
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %0 = vector.create_mask %arg1 : vector<4xi1>
// CHECK-NEXT: %1 = vector.transfer_write %arg2, %arg3[%c0] {in_bounds = [true]} : vector<4xi32>, tensor<8xi32>
// CHECK-NEXT: %2 = vector.mask %0 { vector.transfer_read %1[%c0], %arg0 {in_bounds = [true]} : tensor<8xi32>, vector<4xi32> } : vector<4xi1> -> vector<4xi32>
// CHECK-NEXT: return %2 : vector<4xi32>
func.func @masked(%x: i32, %n: index, %v: vector<4xi32>, %t: tensor<8xi32>) -> vector<4xi32> {
  %c0 = arith.constant 0 : index
  %mask = vector.create_mask %n : vector<4xi1>
  %a = vector.transfer_write %v, %t[%c0] {in_bounds = [true]} : vector<4xi32>, tensor<8xi32>
  %r0 = vector.mask %mask { vector.transfer_read %a[%c0], %x {in_bounds = [true]} : tensor<8xi32>, vector<4xi32> } : vector<4xi1> -> vector<4xi32>
  return %r0 : vector<4xi32>
}
