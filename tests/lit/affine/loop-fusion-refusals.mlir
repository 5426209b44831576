// Each loop that stays apart from the one before it is told why, and the IR is left as it was.
// RUN: pyopt %s --affine-loop-fusion --explain=json -o %t 2>&1 | FileCheck %s
// RUN: pyopt %s | diff - %t

// The first iteration needs the last element.
// CHECK: "code": "dependence"
func.func @reversed(%x: memref<99xi32>, %v: i32) {
  affine.for %i = 0 to 40 {
    affine.store %v, %x[%i] : memref<99xi32>
  }
  affine.for %i = 0 to 40 {
    %a = affine.load %x[39 - %i] : memref<99xi32>
  }
  return
}

// %y may be another part of %x.
// CHECK-NEXT: "code": "may-overlap"
func.func @overlap(%x: memref<99xi32>, %v: i32, %y: memref<99xi32>) {
  affine.for %i = 0 to 40 {
    affine.store %v, %x[%i] : memref<99xi32>
  }
  affine.for %i = 0 to 40 {
    %a = affine.load %x[%i] : memref<99xi32>
    affine.store %a, %y[%i] : memref<99xi32>
  }
  return
}

// Either loop may be the longer.
// CHECK-NEXT: "code": "different-bounds"
func.func @bounds(%x: memref<99xi32>, %v: i32, %n: index) {
  affine.for %i = 0 to 40 {
    affine.store %v, %x[%i] : memref<99xi32>
  }
  affine.for %i = 0 to %n {
    %a = affine.load %x[%i] : memref<99xi32>
  }
  return
}

// They advance at different rates.
// CHECK-NEXT: "code": "different-steps"
func.func @steps(%x: memref<99xi32>, %v: i32) {
  affine.for %i = 0 to 40 {
    affine.store %v, %x[%i] : memref<99xi32>
  }
  affine.for %i = 0 to 40 step 2 {
    %a = affine.load %x[%i] : memref<99xi32>
  }
  return
}

// The second body would be idle most of the time.
// CHECK-NEXT: "code": "uneven"
func.func @uneven(%x: memref<99xi32>, %v: i32) {
  affine.for %i = 0 to 40 {
    affine.store %v, %x[%i] : memref<99xi32>
  }
  affine.for %i = 0 to 4 {
    %a = affine.load %x[%i] : memref<99xi32>
  }
  return
}

// All stores must have happened when the assertion stops the program.
// CHECK-NEXT: "code": "ordered-effect"
func.func @assertion(%x: memref<99xi32>, %v: i32, %ok: i1) {
  affine.for %i = 0 to 40 {
    affine.store %v, %x[%i] : memref<99xi32>
  }
  affine.for %i = 0 to 40 {
    %a = affine.load %x[%i] : memref<99xi32>
    cf.assert %ok, "stop"
  }
  return
}

// This store follows the first loop and precedes the second.
// CHECK-NEXT: "code": "op-in-between"
func.func @between(%x: memref<99xi32>, %v: i32) {
  affine.for %i = 0 to 40 {
    affine.store %v, %x[%i] : memref<99xi32>
  }
  affine.store %v, %x[7] : memref<99xi32>
  affine.for %i = 0 to 40 {
    %a = affine.load %x[%i] : memref<99xi32>
  }
  return
}

// Nothing is gained.
// CHECK-NEXT: "code": "unrelated"
func.func @unrelated(%x: memref<99xi32>, %v: i32, %y: memref<99xi32>) {
  affine.for %i = 0 to 40 {
    affine.store %v, %x[%i] : memref<99xi32>
  }
  affine.for %i = 0 to 40 {
    %a = affine.load %y[%i] : memref<99xi32>
  }
  return
}

// The second loop needs the finished sum.
// CHECK-NEXT: "code": "uses-result"
func.func @result(%x: memref<9xi32>, %v: i32) {
  %sum = affine.for %i = 0 to 9 iter_args(%s = %v) -> i32 {
    %a = affine.load %x[%i] : memref<9xi32>
    %t = arith.addi %s, %a : i32
    affine.yield %t : i32
  }
  affine.for %i = 0 to 9 {
    affine.store %sum, %x[%i] : memref<9xi32>
  }
  return
}
