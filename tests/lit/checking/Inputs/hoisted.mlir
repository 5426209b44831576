// The functions of ../same-as.mlir, each with something moved out of its loop.

func.func @empty_loop(%a: memref<4xi32>, %n: index) {
  %mark = arith.constant 99 : i32
  affine.store %mark, %a[1] : memref<4xi32>
  return
}

func.func @new_trap(%n: index) -> index {
  %q = arith.divui %n, %n : index
  %r = affine.for %i = 0 to %n iter_args(%x = %n) -> index {
    affine.yield %q : index
  }
  return %r : index
}

func.func @aliased(%from: memref<4xf32>, %to: memref<4xf32>) {
  %x = affine.load %from[0] : memref<4xf32>
  %y = arith.negf %x : f32
  affine.for %i = 0 to 4 {
    affine.store %y, %to[%i] : memref<4xf32>
  }
  return
}

func.func @distinct(%from: memref<4xf32>, %to: memref<4xf32> {llvm.noalias}) {
  %x = affine.load %from[0] : memref<4xf32>
  %y = arith.negf %x : f32
  affine.for %i = 0 to 4 {
    affine.store %y, %to[%i] : memref<4xf32>
  }
  return
}
