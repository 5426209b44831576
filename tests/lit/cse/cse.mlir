// --cse reuses an equal op only where that is sure to have run, and to have given the same.
// RUN: pyopt %s --cse --allow-unregistered-dialect | FileCheck %s

// The order of operands matters only where the op is not commutative. Attributes always matter.
// CHECK-LABEL: func.func @operands(
// CHECK-NEXT: %0 = arith.addi %arg0, %arg1 : i32
// CHECK-NEXT: %1 = arith.subi %arg0, %arg1
// CHECK-NEXT: %2 = arith.subi %arg1, %arg0
// CHECK-NEXT: %3 = arith.addi %arg0, %arg1 {tag}
// CHECK-NEXT: return %0, %0, %1, %2, %3
func.func @operands(%x: i32, %y: i32) -> (i32, i32, i32, i32, i32) {
  %a = arith.addi %x, %y : i32
  %b = arith.addi %y, %x : i32
  %c = arith.subi %x, %y : i32
  %d = arith.subi %y, %x : i32
  %e = arith.addi %x, %y {tag} : i32
  return %a, %b, %c, %d, %e : i32, i32, i32, i32, i32
}

// As in mlir-opt, an op that only a dead op uses is left for the next run.
// CHECK-LABEL: func.func @dead(
// CHECK-NEXT: arith.addi
// CHECK-NEXT: return
func.func @dead(%x: i32) {
  %a = arith.addi %x, %x : i32
  %b = arith.muli %a, %a : i32
  return
}

// A read is reused up to the next write, however deep, or call. It is not reused in another block.
// CHECK-LABEL: func.func @reads(
// CHECK-NEXT: %0 = memref.load
// CHECK-NEXT: scf.if
// CHECK-NEXT: %[[INNER:.*]] = memref.load
// CHECK-NEXT: memref.store %[[INNER]]
// CHECK-NEXT: }
// CHECK-NEXT: %1 = memref.load
// CHECK-NEXT: "other.call"
// CHECK-NEXT: %2 = memref.load
// CHECK-NEXT: return %0, %0, %1, %2
func.func @reads(%m: memref<i32>, %other: memref<i32>, %p: i1) -> (i32, i32, i32, i32) {
  %a = memref.load %m[] : memref<i32>
  %b = memref.load %m[] : memref<i32>
  scf.if %p {
    %inner = memref.load %m[] : memref<i32>
    memref.store %inner, %other[] : memref<i32>
  }
  %c = memref.load %m[] : memref<i32>
  "other.call"() : () -> ()
  %d = memref.load %m[] : memref<i32>
  return %a, %b, %c, %d : i32, i32, i32, i32
}

// CHECK-LABEL: func.func @allocations(
// CHECK: return %alloc, %alloc_0
func.func @allocations() -> (memref<i32>, memref<i32>) {
  %a = memref.alloc() : memref<i32>
  %b = memref.alloc() : memref<i32>
  return %a, %b : memref<i32>, memref<i32>
}

// Ops with regions are equal if their bodies are.
// CHECK-LABEL: func.func @regions(
// CHECK: return %0, %0, %1
func.func @regions(%x: index) -> (index, index, index) {
  %a = affine.for %i = 0 to 4 iter_args(%s = %x) -> index {
    %next = arith.subi %s, %i : index
    affine.yield %next : index
  }
  %b = affine.for %j = 0 to 4 iter_args(%t = %x) -> index {
    %next = arith.subi %t, %j : index
    affine.yield %next : index
  }
  %c = affine.for %i = 0 to 4 iter_args(%s = %x) -> index {
    %next = arith.subi %i, %s : index
    affine.yield %next : index
  }
  return %a, %b, %c : index, index, index
}

// The entry dominates both other blocks, but ^side does not dominate ^end.
// CHECK-LABEL: func.func @dominance(
// CHECK: ^bb1:
// CHECK-NEXT: %1 = arith.muli %0, %0
// CHECK: ^bb2(%2: i32):
// CHECK-NEXT: %3 = arith.muli %0, %0
func.func @dominance(%x: i32, %p: i1) -> (i32, i32) {
  %a = arith.addi %x, %x : i32
  cf.cond_br %p, ^side, ^end(%a : i32)
^side:
  %b = arith.addi %x, %x : i32
  %c = arith.muli %b, %b : i32
  cf.br ^end(%c : i32)
^end(%d: i32):
  %e = arith.muli %a, %a : i32
  return %d, %e : i32, i32
}

// An unknown op may be isolated from above.
// CHECK-LABEL: func.func @isolation(
// CHECK: "other.region"
// CHECK-NEXT: arith.constant 1
func.func @isolation() -> i32 {
  %a = arith.constant 1 : i32
  "other.region"() ({
    %b = arith.constant 1 : i32
    "other.use"(%b) : (i32) -> ()
  }) : () -> ()
  return %a : i32
}

// A mask changes what its op computes.
// CHECK-LABEL: func.func @masked(
// CHECK: vector.mask %arg1 { vector.reduction <add>, %arg0
func.func @masked(%v: vector<4xi32>, %mask: vector<4xi1>) -> (i32, i32) {
  %a = vector.reduction <add>, %v : vector<4xi32> into i32
  %b = vector.mask %mask { vector.reduction <add>, %v : vector<4xi32> into i32 } : vector<4xi1> -> i32
  return %a, %b : i32, i32
}

// Each linalg.index counts the loops of the op directly around it.
// CHECK-LABEL: func.func @nested_indices(
// CHECK: linalg.index 0
// CHECK: linalg.generic
// CHECK: linalg.index 0
#each = {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
func.func @nested_indices(%t: tensor<4xindex>) -> tensor<4xindex> {
  %outer = linalg.generic #each outs(%t : tensor<4xindex>) {
  ^bb0(%old: index):
    %i = linalg.index 0 : index
    %inner = linalg.generic #each outs(%t : tensor<4xindex>) {
    ^bb0(%unused: index):
      %j = linalg.index 0 : index
      %difference = arith.subi %i, %j : index
      linalg.yield %difference : index
    } -> tensor<4xindex>
    %element = tensor.extract %inner[%old] : tensor<4xindex>
    linalg.yield %element : index
  } -> tensor<4xindex>
  return %outer : tensor<4xindex>
}
