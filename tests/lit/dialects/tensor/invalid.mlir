// Each rule of the tensor verifiers refuses an op that breaks it, and says why.
// RUN: pyopt %s --split-input-file --verify-diagnostics

func.func @f() {
  // expected-error @+1 {{needs 1 size operand, one for each '?'}}
  %0 = tensor.empty() : tensor<?x2xf32>
  return
}

// -----

func.func @f(%x: f32, %n: index) {
  // expected-error @+1 {{needs 0 size operands}}
  %0 = tensor.splat %x[%n] : tensor<2xf32>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @+1 {{needs 3 elements for tensor<3xf32>, but has 1}}
  %0 = tensor.from_elements %x : tensor<3xf32>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @+1 {{a ranked tensor of static shape}}
  %0 = tensor.from_elements %x : tensor<?xf32>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{needs its body to take 2 arguments of type index}}
  %0 = tensor.generate {
  ^bb0(%i: index):
    tensor.yield %i : index
  } : tensor<2x2xindex>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{needs its body to yield f32, but it yields index}}
  %0 = tensor.generate {
  ^bb0(%i: index):
    // expected-note @+1 {{the body ends here}}
    tensor.yield %i : index
  } : tensor<2xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>, %x: f32) {
  // expected-error @+1 {{to the shape [7], not to tensor<?xf32>}}
  %0 = tensor.pad %t low[1] high[2] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<4xf32> to tensor<?xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>, %x: f32) {
  // expected-error @+1 {{needs 1 item in 'high', but has 2}}
  %0 = tensor.pad %t low[1] high[2, 0] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<4xf32> to tensor<7xf32>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{needs at least one input}}
  %0 = tensor.concat dim(0) : () -> tensor<0xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error @+1 {{to have the rank of tensor<4x1xf32>}}
  %0 = tensor.concat dim(0) %t : (tensor<4xf32>) -> tensor<4x1xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error @+1 {{joins along dimension 1, which}}
  %0 = tensor.concat dim(1) %t : (tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%a: tensor<4x2xf32>, %b: tensor<4x3xf32>) {
  // expected-error @+1 {{agree in dimension 1, but they have [2, 3]}}
  %0 = tensor.concat dim(0) %a, %b : (tensor<4x2xf32>, tensor<4x3xf32>) -> tensor<8x?xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error @+1 {{into the shape [8], not into tensor<9xf32>}}
  %0 = tensor.concat dim(0) %t, %t : (tensor<4xf32>, tensor<4xf32>) -> tensor<9xf32>
  return
}

// -----

func.func @f(%t: tensor<f32>, %i: index) {
  // expected-error @+1 {{a tensor that is not of rank 0}}
  %0 = tensor.dim %t, %i : tensor<f32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error @+1 {{to have one element type}}
  %0 = tensor.cast %t : tensor<4xf32> to tensor<4xi32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error @+1 {{to agree in rank and in their static sizes}}
  %0 = tensor.cast %t : tensor<4xf32> to tensor<5xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error @+1 {{to have one width}}
  %0 = tensor.bitcast %t : tensor<4xf32> to tensor<4xi16>
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error @+1 {{to have at least the rank of}}
  %0 = tensor.collapse_shape %t [[0], [1]] : tensor<4xf32> into tensor<2x2xf32>
  return
}

// -----

func.func @f(%t: tensor<2x2xf32>) {
  // expected-error @+1 {{needs 1 group, one for each dimension}}
  %0 = tensor.collapse_shape %t [[0], [1]] : tensor<2x2xf32> into tensor<4xf32>
  return
}

// -----

func.func @f(%t: tensor<2x2xf32>) {
  // expected-error @+1 {{to list each dimension of tensor<2x2xf32> once, in order}}
  %0 = tensor.collapse_shape %t [[1, 0]] : tensor<2x2xf32> into tensor<4xf32>
  return
}

// -----

func.func @f(%t: tensor<2x2xf32>) {
  // expected-error @+1 {{takes no empty group}}
  %0 = tensor.collapse_shape %t [[0, 1], []] : tensor<2x2xf32> into tensor<4x1xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>, %n: index) {
  // expected-error @+1 {{into the shape [?], not into tensor<4xf32>}}
  %0 = tensor.expand_shape %t [[0, 1]] output_shape [2, %n] : tensor<4xf32> into tensor<2x?xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error @+1 {{needs 2 items in 'output_shape'}}
  %0 = tensor.expand_shape %t [[0, 1]] output_shape [4] : tensor<4xf32> into tensor<2x2xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>, %s: tensor<?xindex>) {
  // expected-error @+1 {{needs a shape of exactly 2 elements}}
  %0 = tensor.reshape %t(%s) : (tensor<4xf32>, tensor<?xindex>) -> tensor<2x2xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>, %s: tensor<2xindex>) {
  // expected-error @+1 {{to hold as many elements}}
  %0 = tensor.reshape %t(%s) : (tensor<4xf32>, tensor<2xindex>) -> tensor<2x3xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error @+1 {{needs 1 subscript for tensor<4xf32>, but has 0}}
  %0 = tensor.extract %t[] : tensor<4xf32>
  return
}

// -----

func.func @f(%t: tensor<f32>, %x: f32, %i: index) {
  // expected-error @+1 {{needs 0 subscripts}}
  %0 = tensor.insert %x into %t[%i] : tensor<f32>
  return
}

// -----

func.func @f(%t: tensor<4x4xf32>) {
  // expected-error @+1 {{needs 2 items in 'offsets', but has 1}}
  %0 = tensor.extract_slice %t[0][2][1] : tensor<4x4xf32> to tensor<2xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error @+1 {{takes no negative offsets}}
  %0 = tensor.extract_slice %t[-1][2][1] : tensor<4xf32> to tensor<2xf32>
  return
}

// -----

func.func @f(%t: tensor<4x4xf32>) {
  // expected-error @+1 {{has the sizes [2, 2], which do not give tensor<2xf32>}}
  %0 = tensor.extract_slice %t[0, 0][2, 2][1, 1] : tensor<4x4xf32> to tensor<2xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>, %n: index) {
  // expected-error @+1 {{has the sizes [?], which do not give tensor<2xf32>}}
  %0 = tensor.extract_slice %t[0][%n][1] : tensor<4xf32> to tensor<2xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>, %n: index) {
  // expected-error @+1 {{starts at 4 in dimension 0, which is out of bounds}}
  %0 = tensor.extract_slice %t[4][%n][1] : tensor<4xf32> to tensor<?xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>, %p: tensor<2xf32>) {
  // expected-error @+1 {{reaches 4 in dimension 0, which is out of bounds}}
  %0 = tensor.insert_slice %p into %t[1][2][3] : tensor<2xf32> into tensor<4xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error @+1 {{must stand directly in scf.forall.in_parallel}}
  tensor.parallel_insert_slice %t into %t[0][4][1] : tensor<4xf32> into tensor<4xf32>
  return
}

// -----

func.func @f(%t: tensor<4x5xf32>, %at: tensor<2xindex>) {
  // expected-error @+1 {{in increasing order}}
  %0 = tensor.gather %t[%at] gather_dims([1, 0]) : (tensor<4x5xf32>, tensor<2xindex>) -> tensor<f32>
  return
}

// -----

func.func @f(%t: tensor<4x5xf32>, %at: tensor<2xindex>) {
  // expected-error @+1 {{needs the last size of tensor<2xindex> to be 1}}
  %0 = tensor.gather %t[%at] gather_dims([1]) : (tensor<4x5xf32>, tensor<2xindex>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%t: tensor<4x5xf32>, %at: tensor<1xindex>) {
  // expected-error @+1 {{needs the slices to be tensor<4x1xf32> or tensor<4xf32>}}
  %0 = tensor.gather %t[%at] gather_dims([1]) : (tensor<4x5xf32>, tensor<1xindex>) -> tensor<5xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>, %p: tensor<f32>, %at: tensor<1xindex>) {
  // expected-error @+1 {{needs 'unique'}}
  %0 = tensor.scatter %p into %t[%at] scatter_dims([0]) : (tensor<f32>, tensor<4xf32>, tensor<1xindex>) -> tensor<4xf32>
  return
}
