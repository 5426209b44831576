// What cannot be run gets a warning that says why. That alone leaves --check-results at 0, and takes --same-as to 2.

// RUN: pyopt %s --check-results --verify-diagnostics | FileCheck %s
// RUN: sh -c 'pyopt %s --same-as=%s; test $? = 2'

// CHECK: func.func @dma
// expected-warning @+1 {{@dma was not checked: 'memref.dma_wait' is not supported by the interpreter}}
func.func @dma(%tag: memref<i32>, %n: index) {
  // expected-note @+1 {{the run stops here}}
  memref.dma_wait %tag[], %n : memref<i32>
  return
}

// expected-warning @+1 {{@huge was not checked: 'linalg.fill' needs an array of 1,000,000,000,000 elements, over the limit of 16,777,216}}
func.func @huge(%x: f32) -> tensor<1000000x1000000xf32> {
  %e = tensor.empty() : tensor<1000000x1000000xf32>
  // expected-note @+1 {{the run stops here}}
  %r = linalg.fill ins(%x : f32) outs(%e : tensor<1000000x1000000xf32>) -> tensor<1000000x1000000xf32>
  return %r : tensor<1000000x1000000xf32>
}

// expected-warning @+1 {{@long was not checked: 'affine.for' exceeds the work limit of 5,000,000 steps}}
func.func @long() {
  // expected-note @+1 {{the run stops here}}
  affine.for %i = 0 to 1000000000 {
  }
  return
}

// Inputs on which the original fails are skipped without a word, as long as others get through.
func.func @fails_on_zero(%a: i32, %b: i32) -> i32 {
  %r = arith.divsi %a, %b : i32
  return %r : i32
}
