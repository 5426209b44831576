// Every op of the dialect is read, and printed as mlir-opt prints it, also after a trip through generic form.
// RUN: pyopt %s | FileCheck %s
// RUN: pyopt %s --mlir-print-op-generic | pyopt | FileCheck %s

// CHECK-LABEL: @making(
func.func @making(%n: index, %x: f32) {
  // CHECK-NEXT: %0 = tensor.empty(%arg0) : tensor<4x?xf32>
  %0 = tensor.empty(%n) : tensor<4x?xf32>
  // CHECK-NEXT: %splat = tensor.splat %arg1 : tensor<4xf32>
  %1 = tensor.splat %x : tensor<4xf32>
  // CHECK-NEXT: %splat_0 = tensor.splat %arg1[%arg0, %arg0] : tensor<?x2x?xf32>
  %2 = tensor.splat %x[%n, %n] : tensor<?x2x?xf32>
  // CHECK-NEXT: %from_elements = tensor.from_elements %arg1, %arg1 {note} : tensor<2x1xf32>
  %3 = tensor.from_elements %x, %x {note} : tensor<2x1xf32>
  // CHECK-NEXT: %from_elements_1 = tensor.from_elements : tensor<0xf32>
  %4 = tensor.from_elements : tensor<0xf32>
  // CHECK-NEXT: %generated = tensor.generate %arg0 {
  %5 = tensor.generate %n {
  // CHECK-NEXT: ^bb0(%arg2: index, %arg3: index):
  ^bb0(%row: index, %column: index):
    // CHECK-NEXT: tensor.yield %arg2 : index
    tensor.yield %row : index
  // CHECK-NEXT: } : tensor<?x3xindex>
  } : tensor<?x3xindex>
  // CHECK-NEXT: %concat = tensor.concat dim(1) %0, %0 : (tensor<4x?xf32>, tensor<4x?xf32>) -> tensor<?x10xf32>
  %6 = tensor.concat dim(1) %0, %0 : (tensor<4x?xf32>, tensor<4x?xf32>) -> tensor<?x10xf32>
  return
}

// A padded size that the types leave open may be given in the result.
// CHECK-LABEL: @padding(
func.func @padding(%t: tensor<4x?xf32>, %n: index, %x: f32) {
  // CHECK-NEXT: %padded = tensor.pad %arg0 nofold low[1, %arg1] high[2, 0] {
  %0 = tensor.pad %t nofold low[1, %n] high[2, 0] {
  // CHECK-NEXT: ^bb0(%arg3: index, %arg4: index):
  ^bb0(%row: index, %column: index):
    // CHECK-NEXT: tensor.yield %arg2 : f32
    tensor.yield %x : f32
  // CHECK-NEXT: } {note} : tensor<4x?xf32> to tensor<7x16xf32>
  } {note} : tensor<4x?xf32> to tensor<7x16xf32>
  return
}

// CHECK-LABEL: @shapes(
func.func @shapes(%t: tensor<6x?xf32>, %any: tensor<*xf32>, %n: index, %shape: tensor<3xi32>) {
  // CHECK-NEXT: %dim = tensor.dim {note} %arg1, %arg2 : tensor<*xf32>
  %0 = tensor.dim {note} %any, %n : tensor<*xf32>
  // CHECK-NEXT: %rank = tensor.rank %arg1 : tensor<*xf32>
  %1 = tensor.rank %any : tensor<*xf32>
  // CHECK-NEXT: %cast = tensor.cast %arg0 : tensor<6x?xf32> to tensor<?x8xf32>
  %2 = tensor.cast %t : tensor<6x?xf32> to tensor<?x8xf32>
  // CHECK-NEXT: %0 = tensor.bitcast %arg0 : tensor<6x?xf32> to tensor<6x?xui32>
  %3 = tensor.bitcast %t : tensor<6x?xf32> to tensor<6x?xui32>
  // CHECK-NEXT: %expanded = tensor.expand_shape %arg0 {{\[\[}}0, 1], [2]] output_shape [2, 3, %arg2] : tensor<6x?xf32> into tensor<2x3x?xf32>
  %4 = tensor.expand_shape %t [[0, 1], [2]] output_shape [2, 3, %n] : tensor<6x?xf32> into tensor<2x3x?xf32>
  // CHECK-NEXT: %collapsed = tensor.collapse_shape %expanded {{\[\[}}0], [1, 2]] : tensor<2x3x?xf32> into tensor<2x?xf32>
  %5 = tensor.collapse_shape %4 [[0], [1, 2]] : tensor<2x3x?xf32> into tensor<2x?xf32>
  // CHECK-NEXT: %reshape = tensor.reshape %arg1(%arg3) : (tensor<*xf32>, tensor<3xi32>) -> tensor<?x?x?xf32>
  %6 = tensor.reshape %any(%shape) : (tensor<*xf32>, tensor<3xi32>) -> tensor<?x?x?xf32>
  return
}

// CHECK-LABEL: @rank_zero(
func.func @rank_zero(%t: tensor<f32>) {
  // CHECK-NEXT: %expanded = tensor.expand_shape %arg0 [] output_shape [1, 1] : tensor<f32> into tensor<1x1xf32>
  %0 = tensor.expand_shape %t [] output_shape [1, 1] : tensor<f32> into tensor<1x1xf32>
  // CHECK-NEXT: %collapsed = tensor.collapse_shape %expanded [] : tensor<1x1xf32> into tensor<f32>
  %1 = tensor.collapse_shape %0 [] : tensor<1x1xf32> into tensor<f32>
  // CHECK-NEXT: %extracted = tensor.extract %arg0[] : tensor<f32>
  %2 = tensor.extract %t[] : tensor<f32>
  // CHECK-NEXT: %extracted_slice = tensor.extract_slice %arg0[] [] [] : tensor<f32> to tensor<f32>
  %3 = tensor.extract_slice %t[][][] : tensor<f32> to tensor<f32>
  return
}

// CHECK-LABEL: @elements(
func.func @elements(%t: tensor<5x7xi8>, %i: index, %at: tensor<9x1xindex>) {
  // CHECK-NEXT: %extracted = tensor.extract %arg0[%arg1, %arg1] : tensor<5x7xi8>
  %0 = tensor.extract %t[%i, %i] : tensor<5x7xi8>
  // CHECK-NEXT: %inserted = tensor.insert %extracted into %arg0[%arg1, %arg1] : tensor<5x7xi8>
  %1 = tensor.insert %0 into %t[%i, %i] : tensor<5x7xi8>
  // CHECK-NEXT: %gather = tensor.gather %arg0[%arg2] gather_dims([1]) : (tensor<5x7xi8>, tensor<9x1xindex>) -> tensor<9x5x1xi8>
  %2 = tensor.gather %t[%at] gather_dims([1]) : (tensor<5x7xi8>, tensor<9x1xindex>) -> tensor<9x5x1xi8>
  // CHECK-NEXT: %gather_0 = tensor.gather %arg0[%arg2] gather_dims([0]) unique : (tensor<5x7xi8>, tensor<9x1xindex>) -> tensor<9x7xi8>
  %3 = tensor.gather %t[%at] gather_dims([0]) unique : (tensor<5x7xi8>, tensor<9x1xindex>) -> tensor<9x7xi8>
  // CHECK-NEXT: %scatter = tensor.scatter %gather_0 into %arg0[%arg2] scatter_dims([0]) unique : (tensor<9x7xi8>, tensor<5x7xi8>, tensor<9x1xindex>) -> tensor<5x7xi8>
  %4 = tensor.scatter %3 into %t[%at] scatter_dims([0]) unique : (tensor<9x7xi8>, tensor<5x7xi8>, tensor<9x1xindex>) -> tensor<5x7xi8>
  return
}

// A slice may drop dimensions of size 1, and may end on the last element.
// CHECK-LABEL: @slices(
func.func @slices(%t: tensor<8x9xf32>, %i: index) {
  // CHECK-NEXT: %extracted_slice = tensor.extract_slice %arg0[%arg1, 0] [1, %arg1] [1, 2] : tensor<8x9xf32> to tensor<?xf32>
  %0 = tensor.extract_slice %t[%i, 0][1, %i][1, 2] : tensor<8x9xf32> to tensor<?xf32>
  // CHECK-NEXT: %extracted_slice_0 = tensor.extract_slice %arg0[7, 2] [1, 3] [1, 3] : tensor<8x9xf32> to tensor<1x3xf32>
  %1 = tensor.extract_slice %t[7, 2][1, 3][1, 3] : tensor<8x9xf32> to tensor<1x3xf32>
  // CHECK-NEXT: %inserted_slice = tensor.insert_slice %extracted_slice into %arg0[0, %arg1] [%arg1, 1] [%arg1, 1] : tensor<?xf32> into tensor<8x9xf32>
  %2 = tensor.insert_slice %0 into %t[0, %i][%i, 1][%i, 1] : tensor<?xf32> into tensor<8x9xf32>
  // CHECK-NEXT: %0 = scf.forall (%arg2) in (8) shared_outs(%arg3 = %arg0) -> (tensor<8x9xf32>) {
  %3 = scf.forall (%row) in (8) shared_outs(%shared = %t) -> (tensor<8x9xf32>) {
    // CHECK-NEXT: scf.forall.in_parallel {
    scf.forall.in_parallel {
      // CHECK-NEXT: tensor.parallel_insert_slice %extracted_slice_0 into %arg3[%arg2, 0] [1, 3] [1, 1] : tensor<1x3xf32> into tensor<8x9xf32>
      tensor.parallel_insert_slice %1 into %shared[%row, 0][1, 3][1, 1] : tensor<1x3xf32> into tensor<8x9xf32>
    // CHECK-NEXT: }
    }
  // CHECK-NEXT: }
  }
  return
}
