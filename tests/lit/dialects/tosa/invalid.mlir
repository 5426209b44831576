// Each rule of the dialect refuses an op that breaks it, and says why.
// RUN: pyopt %s --split-input-file --verify-diagnostics=only-expected

func.func @f(%x: tensor<4xf32>, %n: tensor<4xi32>) {
  // expected-error @+1 {{needs one element type, but has f32 and i32}}
  tosa.add %x, %n : (tensor<4xf32>, tensor<4xi32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%x: tensor<4xf32>, %y: tensor<3xf32>) {
  // expected-error @+1 {{cannot broadcast}}
  tosa.add %x, %y : (tensor<4xf32>, tensor<3xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%x: tensor<4xf32>, %m: tensor<4x4xf32>) {
  // expected-error @+1 {{needs its inputs and its result to have one rank}}
  tosa.add %x, %m : (tensor<4xf32>, tensor<4x4xf32>) -> tensor<4x4xf32>
  return
}

// -----

func.func @f(%x: tensor<4xf32>) {
  // expected-error @+1 {{keeps the shape}}
  tosa.exp %x : (tensor<4xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @f(%x: tensor<4xf32>, %z: tensor<1xf32>) {
  // expected-error @+1 {{of rank 3, but it is tensor<4xf32>}}
  tosa.matmul %x, %x, %z, %z : (tensor<4xf32>, tensor<4xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%x: tensor<4xf32>) {
  // expected-error @+1 {{has the axis 1, but tensor<4xf32> has rank 1}}
  tosa.reduce_sum %x {axis = 1 : i32} : (tensor<4xf32>) -> tensor<1xf32>
  return
}

// -----

func.func @f(%x: tensor<4xf32>) {
  // expected-error @+1 {{needs the property 'axis'}}
  tosa.reduce_sum %x : (tensor<4xf32>) -> tensor<1xf32>
  return
}

// -----

func.func @f(%m: tensor<4x4xf32>) {
  // expected-error @+1 {{needs 'perms' to be a permutation}}
  tosa.transpose %m {perms = array<i32: 0, 0>} : (tensor<4x4xf32>) -> tensor<4x4xf32>
  return
}

// -----

func.func @f(%x: tensor<4xf32>) {
  // expected-error @+1 {{has no nan_mode 'BILINEAR'}}
  tosa.maximum %x, %x {nan_mode = BILINEAR} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%x: tensor<4xf32>) {
  // expected-error @+1 {{not the bare word IGNORE}}
  tosa.maximum %x, %x {a.note = IGNORE} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{has 2 values for a shape of rank 3}}
  tosa.const_shape {values = dense<1> : tensor<2xindex>} : () -> !tosa.shape<3>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{has values of type tensor<4xi32>}}
  %c = "tosa.const"() <{values = dense<1> : tensor<4xi32>}> : () -> tensor<4xf32>
  tosa.exp %c : (tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

// expected-error @+1 {{needs a ranked tensor}}
tosa.variable @v : tensor<*xf32>

// -----

tosa.variable @v : tensor<4xf32>
func.func @f() {
  // expected-error @+1 {{uses @v as tensor<4xi32>, but its type is tensor<4xf32>}}
  tosa.variable_read @v : tensor<4xi32>
  return
}

// -----

func.func @f(%x: tensor<4xf32>, %n: tensor<4xi32>, %b: tensor<i1>) {
  // expected-error @+1 {{yields (tensor<4xi32>), but its results are (tensor<4xf32>)}}
  tosa.cond_if %b : tensor<i1> -> tensor<4xf32> {
    tosa.yield %x : tensor<4xf32>
  } else {
    tosa.yield %n : tensor<4xi32>
  }
  return
}

// -----

func.func @f(%x: tensor<4xf32>) {
  // expected-error @+1 {{needs its first region to yield one tensor of i1}}
  tosa.while_loop (%a = %x) : (tensor<4xf32>) -> tensor<4xf32> {
    tosa.yield %a : tensor<4xf32>
  } do {
  ^bb0(%a: tensor<4xf32>):
    tosa.yield %a : tensor<4xf32>
  }
  return
}
