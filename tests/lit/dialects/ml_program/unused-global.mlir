// Older PyTorch exports carry a seed that nothing uses. It must not keep passes or the checker from working.
// RUN: pyopt %s --cse --symbol-dce --check-results 2>&1 | FileCheck %s

// CHECK-NOT:   {{warning|global_seed}}
// CHECK:       ml_program.global public @kept
// CHECK-LABEL: func.func @forward
// CHECK-NEXT:    %[[SUM:.*]] = arith.addf
// CHECK-NEXT:    return %[[SUM]], %[[SUM]]
ml_program.global private mutable @global_seed(dense<0> : tensor<i64>) : tensor<i64>
ml_program.global public @kept(1 : i32) : i32
func.func @forward(%x: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %a = arith.addf %x, %x : tensor<4xf32>
  %b = arith.addf %x, %x : tensor<4xf32>
  return %a, %b : tensor<4xf32>, tensor<4xf32>
}
