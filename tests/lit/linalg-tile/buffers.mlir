// An op on buffers is tiled through subviews, if what it writes is apart from all else that it touches.
// RUN: pyopt %s --split-input-file --linalg-tile=sizes=4 --explain --verify-diagnostics --check-results | FileCheck %s
// RUN: pyopt %s --split-input-file --linalg-tile="sizes=4 noalias-args" | FileCheck %s --check-prefix=TRUSTED

// CHECK-LABEL: @product
// CHECK:         scf.for %[[I:.*]] = %c0 to %c10 step %c4 {
// CHECK-NEXT:      %[[N:.*]] = affine.min
// CHECK-NEXT:      %[[A:.*]] = memref.subview %arg0[%[[I]], 0] [%[[N]], 3] [1, 1]
// CHECK-NEXT:      %[[C:.*]] = memref.subview %arg2[%[[I]], 0] [%[[N]], 5] [1, 1]
// CHECK-NEXT:      linalg.matmul ins(%[[A]], %arg1 : {{.*}}) outs(%[[C]] :
func.func @product(%a: memref<10x3xf32>, %b: memref<3x5xf32>, %c: memref<10x5xf32> {llvm.noalias}) {
  // expected-remark @+1 {{tiled 'linalg.matmul' with scf.for: d0 by 4}}
  linalg.matmul ins(%a, %b : memref<10x3xf32>, memref<3x5xf32>) outs(%c : memref<10x5xf32>)
  return
}

// -----

// TRUSTED-LABEL: @arguments
// TRUSTED:         scf.for
// TRUSTED:           linalg.negf
func.func @arguments(%x: memref<8xf32>, %y: memref<8xf32>) {
  // expected-remark @+1 {{not tiled: it writes %y, which may share memory with %x; mark function arguments with llvm.noalias, or use noalias-args}}
  linalg.negf ins(%x : memref<8xf32>) outs(%y : memref<8xf32>)
  return
}

// -----

// TRUSTED-LABEL: @in_place
func.func @in_place(%x: memref<8x8xf32>) {
  // expected-remark @+1 {{tiled 'linalg.negf'}}
  linalg.negf ins(%x : memref<8x8xf32>) outs(%x : memref<8x8xf32>)
  // expected-remark @+1 {{not tiled: it writes %x, which may share memory with %x}}
  linalg.transpose ins(%x : memref<8x8xf32>) outs(%x : memref<8x8xf32>) permutation = [1, 0]
  return
}

// -----

!low = memref<8xf32, strided<[1]>>
!shifted = memref<8xf32, strided<[1], offset: 7>>
!high = memref<8xf32, strided<[1], offset: 8>>
func.func @views(%x: memref<16xf32>) {
  %low = memref.subview %x[0] [8] [1] : memref<16xf32> to !low
  %shifted = memref.subview %x[7] [8] [1] : memref<16xf32> to !shifted
  %high = memref.subview %x[8] [8] [1] : memref<16xf32> to !high
  // expected-remark @+1 {{tiled 'linalg.negf'}}
  linalg.negf ins(%low : !low) outs(%high : !high)
  // expected-remark @+1 {{not tiled: it writes %shifted, which may share memory with %low}}
  linalg.negf ins(%low : !low) outs(%shifted : !shifted)
  return
}

// -----

!same_row = memref<8x2xf32, strided<[0, 1]>>
func.func @hidden(%x: memref<8xf32>, %rows: !same_row, %v: f32) {
  // expected-remark @+1 {{not tiled: the strides of %rows may put two of its elements at one address}}
  linalg.fill ins(%v : f32) outs(%rows : !same_row)
  %c0 = arith.constant 0 : index
  // expected-remark @+1 {{not tiled: it writes %x, which its body may read}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%x : memref<8xf32>) {
  ^bb0(%old: f32):
    // expected-note @+1 {{this op reads}}
    %first = memref.load %x[%c0] : memref<8xf32>
    %new = arith.addf %old, %first : f32
    linalg.yield %new : f32
  }
  return
}
