// The steps that give one op another form keep its results.
// RUN: pyopt %s --split-input-file --transform-interpreter --test-transform-dialect-erase-schedule --check-results \
// RUN:   | FileCheck %s

// CHECK-LABEL: @generalized
// CHECK:         linalg.generic {{.*}}iterator_types = ["reduction", "parallel", "parallel"]
func.func @generalized(%a: tensor<6x5xf32>, %b: tensor<5x8xf32>, %c: tensor<6x8xf32>) -> tensor<6x8xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<6x5xf32>, tensor<5x8xf32>) outs(%c : tensor<6x8xf32>) -> tensor<6x8xf32>
  return %r : tensor<6x8xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %generic = transform.structured.generalize %op : (!op) -> !op
    %new = transform.structured.interchange %generic iterator_interchange = [2, 0, 1] : (!op) -> !op
    transform.yield
  }
}

// -----

// CHECK-LABEL: @padded
// CHECK-COUNT-2: tensor.pad
// CHECK:         linalg.matmul {{.*}} -> tensor<8x8xf32>
func.func @padded(%a: tensor<6x5xf32>, %b: tensor<5x8xf32>, %c: tensor<6x8xf32>) -> tensor<6x8xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<6x5xf32>, tensor<5x8xf32>) outs(%c : tensor<6x8xf32>) -> tensor<6x8xf32>
  return %r : tensor<6x8xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %made:3 = transform.structured.pad %op pad_to_multiple_of [4]
      {padding_values = [0.0 : f32, 0.0 : f32, 0.0 : f32], padding_dimensions = [0]} : (!op) -> (!op, !op, !op)
    transform.yield
  }
}

// -----

// CHECK-LABEL: @packed
// CHECK:         linalg.pack
// CHECK:         linalg.generic {{.*}} outs(%{{.*}} : tensor<3x2x2x4xf32>)
// CHECK:         linalg.unpack
func.func @packed(%a: tensor<6x5xf32>, %b: tensor<5x8xf32>, %c: tensor<6x8xf32>) -> tensor<6x8xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<6x5xf32>, tensor<5x8xf32>) outs(%c : tensor<6x8xf32>) -> tensor<6x8xf32>
  return %r : tensor<6x8xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %new = transform.structured.pack %op packed_sizes = [2, 4, 0] : (!op) -> !op
    transform.yield
  }
}

// -----

// CHECK-LABEL: @lowered
// CHECK:         tensor.expand_shape
// CHECK:         linalg.transpose
func.func @lowered(%x: tensor<8x12xf32>, %o: tensor<6x2x4x2xf32>) -> tensor<6x2x4x2xf32> {
  %r = linalg.pack %x outer_dims_perm = [1, 0] inner_dims_pos = [0, 1] inner_tiles = [4, 2] into %o
    : tensor<8x12xf32> -> tensor<6x2x4x2xf32>
  return %r : tensor<6x2x4x2xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match ops{["linalg.pack"]} in %root : (!op) -> !transform.op<"linalg.pack">
    %made:3 = transform.structured.lower_pack %op : (!transform.op<"linalg.pack">)
      -> (!transform.op<"tensor.pad">, !transform.op<"tensor.expand_shape">, !transform.op<"linalg.transpose">)
    transform.yield
  }
}

// -----

// CHECK-LABEL: @decomposed
// CHECK:         math.exp
// CHECK:         arith.divf
func.func @decomposed(%x: tensor<4x6xf32>) -> tensor<4x6xf32> {
  %r = linalg.softmax dimension(1) ins(%x : tensor<4x6xf32>) outs(%x : tensor<4x6xf32>) -> tensor<4x6xf32>
  return %r : tensor<4x6xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match ops{["linalg.softmax"]} in %root : (!op) -> !op
    %last = transform.structured.decompose_interface %op : (!op) -> !op
    transform.yield
  }
}

// -----

// CHECK-LABEL: @masked
// CHECK:         vector.transfer_read {{.*}} vector<8x16xi32>
// CHECK:         vector.multi_reduction <add>
func.func @masked(%x: tensor<4x12xi32>, %o: tensor<4xi32>) -> tensor<4xi32> {
  %r = linalg.reduce { arith.addi } ins(%x : tensor<4x12xi32>) outs(%o : tensor<4xi32>) dimensions = [1]
  return %r : tensor<4xi32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match ops{["linalg.reduce"]} in %root : (!op) -> !op
    transform.structured.vectorize %op vector_sizes [8, 16] : !op
    transform.yield
  }
}

// -----

// CHECK-LABEL: @pad_as_read
// CHECK:         %[[V:.*]] = vector.transfer_read %arg0[%c0], %arg1, %{{.*}} : tensor<3xf32>, vector<8xf32>
// CHECK:         vector.transfer_write %[[V]]
func.func @pad_as_read(%x: tensor<3xf32>, %v: f32) -> tensor<8xf32> {
  %r = tensor.pad %x low[0] high[5] {
  ^bb0(%i: index):
    tensor.yield %v : f32
  } : tensor<3xf32> to tensor<8xf32>
  return %r : tensor<8xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    %new = transform.structured.vectorize_children_and_apply_patterns %op {vectorize_padding} : (!op) -> !op
    transform.yield
  }
}
