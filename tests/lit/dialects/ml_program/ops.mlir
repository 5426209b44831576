// Every op of the dialect is read, and printed as mlir-opt prints it, also after a trip through generic form.
// RUN: pyopt %s --split-input-file --mlir-print-op-generic | pyopt --split-input-file --mlir-print-local-scope \
// RUN:   | FileCheck %s

// CHECK:      ml_program.global private mutable @seed(dense<0> : tensor<i64>) : tensor<i64>
// CHECK-NEXT: ml_program.global public @"the weights"(#ml_program.extern : tensor<4xf32>) : tensor<4xf32> {a.note}
// CHECK-NEXT: ml_program.global nested @old(#ml_program.extern) : i32
// CHECK-NEXT: ml_program.global private mutable @scratch : tensor<?xf32>
// CHECK-NEXT: module @inner {
// CHECK-NEXT: ml_program.global public @limit(7 : i32) : i32
// CHECK-NEXT: func.func @from_outside() {
// CHECK-NEXT: %scratch = ml_program.global_load @scratch : tensor<?xf32>
// CHECK-NEXT: return
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: ml_program.func private @declared(i32 {a.note}) -> i32
// CHECK-NEXT: ml_program.func @step(%arg0: tensor<i64>) -> (tensor<i64>, i32) attributes {a.note} {
// CHECK-NEXT: %seed = ml_program.global_load @seed : tensor<i64>
// CHECK-NEXT: ml_program.global_store @seed = %arg0 : tensor<i64> {a.note}
// CHECK-NEXT: %the_weights = ml_program.global_load_const @"the weights" : tensor<4xf32>
// CHECK-NEXT: %limit = ml_program.global_load_const @inner::@limit : i32
// CHECK-NEXT: ml_program.return %seed, %limit : tensor<i64>, i32
// CHECK-NEXT: }
ml_program.global private mutable @seed(dense<0> : tensor<i64>) : tensor<i64>
ml_program.global public @"the weights"(#ml_program.extern : tensor<4xf32>) : tensor<4xf32> {a.note}
ml_program.global nested @old(#ml_program.extern<i32>) : i32
ml_program.global private mutable @scratch : tensor<?xf32>
module @inner {
  ml_program.global public @limit(7 : i32) : i32
  func.func @from_outside() {
    ml_program.global_load @scratch : tensor<?xf32>
    return
  }
}
ml_program.func private @declared(i32 {a.note}) -> i32
ml_program.func @step(%next: tensor<i64>) -> (tensor<i64>, i32) attributes {a.note} {
  %old = ml_program.global_load @seed : tensor<i64>
  ml_program.global_store @seed = %next : tensor<i64> {a.note}
  ml_program.global_load_const @"the weights" : tensor<4xf32>
  %limit = ml_program.global_load_const @inner::@limit : i32
  ml_program.return %old, %limit : tensor<i64>, i32
}

// -----

// In a subgraph, tokens give the order, and a use may come before its definition.
// CHECK:      ml_program.global private mutable @count : i32
// CHECK-NEXT: ml_program.subgraph @graph() -> i32 {
// CHECK-NEXT: %0 = ml_program.global_store_graph @count = %result ordering(%1, %produceToken -> !ml_program.token) : i32
// CHECK-NEXT: %1 = ml_program.token
// CHECK-NEXT: %result, %produceToken = ml_program.global_load_graph @count ordering(() -> !ml_program.token) : i32
// CHECK-NEXT: ml_program.output %result : i32
// CHECK-NEXT: }
ml_program.global private mutable @count : i32
ml_program.subgraph @graph() -> i32 {
  %stored = ml_program.global_store_graph @count = %value ordering(%start, %loaded -> !ml_program.token) : i32
  %start = ml_program.token
  %value, %loaded = ml_program.global_load_graph @count ordering(() -> !ml_program.token) : i32
  ml_program.output %value : i32
}
