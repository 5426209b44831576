// Loops on buffers merge if they can meet at an element only in the same iteration.
// RUN: pyopt %s --split-input-file --linalg-tile=sizes=4 --fuse-loops --check-results | FileCheck %s --check-prefixes=CHECK,APART
// RUN: pyopt %s --split-input-file --linalg-tile=sizes=4 --fuse-loops=noalias-args | FileCheck %s --check-prefixes=CHECK,TRUSTED

// CHECK-LABEL: @same_band
// CHECK:         scf.for
// CHECK:           linalg.abs
// CHECK-NOT:       scf.for
// CHECK:           linalg.negf
func.func @same_band(%x: memref<10xf32> {llvm.noalias}, %y: memref<10xf32> {llvm.noalias}) {
  linalg.abs ins(%x : memref<10xf32>) outs(%y : memref<10xf32>)
  linalg.negf ins(%y : memref<10xf32>) outs(%x : memref<10xf32>)
  return
}

// -----

// CHECK-LABEL: @may_overlap
// CHECK:         linalg.fill
// APART:         scf.for
// TRUSTED-NOT:   scf.for
// CHECK:         linalg.negf
func.func @may_overlap(%x: memref<10xf32>, %y: memref<10xf32>, %v: f32) {
  linalg.fill ins(%v : f32) outs(%x : memref<10xf32>)
  linalg.negf ins(%y : memref<10xf32>) outs(%y : memref<10xf32>)
  return
}
