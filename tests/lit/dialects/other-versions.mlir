// Generic form that pyopt kept as opaque before it defined these dialects is still read, and nothing of it is lost.
// RUN: pyopt %s --split-input-file --verify-diagnostics | FileCheck %s

// What a dialect does not define stays as text, beside what it does.
// CHECK-LABEL: func.func @undefined(%arg0: !gpu.sparse.spmat_handle, %arg1: tensor<4xi32>)
// CHECK-NEXT:    "gpu.destroy_sp_mat"(%arg0)
// CHECK-NEXT:    "llvm.fence"() <{ordering = 4 : i64}> {a.note = #llvm.other< 1 >}
// CHECK-NEXT:    "tosa.div"(%arg1, %arg1)
// CHECK-NEXT:    "tosa.abs"(%arg1) <{dropped_since = 1 : i64}>
// CHECK-NEXT:    tosa.abs %arg1
func.func @undefined(%matrix: !gpu.sparse.spmat_handle, %x: tensor<4xi32>) {
  "gpu.destroy_sp_mat"(%matrix) : (!gpu.sparse.spmat_handle) -> ()
  "llvm.fence"() <{ordering = 4 : i64}> {a.note = #llvm.other< 1 >} : () -> ()
  "tosa.div"(%x, %x) : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  "tosa.abs"(%x) <{dropped_since = 1 : i64}> : (tensor<4xi32>) -> tensor<4xi32>
  "tosa.abs"(%x) : (tensor<4xi32>) -> tensor<4xi32>
  return
}

// -----

// CHECK-LABEL: func.func @older_op
// CHECK-NEXT:    "tosa.mul"(%arg0, %arg0) {shift = 0 : i8}
func.func @older_op(%x: tensor<4xf32>) {
  // expected-warning @+1 {{needs 3 operands, but has 2; so all of tosa is kept as it is, unchecked}}
  "tosa.mul"(%x, %x) {shift = 0 : i8} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

// CHECK-LABEL: func.func private @older_type(!llvm.ptr<f32>)
// expected-warning @+1 {{so all of llvm is kept as it is}}
func.func private @older_type(!llvm.ptr<f32>)

// -----

// Custom syntax was never read before, so a file that has some is held to today's definitions.
func.func @mixed(%x: tensor<4xf32>) {
  tosa.abs %x : (tensor<4xf32>) -> tensor<4xf32>
  // expected-error @+1 {{needs 3 operands, but has 2}}
  "tosa.mul"(%x, %x) {shift = 0 : i8} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return
}
