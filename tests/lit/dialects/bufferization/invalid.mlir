// Each rule of the bufferization verifiers refuses an op that breaks it, and says why.
// RUN: pyopt %s --split-input-file --verify-diagnostics

func.func @f() {
  // expected-error @+1 {{needs 1 size operand}}
  %0 = bufferization.alloc_tensor() : tensor<?xf32>
  return
}

// -----

func.func @f(%t: tensor<?xf32>, %n: index) {
  // expected-error @+1 {{takes no size operands where it copies a tensor}}
  %0 = bufferization.alloc_tensor(%n) copy(%t) : tensor<?xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error @+1 {{to have one shape}}
  %0 = bufferization.to_buffer %t : tensor<4xf32> to memref<?xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{to have one element type}}
  %0 = bufferization.to_tensor %m : memref<4xf32> to tensor<4xi32>
  return
}

// -----

func.func @f(%t: tensor<*xf32>, %m: memref<4xf32>) {
  // expected-error @+1 {{to be both ranked or both unranked}}
  bufferization.materialize_in_destination %t in writable %m : (tensor<*xf32>, memref<4xf32>) -> ()
  return
}

// -----

func.func @f(%t: tensor<5xf32>, %m: memref<4xf32>) {
  // expected-error @+1 {{to agree in rank and in their static sizes}}
  bufferization.materialize_in_destination %t in writable %m : (tensor<5xf32>, memref<4xf32>) -> ()
  return
}

// -----

func.func @f(%t: tensor<4xf32>, %m: memref<4xf32>) {
  // expected-error @+1 {{so it has no result}}
  %0 = bufferization.materialize_in_destination %t in writable %m : (tensor<4xf32>, memref<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>, %m: memref<4xf32>) {
  // expected-error @+1 {{so it must say 'writable'}}
  bufferization.materialize_in_destination %t in %m : (tensor<4xf32>, memref<4xf32>) -> ()
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error @+1 {{needs one result, of its destination's type}}
  bufferization.materialize_in_destination %t in %t : (tensor<4xf32>, tensor<4xf32>) -> ()
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error @+1 {{only where the destination is a memref}}
  %0 = bufferization.materialize_in_destination %t in restrict %t : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>, %c: i1) {
  // expected-error @+1 {{needs 1 condition, one for each memref, but has 2}}
  bufferization.dealloc (%m : memref<4xf32>) if (%c, %c)
  return
}

// -----

// expected-error @below {{has 'bufferization.frozen' on an argument, which takes only bufferization.writable}}
func.func private @unknown_hint(tensor<4xf32> {bufferization.frozen})

// -----

// expected-error @below {{needs 'bufferization.access' to be "none", "read", "write" or "read-write"}}
func.func private @odd_access(i1, tensor<4xf32> {bufferization.access = "peek"})

// -----

// expected-error @below {{has no body, so its arguments cannot have 'bufferization.writable'}}
func.func private @declared(tensor<4xf32> {bufferization.writable = false})
