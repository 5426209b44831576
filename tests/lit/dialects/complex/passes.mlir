// The ops of complex are pure, so a complex matmul tiles, and an invariant product leaves its loop.
// RUN: pyopt %s --linalg-tile="ops=linalg.matmul sizes=2,4" --loop-invariant-code-motion | FileCheck %s

// CHECK-LABEL: func.func @matmul
// CHECK:         scf.for
// CHECK:           linalg.matmul
// CHECK-SAME:        -> tensor<2x4xcomplex<f32>>
!matrix = tensor<8x8xcomplex<f32>>
func.func @matmul(%a: !matrix, %b: !matrix, %c: !matrix) -> !matrix {
  %product = linalg.matmul ins(%a, %b : !matrix, !matrix) outs(%c : !matrix) -> !matrix
  return %product : !matrix
}

// CHECK-LABEL: func.func @invariant
// CHECK:         complex.mul
// CHECK-NEXT:    scf.for
// CHECK-NEXT:      complex.add
func.func @invariant(%z: complex<f32>, %from: index, %to: index, %step: index) -> complex<f32> {
  %sum = scf.for %i = %from to %to step %step iter_args(%partial = %z) -> complex<f32> {
    %square = complex.mul %z, %z : complex<f32>
    %next = complex.add %partial, %square : complex<f32>
    scf.yield %next : complex<f32>
  }
  return %sum : complex<f32>
}
