// An ARGS line that does not fit its function is an error at the item at fault, and not a call that is quietly dropped.

// RUN: pyopt %s --split-input-file --check-results --verify-diagnostics

// expected-error @+1 {{an ARGS line holds one call, such as @f(tensor<7x5xf32>, _, 3)}}
// ARGS: 3, 4
func.func @f(%n: index) { return }

// -----

// expected-error @+1 {{ARGS names @forwrad, which is not a public function; did you mean '@forward'?}}
// ARGS: @forwrad(3)
func.func @forward(%n: index) { return }

// -----

// expected-error @+1 {{ARGS gives 2 items, but the function takes 1 argument}}
// ARGS: @f(3, 4)
func.func @f(%n: index) { return }

// -----

// expected-error @+1 {{ARGS gives "tensor<7x5xf32>" for an argument of type tensor<?x4xf32>: the shapes do not match}}
// ARGS: @f(tensor<7x5xf32>)
func.func @f(%t: tensor<?x4xf32>) { return }

// -----

// expected-error @+1 {{expected _, or that type with a number for every size}}
// ARGS: @f(tensor<?xf32>)
func.func @f(%t: tensor<?xf32>) { return }

// -----

// expected-error @+1 {{ARGS gives "300" for an argument of type i8: the number does not fit}}
// ARGS: @f(300)
func.func @f(%n: i8) { return }

// -----

// expected-error @+1 {{expected _ or an integer}}
// ARGS: @f(1.5)
func.func @f(%n: i8) { return }

// -----

// expected-error @+1 {{a memref can share memory only with an earlier one, or a global, of its element type and space}}
// ARGS: @f(_, _ = %0)
func.func @f(%a: memref<4xf32>, %b: memref<4xi32>) { return }

// -----

// Only the fixed calls are run. This one fails, although others would not.
// ARGS: @f(0)
// expected-warning @+1 {{@f was not checked: it fails on every input that was tried}}
func.func @f(%n: index) -> index {
  // expected-note @+1 {{the run stops here}}
  %r = arith.divui %n, %n : index
  return %r : index
}

// -----

// Every kind of item. A comment that only mentions // ARGS: @g() is no such line.
// ARGS: @f(memref<2x3xf32, strided<[?, 1], offset: ?>>, tensor<1x2x3xi8>, -1.5e3, true, 255, _)
func.func @f(%a: memref<?x?xf32, strided<[?, 1], offset: ?>>, %b: tensor<*xi8>, %c: f32, %d: i1, %e: i8, %f: index) {
  %rank = tensor.rank %b : tensor<*xi8>
  %is_three = arith.cmpi eq, %rank, %f : index
  %both = arith.andi %is_three, %d : i1
  cf.assert %both, "the line was not followed"
  return
}
