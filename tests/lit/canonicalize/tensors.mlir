// Sizes, casts, slices, reshapes and padding of tensors.
// RUN: pyopt %s --canonicalize --check-results --mlir-print-local-scope | FileCheck %s

// A size comes from the type, from an operand, or from the tensor that set the shape.
// CHECK-LABEL: func.func @sizes(
// CHECK-NEXT: %c1 = arith.constant 1 : index
// CHECK-NEXT: %c4 = arith.constant 4 : index
// CHECK-NEXT: %c2 = arith.constant 2 : index
// CHECK-NEXT: %dim = tensor.dim %arg2, %c1 : tensor<4x?xi32>
// CHECK-NEXT: return %c4, %c2, %dim, %c2, %arg1 : index, index, index, index, index
func.func @sizes(%x: i32, %n: index, %t: tensor<4x?xi32>) -> (index, index, index, index, index) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c1 = arith.constant 1 : index
  %r0 = tensor.dim %t, %c0 : tensor<4x?xi32>
  %e = tensor.empty(%c2) : tensor<?xi32>
  %r1 = tensor.dim %e, %c0 : tensor<?xi32>
  %a = linalg.fill ins(%x : i32) outs(%t : tensor<4x?xi32>) -> tensor<4x?xi32>
  %b = tensor.cast %a : tensor<4x?xi32> to tensor<?x?xi32>
  %r2 = tensor.dim %b, %c1 : tensor<?x?xi32>
  %r3 = tensor.rank %t : tensor<4x?xi32>
  %s = tensor.extract_slice %t[0, 0] [1, %n] [1, 1] : tensor<4x?xi32> to tensor<1x?xi32>
  %r4 = tensor.dim %s, %c1 : tensor<1x?xi32>
  return %r0, %r1, %r2, %r3, %r4 : index, index, index, index, index
}

// The cast in the middle goes, unless it asserts a size.
// CHECK-LABEL: func.func @cast_chains(
// CHECK-NEXT: %cast = tensor.cast %arg0 : tensor<4x?xi32> to tensor<4x2xi32>
// CHECK-NEXT: %cast_0 = tensor.cast %cast : tensor<4x2xi32> to tensor<?x?xi32>
// CHECK-NEXT: return %arg0, %cast_0, %arg0 : tensor<4x?xi32>, tensor<?x?xi32>, tensor<4x?xi32>
func.func @cast_chains(%t: tensor<4x?xi32>) -> (tensor<4x?xi32>, tensor<?x?xi32>, tensor<4x?xi32>) {
  %a = tensor.cast %t : tensor<4x?xi32> to tensor<?x?xi32>
  %r0 = tensor.cast %a : tensor<?x?xi32> to tensor<4x?xi32>
  %b = tensor.cast %t : tensor<4x?xi32> to tensor<4x2xi32>
  %r1 = tensor.cast %b : tensor<4x2xi32> to tensor<?x?xi32>
  %d = tensor.bitcast %t : tensor<4x?xi32> to tensor<4x?xf32>
  %r2 = tensor.bitcast %d : tensor<4x?xf32> to tensor<4x?xi32>
  return %r0, %r1, %r2 : tensor<4x?xi32>, tensor<?x?xi32>, tensor<4x?xi32>
}

// A cast to a static type moves into the op before it.
// CHECK-LABEL: func.func @cast_results(
// CHECK-NEXT: %0 = tensor.empty() : tensor<4xi32>
// CHECK-NEXT: %extracted_slice = tensor.extract_slice %arg1[0] [4] [1] : tensor<8xi32> to tensor<4xi32>
// CHECK-NEXT: return %0, %extracted_slice : tensor<4xi32>, tensor<4xi32>
func.func @cast_results(%n: index, %t: tensor<8xi32>) -> (tensor<4xi32>, tensor<4xi32>) {
  %e = tensor.empty(%n) : tensor<?xi32>
  %r0 = tensor.cast %e : tensor<?xi32> to tensor<4xi32>
  %s = tensor.extract_slice %t[0] [%n] [1] : tensor<8xi32> to tensor<?xi32>
  %r1 = tensor.cast %s : tensor<?xi32> to tensor<4xi32>
  return %r0, %r1 : tensor<4xi32>, tensor<4xi32>
}

// They become static, and the types follow.
// CHECK-LABEL: func.func @constant_operands(
// CHECK-NEXT: %extracted_slice = tensor.extract_slice %arg0[2] [4] [1] : tensor<8xi32> to tensor<4xi32>
// CHECK-NEXT: %cast = tensor.cast %extracted_slice : tensor<4xi32> to tensor<?xi32>
// CHECK-NEXT: %cast_0 = tensor.cast %arg1 : tensor<?xi32> to tensor<2xi32>
// CHECK-NEXT: %inserted_slice = tensor.insert_slice %cast_0 into %arg0[1] [2] [1] : tensor<2xi32> into tensor<8xi32>
// CHECK-NEXT: return %cast, %inserted_slice : tensor<?xi32>, tensor<8xi32>
func.func @constant_operands(%t: tensor<8xi32>, %u: tensor<?xi32>) -> (tensor<?xi32>, tensor<8xi32>) {
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %c1 = arith.constant 1 : index
  %r0 = tensor.extract_slice %t[%c2] [%c4] [%c1] : tensor<8xi32> to tensor<?xi32>
  %r1 = tensor.insert_slice %u into %t[%c1] [%c2] [1] : tensor<?xi32> into tensor<8xi32>
  return %r0, %r1 : tensor<?xi32>, tensor<8xi32>
}

// As a static number the offset would not verify, though this slice may never be taken.
// CHECK-LABEL: func.func @out_of_bounds(
// CHECK-NEXT: %c7 = arith.constant 7 : index
// CHECK-NEXT: %c-4 = arith.constant -4 : index
// CHECK-NEXT: %0 = scf.if %arg0 -> (tensor<4xi32>) {
// CHECK-NEXT:   %extracted_slice = tensor.extract_slice %arg1[%c7] [4] [1] : tensor<8xi32> to tensor<4xi32>
// CHECK-NEXT:   scf.yield %extracted_slice : tensor<4xi32>
// CHECK-NEXT: } else {
// CHECK-NEXT:   %extracted_slice = tensor.extract_slice %arg1[%c-4] [4] [1] : tensor<8xi32> to tensor<4xi32>
// CHECK-NEXT:   scf.yield %extracted_slice : tensor<4xi32>
// CHECK-NEXT: }
// CHECK-NEXT: return %0 : tensor<4xi32>
func.func @out_of_bounds(%p: i1, %t: tensor<8xi32>) -> tensor<4xi32> {
  %c7 = arith.constant 7 : index
  %c-4 = arith.constant -4 : index
  %r0 = scf.if %p -> tensor<4xi32> {
    %a = tensor.extract_slice %t[%c7] [4] [1] : tensor<8xi32> to tensor<4xi32>
    scf.yield %a : tensor<4xi32>
  } else {
    %b = tensor.extract_slice %t[%c-4] [4] [1] : tensor<8xi32> to tensor<4xi32>
    scf.yield %b : tensor<4xi32>
  }
  return %r0 : tensor<4xi32>
}

// Slices use the static source.
// CHECK-LABEL: func.func @slices_of_casts(
// CHECK-NEXT: %extracted_slice = tensor.extract_slice %arg1[1] [2] [1] : tensor<8xi32> to tensor<2xi32>
// CHECK-NEXT: %inserted_slice = tensor.insert_slice %arg2 into %arg1[1] [2] [1] : tensor<2xi32> into tensor<8xi32>
// CHECK-NEXT: %cast = tensor.cast %inserted_slice : tensor<8xi32> to tensor<?xi32>
// CHECK-NEXT: return %extracted_slice, %cast : tensor<2xi32>, tensor<?xi32>
func.func @slices_of_casts(%n: index, %t: tensor<8xi32>, %u: tensor<2xi32>) -> (tensor<2xi32>, tensor<?xi32>) {
  %a = tensor.cast %t : tensor<8xi32> to tensor<?xi32>
  %b = tensor.cast %u : tensor<2xi32> to tensor<?xi32>
  %r0 = tensor.extract_slice %a[1] [2] [1] : tensor<?xi32> to tensor<2xi32>
  %r1 = tensor.insert_slice %b into %a[1] [%n] [1] : tensor<?xi32> into tensor<?xi32>
  return %r0, %r1 : tensor<2xi32>, tensor<?xi32>
}

// Reading what was written, writing what was read, writing twice, and taking everything.
// CHECK-LABEL: func.func @slices_of_slices(
// CHECK-NEXT: %inserted_slice = tensor.insert_slice %arg3 into %arg1[%arg0] [2] [1] : tensor<2xi32> into tensor<8xi32>
// CHECK-NEXT: return %arg2, %arg1, %inserted_slice, %arg1 : tensor<2xi32>, tensor<8xi32>, tensor<8xi32>, tensor<8xi32>
func.func @slices_of_slices(%i: index, %t: tensor<8xi32>, %u: tensor<2xi32>, %v: tensor<2xi32>) -> (tensor<2xi32>, tensor<8xi32>, tensor<8xi32>, tensor<8xi32>) {
  %a = tensor.insert_slice %u into %t[%i] [2] [1] : tensor<2xi32> into tensor<8xi32>
  %r0 = tensor.extract_slice %a[%i] [2] [1] : tensor<8xi32> to tensor<2xi32>
  %b = tensor.extract_slice %t[%i] [2] [1] : tensor<8xi32> to tensor<2xi32>
  %r1 = tensor.insert_slice %b into %t[%i] [2] [1] : tensor<2xi32> into tensor<8xi32>
  %r2 = tensor.insert_slice %v into %a[%i] [2] [1] : tensor<2xi32> into tensor<8xi32>
  %r3 = tensor.extract_slice %t[0] [8] [1] : tensor<8xi32> to tensor<8xi32>
  return %r0, %r1, %r2, %r3 : tensor<2xi32>, tensor<8xi32>, tensor<8xi32>, tensor<8xi32>
}

// Another offset is another slice.
// CHECK-LABEL: func.func @other_slice(
// CHECK-NEXT: %inserted_slice = tensor.insert_slice %arg3 into %arg2[%arg0] [2] [1] : tensor<2xi32> into tensor<8xi32>
// CHECK-NEXT: %extracted_slice = tensor.extract_slice %inserted_slice[%arg1] [2] [1] : tensor<8xi32> to tensor<2xi32>
// CHECK-NEXT: return %extracted_slice : tensor<2xi32>
func.func @other_slice(%i: index, %j: index, %t: tensor<8xi32>, %u: tensor<2xi32>) -> tensor<2xi32> {
  %a = tensor.insert_slice %u into %t[%i] [2] [1] : tensor<2xi32> into tensor<8xi32>
  %r0 = tensor.extract_slice %a[%j] [2] [1] : tensor<8xi32> to tensor<2xi32>
  return %r0 : tensor<2xi32>
}

// Elements of constant, listed, generated and cast tensors.
// CHECK-LABEL: func.func @elements(
// CHECK-NEXT: %c2 = arith.constant 2 : index
// CHECK-NEXT: %c3_i32 = arith.constant 3 : i32
// CHECK-NEXT: %cst = arith.constant dense<7> : tensor<2xi32>
// CHECK-NEXT: %0 = arith.muli %arg0, %c2 : index
// CHECK-NEXT: %extracted = tensor.extract %arg1[%c2] : tensor<4xi32>
// CHECK-NEXT: return %c3_i32, %cst, %0, %extracted : i32, tensor<2xi32>, index, i32
func.func @elements(%n: index, %t: tensor<4xi32>) -> (i32, tensor<2xi32>, index, i32) {
  %k2 = arith.constant 2 : i32
  %k3 = arith.constant 3 : i32
  %c1 = arith.constant 1 : index
  %k7 = arith.constant 7 : i32
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c2 = arith.constant 2 : index
  %a = tensor.from_elements %k2, %k3 : tensor<2xi32>
  %r0 = tensor.extract %a[%c1] : tensor<2xi32>
  %s = tensor.splat %k7 : tensor<2xi32>
  %r1 = tensor.insert %k7 into %s[%c0] : tensor<2xi32>
  %b = tensor.generate %c4 {
  ^bb0(%at: index):
    %v = arith.muli %at, %n : index
    tensor.yield %v : index
  } : tensor<?xindex>
  %r2 = tensor.extract %b[%c2] : tensor<?xindex>
  %d = tensor.cast %t : tensor<4xi32> to tensor<?xi32>
  %r3 = tensor.extract %d[%c2] : tensor<?xi32>
  return %r0, %r1, %r2, %r3 : i32, tensor<2xi32>, index, i32
}

// Two reshapes become one or none.
// CHECK-LABEL: func.func @reshapes(
// CHECK-NEXT{LITERAL}: %collapsed = tensor.collapse_shape %arg2 [[0, 1, 2]] : tensor<2x3x4xi32> into tensor<24xi32>
// CHECK-NEXT: %from_elements = tensor.from_elements %arg0, %arg1 : tensor<2xi32>
// CHECK-NEXT: return %arg2, %collapsed, %from_elements : tensor<2x3x4xi32>, tensor<24xi32>, tensor<2xi32>
func.func @reshapes(%x: i32, %y: i32, %t: tensor<2x3x4xi32>) -> (tensor<2x3x4xi32>, tensor<24xi32>, tensor<2xi32>) {
  %a = tensor.collapse_shape %t [[0, 1], [2]] : tensor<2x3x4xi32> into tensor<6x4xi32>
  %r0 = tensor.expand_shape %a [[0, 1], [2]] output_shape [2, 3, 4] : tensor<6x4xi32> into tensor<2x3x4xi32>
  %r1 = tensor.collapse_shape %a [[0, 1]] : tensor<6x4xi32> into tensor<24xi32>
  %b = tensor.from_elements %x, %y : tensor<1x2xi32>
  %r2 = tensor.collapse_shape %b [[0, 1]] : tensor<1x2xi32> into tensor<2xi32>
  return %r0, %r1, %r2 : tensor<2x3x4xi32>, tensor<24xi32>, tensor<2xi32>
}

// Two dynamic sizes may be split otherwise than they were merged.
// CHECK-LABEL: func.func @split_anew(
// CHECK-NEXT{LITERAL}: %collapsed = tensor.collapse_shape %arg2 [[0, 1]] : tensor<?x?xi32> into tensor<?xi32>
// CHECK-NEXT{LITERAL}: %expanded = tensor.expand_shape %collapsed [[0, 1]] output_shape [%arg0, %arg1] : tensor<?xi32> into tensor<?x?xi32>
// CHECK-NEXT: return %expanded : tensor<?x?xi32>
func.func @split_anew(%i: index, %j: index, %t: tensor<?x?xi32>) -> tensor<?x?xi32> {
  %a = tensor.collapse_shape %t [[0, 1]] : tensor<?x?xi32> into tensor<?xi32>
  %r0 = tensor.expand_shape %a [[0, 1]] output_shape [%i, %j] : tensor<?xi32> into tensor<?x?xi32>
  return %r0 : tensor<?x?xi32>
}

// The static sizes pass through.
// CHECK-LABEL: func.func @reshapes_of_casts(
// CHECK-NEXT{LITERAL}: %collapsed = tensor.collapse_shape %arg0 [[0, 1]] : tensor<2x4xi32> into tensor<8xi32>
// CHECK-NEXT: %cast = tensor.cast %collapsed : tensor<8xi32> to tensor<?xi32>
// CHECK-NEXT{LITERAL}: %expanded = tensor.expand_shape %arg0 [[0], [1, 2]] output_shape [2, 2, 2] : tensor<2x4xi32> into tensor<2x2x2xi32>
// CHECK-NEXT: %cast_0 = tensor.cast %expanded : tensor<2x2x2xi32> to tensor<?x?x2xi32>
// CHECK-NEXT: return %cast, %cast_0 : tensor<?xi32>, tensor<?x?x2xi32>
func.func @reshapes_of_casts(%t: tensor<2x4xi32>) -> (tensor<?xi32>, tensor<?x?x2xi32>) {
  %c2 = arith.constant 2 : index
  %a = tensor.cast %t : tensor<2x4xi32> to tensor<?x?xi32>
  %r0 = tensor.collapse_shape %a [[0, 1]] : tensor<?x?xi32> into tensor<?xi32>
  %r1 = tensor.expand_shape %a [[0], [1, 2]] output_shape [%c2, %c2, 2] : tensor<?x?xi32> into tensor<?x?x2xi32>
  return %r0, %r1 : tensor<?xi32>, tensor<?x?x2xi32>
}

// Only the last shape counts, and it gives the sizes.
// CHECK-LABEL: func.func @reshape_by_operand(
// CHECK-NEXT: %c1 = arith.constant 1 : index
// CHECK-NEXT: %extracted = tensor.extract %arg1[%c1] : tensor<2xindex>
// CHECK-NEXT: return %arg0, %extracted : tensor<?xi32>, index
func.func @reshape_by_operand(%t: tensor<?xi32>, %s: tensor<2xindex>, %u: tensor<1xindex>) -> (tensor<?xi32>, index) {
  %c1 = arith.constant 1 : index
  %a = tensor.reshape %t(%s) : (tensor<?xi32>, tensor<2xindex>) -> tensor<?x?xi32>
  %r0 = tensor.reshape %a(%u) : (tensor<?x?xi32>, tensor<1xindex>) -> tensor<?xi32>
  %r1 = tensor.dim %a, %c1 : tensor<?x?xi32>
  return %r0, %r1 : tensor<?xi32>, index
}

// One input tells the other's size, and a lone input is the result.
// CHECK-LABEL: func.func @concatenation(
// CHECK-NEXT: %cast = tensor.cast %arg1 : tensor<?x?xi32> to tensor<2x?xi32>
// CHECK-NEXT: %concat = tensor.concat dim(1) %arg0, %cast : (tensor<2x4xi32>, tensor<2x?xi32>) -> tensor<2x?xi32>
// CHECK-NEXT: %cast_0 = tensor.cast %concat : tensor<2x?xi32> to tensor<?x?xi32>
// CHECK-NEXT: return %cast_0, %arg0 : tensor<?x?xi32>, tensor<2x4xi32>
func.func @concatenation(%t: tensor<2x4xi32>, %u: tensor<?x?xi32>) -> (tensor<?x?xi32>, tensor<2x4xi32>) {
  %r0 = tensor.concat dim(1) %t, %u : (tensor<2x4xi32>, tensor<?x?xi32>) -> tensor<?x?xi32>
  %r1 = tensor.concat dim(0) %t : (tensor<2x4xi32>) -> tensor<2x4xi32>
  return %r0, %r1 : tensor<?x?xi32>, tensor<2x4xi32>
}

// A cast and a constant make the first pad static, and the second merges with it.
// CHECK-LABEL: func.func @padding(
// CHECK-NEXT: %padded = tensor.pad %arg2 low[1] high[2] {
// CHECK-NEXT: ^bb0(%arg3: index):
// CHECK-NEXT:   tensor.yield %arg0 : i32
// CHECK-NEXT: } : tensor<4xi32> to tensor<7xi32>
// CHECK-NEXT: %cast = tensor.cast %padded : tensor<7xi32> to tensor<?xi32>
// CHECK-NEXT: %padded_0 = tensor.pad %arg2 low[%arg1] high[0] {
// CHECK-NEXT: ^bb0(%arg3: index):
// CHECK-NEXT:   tensor.yield %arg0 : i32
// CHECK-NEXT: } : tensor<4xi32> to tensor<6xi32>
// CHECK-NEXT: return %cast, %arg2, %padded_0 : tensor<?xi32>, tensor<4xi32>, tensor<6xi32>
func.func @padding(%x: i32, %i: index, %t: tensor<4xi32>) -> (tensor<?xi32>, tensor<4xi32>, tensor<6xi32>) {
  %c1 = arith.constant 1 : index
  %a = tensor.cast %t : tensor<4xi32> to tensor<?xi32>
  %b = tensor.pad %a low[%c1] high[0] { ^bb0(%at: index): tensor.yield %x : i32 } : tensor<?xi32> to tensor<?xi32>
  %r0 = tensor.pad %b low[0] high[2] { ^bb0(%at: index): tensor.yield %x : i32 } : tensor<?xi32> to tensor<?xi32>
  %r1 = tensor.pad %t low[0] high[0] { ^bb0(%at: index): tensor.yield %x : i32 } : tensor<4xi32> to tensor<4xi32>
  %d = tensor.pad %t low[%i] high[0] { ^bb0(%at: index): tensor.yield %x : i32 } : tensor<4xi32> to tensor<?xi32>
  %r2 = tensor.cast %d : tensor<?xi32> to tensor<6xi32>
  return %r0, %r1, %r2 : tensor<?xi32>, tensor<4xi32>, tensor<6xi32>
}

// There is no arith.constant of a scalar with a sign, so this element cannot be folded.
// CHECK-LABEL: func.func @unsigned_elements(
// CHECK: tensor.extract %cst[%c0] : tensor<2xui8>
// CHECK: vector.extract %cst_0[0] : ui8
func.func @unsigned_elements() -> (ui8, ui8) {
  %c0 = arith.constant 0 : index
  %t = arith.constant dense<3> : tensor<2xui8>
  %v = arith.constant dense<3> : vector<2xui8>
  %a = tensor.extract %t[%c0] : tensor<2xui8>
  %b = vector.extract %v[0] : ui8 from vector<2xui8>
  return %a, %b : ui8, ui8
}
