// Exported models reshape a tensor between any two matmuls. The loops still merge, and the tile is reshaped instead.
// RUN: pyopt %s --split-input-file --linalg-tile="ops=linalg.abs,linalg.negf sizes=4 loop=forall" \
// RUN:   --fuse-loops --check-results 2>&1 | FileCheck %s

// CHECK-NOT: warning
// CHECK-LABEL: @split_columns(
// CHECK-NOT:   tensor.expand_shape
// CHECK:       scf.forall {{.*}} -> (tensor<10x2x3xf32>) {
// CHECK:         %[[A:.*]] = linalg.abs
// CHECK-NOT:     scf.forall
// CHECK:         %[[SPLIT:.*]] = tensor.expand_shape %[[A]] {{.*}} : tensor<?x6xf32> into tensor<?x2x3xf32>
// CHECK:         linalg.negf ins(%[[SPLIT]] :
func.func @split_columns(%x: tensor<10x6xf32>, %out: tensor<10x2x3xf32>) -> tensor<10x2x3xf32> {
  %e = tensor.empty() : tensor<10x6xf32>
  %a = linalg.abs ins(%x : tensor<10x6xf32>) outs(%e : tensor<10x6xf32>) -> tensor<10x6xf32>
  %split = tensor.expand_shape %a [[0], [1, 2]] output_shape [10, 2, 3] : tensor<10x6xf32> into tensor<10x2x3xf32>
  %b = linalg.negf ins(%split : tensor<10x2x3xf32>) outs(%out : tensor<10x2x3xf32>) -> tensor<10x2x3xf32>
  return %b : tensor<10x2x3xf32>
}

// -----

// The later loop takes its bound from the reshape, and that size is found without it.
// ARGS: @dynamic_rows(tensor<9x2x3xf32>)
// CHECK-LABEL: @dynamic_rows(
// CHECK-NOT:   tensor.collapse_shape
// CHECK:       scf.forall {{.*}} -> (tensor<?x6xf32>) {
// CHECK:         %[[A:.*]] = linalg.abs
// CHECK-NOT:     scf.forall
// CHECK:         %[[FLAT:.*]] = tensor.collapse_shape %[[A]]
// CHECK:         linalg.negf ins(%[[FLAT]] :
func.func @dynamic_rows(%x: tensor<?x2x3xf32>) -> tensor<?x6xf32> {
  %c0 = arith.constant 0 : index
  %a = linalg.abs ins(%x : tensor<?x2x3xf32>) outs(%x : tensor<?x2x3xf32>) -> tensor<?x2x3xf32>
  %flat = tensor.collapse_shape %a [[0], [1, 2]] : tensor<?x2x3xf32> into tensor<?x6xf32>
  %n = tensor.dim %flat, %c0 : tensor<?x6xf32>
  %out = tensor.empty(%n) : tensor<?x6xf32>
  %b = linalg.negf ins(%flat : tensor<?x6xf32>) outs(%out : tensor<?x6xf32>) -> tensor<?x6xf32>
  return %b : tensor<?x6xf32>
}

// -----

// A reshape that is read afterwards stays, and so does the tensor behind it.
// CHECK-LABEL: @reshape_also_returned(
// CHECK:       %[[R:.*]]:2 = scf.forall
// CHECK:         linalg.abs
// CHECK-NOT:     scf.forall
// CHECK:         linalg.negf
// CHECK:       %[[FLAT:.*]] = tensor.collapse_shape %[[R]]#0
// CHECK-NEXT:  return %[[FLAT]], %[[R]]#1
func.func @reshape_also_returned(%x: tensor<8x2x3xf32>, %out: tensor<8x6xf32>) -> (tensor<8x6xf32>, tensor<8x6xf32>) {
  %a = linalg.abs ins(%x : tensor<8x2x3xf32>) outs(%x : tensor<8x2x3xf32>) -> tensor<8x2x3xf32>
  %flat = tensor.collapse_shape %a [[0], [1, 2]] : tensor<8x2x3xf32> into tensor<8x6xf32>
  %b = linalg.negf ins(%flat : tensor<8x6xf32>) outs(%out : tensor<8x6xf32>) -> tensor<8x6xf32>
  return %flat, %b : tensor<8x6xf32>, tensor<8x6xf32>
}
