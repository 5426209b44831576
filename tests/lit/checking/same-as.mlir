// --same-as reports every function that differs, with the call, the element and both values. Each function of the
// other file has had something moved out of its loop, and only the last was safe.

// RUN: not pyopt %s --same-as=%S/Inputs/hoisted.mlir 2>&1 | FileCheck %s

// CHECK: same-as.mlir:7:1: error: @empty_loop differs in the second module: on @empty_loop(_, 0), argument 0, element [1], was {{[1-5]}}, and is now 99 (1 of 4 elements differ)
func.func @empty_loop(%a: memref<4xi32>, %n: index) {
  %mark = arith.constant 99 : i32
  affine.for %i = 0 to %n {
    affine.store %mark, %a[1] : memref<4xi32>
  }
  return
}

// CHECK: error: @new_trap differs in the second module: on @new_trap(0), it now fails: 'arith.divui' divides by zero
// CHECK: hoisted.mlir:10:8: note: the run stops here
func.func @new_trap(%n: index) -> index {
  %r = affine.for %i = 0 to %n iter_args(%x = %n) -> index {
    %q = arith.divui %n, %n : index
    affine.yield %q : index
  }
  return %r : index
}

// CHECK: error: @aliased differs in the second module: on @aliased(_, _ = %0), argument 0, element [1], was
// CHECK: note: '=' marks arguments that share memory in this call
func.func @aliased(%from: memref<4xf32>, %to: memref<4xf32>) {
  affine.for %i = 0 to 4 {
    %x = affine.load %from[0] : memref<4xf32>
    %y = arith.negf %x : f32
    affine.store %y, %to[%i] : memref<4xf32>
  }
  return
}

// CHECK-NOT: {{error|warning}}:
func.func @distinct(%from: memref<4xf32>, %to: memref<4xf32> {llvm.noalias}) {
  affine.for %i = 0 to 4 {
    %x = affine.load %from[0] : memref<4xf32>
    %y = arith.negf %x : f32
    affine.store %y, %to[%i] : memref<4xf32>
  }
  return
}
