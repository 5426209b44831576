// A loop's arguments may carry locations, and affine.for prints that of its induction variable.
// RUN: pyopt %s --mlir-print-debuginfo --mlir-print-local-scope | FileCheck %s
// RUN: pyopt %s --mlir-print-debuginfo --mlir-print-local-scope --mlir-print-op-generic | FileCheck %s --check-prefix=GENERIC

// CHECK: affine.for %arg1 loc("row") = 0 to 4 iter_args(%arg2 = %arg0) -> (f32) {
// GENERIC: ^bb0(%arg1: index loc("row"), %arg2: f32 loc("sum")):
func.func @f(%x: f32) {
  %r = affine.for %i loc("row") = 0 to 4 iter_args(%a loc("sum") = %x) -> f32 {
    affine.yield %a : f32
  }
  return
}
