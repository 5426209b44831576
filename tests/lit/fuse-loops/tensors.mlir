// Loops over the same rows become one. A tensor that only passes between them then exists a tile at a time.
// RUN: pyopt %s --split-input-file --linalg-tile="sizes=4 loop=forall" --fuse-loops --check-results | FileCheck %s
// RUN: pyopt %s --split-input-file --linalg-tile=sizes=4,2 --fuse-loops --check-results | FileCheck %s --check-prefix=NEST

// CHECK-LABEL: @same_rows
// CHECK-NEXT:    %[[R:.*]] = scf.forall {{.*}} -> (tensor<16x8xf32>) {
// CHECK:           %[[A:.*]] = linalg.matmul
// CHECK-NOT:       scf.forall
// CHECK:           linalg.matmul ins(%[[A]], %arg1 : tensor<4x8xf32>,
// CHECK-NOT:     scf.forall (
// CHECK:         return %[[R]]

// The second product needs whole rows, so only the outer loops merge.
// NEST-LABEL: @same_rows
// NEST:         scf.for {{.*}} step %c4
// NEST:           scf.for {{.*}} step %c2
// NEST:             linalg.matmul
// NEST-NOT:     step %c4
// NEST:           scf.for {{.*}} step %c2
// NEST:             linalg.matmul
func.func @same_rows(%x: tensor<16x8xf32>, %w: tensor<8x8xf32>, %c: tensor<16x8xf32>) -> tensor<16x8xf32> {
  %a = linalg.matmul ins(%x, %w : tensor<16x8xf32>, tensor<8x8xf32>) outs(%c : tensor<16x8xf32>) -> tensor<16x8xf32>
  %b = linalg.matmul ins(%a, %w : tensor<16x8xf32>, tensor<8x8xf32>) outs(%c : tensor<16x8xf32>) -> tensor<16x8xf32>
  return %b : tensor<16x8xf32>
}

// -----

// A tensor that is needed later stays a result. The two shared outputs must not start from one tensor.
// CHECK-LABEL: @also_returned
// CHECK:         %[[FRESH:.*]] = tensor.empty
// CHECK-NEXT:    %[[R:.*]]:2 = scf.forall {{.*}} shared_outs(%{{.*}} = %arg1, %{{.*}} = %[[FRESH]])
// CHECK:           %[[A:.*]] = linalg.abs
// CHECK:           linalg.negf ins(%[[A]] :
// CHECK:         return %[[R]]#0, %[[R]]#1

// NEST-LABEL: @also_returned
// NEST:         scf.for {{.*}} step %c4
// NEST:           scf.for {{.*}} step %c2
// NEST:             %[[A:.*]] = linalg.abs
// NEST-NOT:         scf.for
// NEST:             linalg.negf ins(%[[A]] :
func.func @also_returned(%x: tensor<10x6xf32>, %c: tensor<10x6xf32>) -> (tensor<10x6xf32>, tensor<10x6xf32>) {
  %a = linalg.abs ins(%x : tensor<10x6xf32>) outs(%c : tensor<10x6xf32>) -> tensor<10x6xf32>
  %b = linalg.negf ins(%a : tensor<10x6xf32>) outs(%c : tensor<10x6xf32>) -> tensor<10x6xf32>
  return %a, %b : tensor<10x6xf32>, tensor<10x6xf32>
}

// -----

// The later loop goes on updating the earlier one's result, so one carried tensor serves both.
// CHECK-LABEL: @continued
// CHECK:         %[[R:.*]] = scf.forall {{.*}} -> (tensor<?x8xf32>) {
// CHECK:           %[[START:.*]] = linalg.fill
// CHECK-NOT:       scf.forall
// CHECK:           linalg.matmul {{.*}} outs(%[[START]] :
// CHECK:         return %[[R]]
// NEST-LABEL: @continued
// ARGS: @continued(tensor<7x8xf32>, _, _, tensor<7x8xf32>)
func.func @continued(%x: tensor<?x8xf32>, %w: tensor<8x8xf32>, %v: f32, %c: tensor<?x8xf32>) -> tensor<?x8xf32> {
  %a = linalg.fill ins(%v : f32) outs(%c : tensor<?x8xf32>) -> tensor<?x8xf32>
  %b = linalg.matmul ins(%x, %w : tensor<?x8xf32>, tensor<8x8xf32>) outs(%a : tensor<?x8xf32>) -> tensor<?x8xf32>
  return %b : tensor<?x8xf32>
}
