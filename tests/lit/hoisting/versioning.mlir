// With `version`, one test of address ranges picks the hoisted copy of a nest or the original. It is made only once.
// RUN: pyopt %s --licm=version --licm=version --check-results | FileCheck %s
// RUN: pyopt %s --licm --explain -o /dev/null 2>&1 | FileCheck %s --check-prefix=REMEDY

// REMEDY: the option version tests for overlap at run time

// CHECK-COUNT-2: memref.extract_aligned_pointer_as_index
// CHECK:         scf.if
// CHECK:           } {pyopt.noalias}
// CHECK-NEXT:      affine.load %{{.*}}[0]
// CHECK-NEXT:      affine.for
// CHECK:         } else {
// CHECK-NEXT:      affine.for
// CHECK-NEXT:        affine.load %arg0[0]
// CHECK:         } {pyopt.versioned}
// CHECK-NEXT:    return
func.func @scale(%factor: memref<4xf32>, %x: memref<8xf32>) {
  affine.for %i = 0 to 8 {
    %f = affine.load %factor[0] : memref<4xf32>
    %a = affine.load %x[%i] : memref<8xf32>
    %b = arith.mulf %a, %f : f32
    affine.store %b, %x[%i] : memref<8xf32>
  }
  return
}
