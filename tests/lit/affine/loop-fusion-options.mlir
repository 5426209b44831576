// mlir-opt's options pick the pairs and the memory space. `version` merges loops whose arguments may overlap.
// RUN: pyopt %s --affine-loop-fusion | FileCheck %s --check-prefix=APART
// RUN: pyopt %s --affine-loop-fusion='noalias-args mode=sibling' | FileCheck %s --check-prefix=APART
// RUN: pyopt %s --affine-loop-fusion='noalias-args shift=false' | FileCheck %s --check-prefix=APART
// RUN: pyopt %s --affine-loop-fusion='noalias-args mode=producer fast-mem-space=3 local-buf-threshold=1' \
// RUN:   | FileCheck %s --check-prefix=FAST
// RUN: pyopt %s --affine-loop-fusion=version --check-results | FileCheck %s --check-prefix=VERSION

// APART:         affine.for %{{.*}} = 0 to 20
// APART:         affine.for %{{.*}} = 0 to 19

// FAST:          memref.alloc() : memref<2xf32, 3>

// VERSION:       scf.if
// VERSION:         affine.for %{{.*}} = 0 to 20
// VERSION-NOT:     affine.for
// VERSION:       } else {
// VERSION:         affine.for %{{.*}} = 0 to 20
// VERSION:         affine.for %{{.*}} = 0 to 19
// VERSION:       } {pyopt.versioned}
func.func @differences(%x: memref<20xf32>, %y: memref<20xf32>) {
  %t = memref.alloc() : memref<20xf32>
  affine.for %i = 0 to 20 {
    %a = affine.load %x[%i] : memref<20xf32>
    affine.store %a, %t[%i] : memref<20xf32>
  }
  affine.for %i = 0 to 19 {
    %a = affine.load %t[%i] : memref<20xf32>
    %b = affine.load %t[%i + 1] : memref<20xf32>
    %c = arith.subf %b, %a : f32
    affine.store %c, %y[%i] : memref<20xf32>
  }
  memref.dealloc %t : memref<20xf32>
  return
}
