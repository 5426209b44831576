// Each rule of the memref verifiers refuses an op that breaks it, and says why.
// RUN: pyopt %s --split-input-file --verify-diagnostics

func.func @f() {
  // expected-error @+1 {{needs 1 size operand}}
  %0 = memref.alloc() : memref<?xf32>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{needs 1 symbol for the layout}}
  %0 = memref.alloc() : memref<4xf32, strided<[?]>>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{a power of two}}
  %0 = memref.alloca() {alignment = 12} : memref<4xf32>
  return
}

// -----

// expected-error @+1 {{must stand in an op that ends its lifetime}}
%0 = memref.alloca() : memref<4xf32>

// -----

func.func @f(%m: memref<4xf32, strided<[2]>>) {
  // expected-error @+1 {{to have the identity layout}}
  %0 = memref.realloc %m : memref<4xf32, strided<[2]>> to memref<8xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{to be in one memory space}}
  %0 = memref.realloc %m : memref<4xf32> to memref<8xf32, 1>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{needs 1 size operand}}
  %0 = memref.realloc %m : memref<4xf32> to memref<?xf32>
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @+1 {{gives (f32), but its body returns (index)}}
  %0 = memref.alloca_scope -> f32 {
    // expected-note @+1 {{the body ends here}}
    memref.alloca_scope.return %i : index
  }
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{takes no block arguments}}
  memref.alloca_scope {
  ^bb0(%i: index):
  }
  return
}

// -----

// expected-error @+1 {{needs a memref of static shape}}
memref.global @g : memref<?xf32>

// -----

// expected-error @+1 {{needs its initial value to be elements}}
memref.global @g : memref<f32> = "one"

// -----

// expected-error @+1 {{needs an initial value with the shape and element of memref<2xf32>}}
"memref.global"() <{sym_name = "g", type = memref<2xf32>, initial_value = dense<1.0> : tensor<3xf32>}> : () -> ()

// -----

func.func @f() {
  // expected-error @+1 {{refers to @missing, which is not defined}}
  %0 = memref.get_global @missing : memref<f32>
  return
}

// -----

// expected-note @+1 {{it is declared here}}
func.func private @f()
// expected-error @+1 {{which is not a memref.global}}
%0 = memref.get_global @f : memref<f32>

// -----

// expected-note @+1 {{it is declared here}}
memref.global @g : memref<f32>
// expected-error @+1 {{uses @g as memref<i32>, but its type is memref<f32>}}
%0 = memref.get_global @g : memref<i32>

// -----

func.func @f(%m: memref<4xf32>, %i: index) {
  // expected-error @+1 {{needs 1 subscript for memref<4xf32>, but has 2}}
  %0 = memref.load %m[%i, %i] : memref<4xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>, %x: f32) {
  // expected-error @+1 {{needs 1 subscript}}
  memref.store %x, %m[] : memref<4xf32>
  return
}

// -----

func.func @f(%a: memref<4xf32>, %b: memref<5xf32>) {
  // expected-error @+1 {{to agree in rank and in their static sizes}}
  memref.copy %a, %b : memref<4xf32> to memref<5xf32>
  return
}

// -----

func.func @f(%m: memref<f32>, %x: f32) {
  // expected-error @+1 {{needs an integer for 'addi'}}
  %0 = memref.atomic_rmw addi %x, %m[] : (f32, memref<f32>) -> f32
  return
}

// -----

func.func @f(%m: memref<i8>, %x: i8) {
  // expected-error @+1 {{needs a float for 'mulf'}}
  %0 = memref.atomic_rmw mulf %x, %m[] : (i8, memref<i8>) -> i8
  return
}

// -----

func.func @f(%m: memref<f32>, %x: f32) {
  // expected-error @+1 {{needs its body to take one argument, of type f32}}
  %0 = memref.generic_atomic_rmw %m[] : memref<f32> {
    memref.atomic_yield %x : f32
  }
  return
}

// -----

func.func @f(%m: memref<f32>) {
  %0 = memref.generic_atomic_rmw %m[] : memref<f32> {
  ^bb0(%old: f32):
    // expected-error @+1 {{memref.load must have no effects}}
    %1 = memref.load %m[] : memref<f32>
    memref.atomic_yield %1 : f32
  }
  return
}

// -----

func.func @f(%m: memref<f32>, %i: index) {
  %0 = memref.generic_atomic_rmw %m[] : memref<f32> {
  ^bb0(%old: f32):
    // expected-error @+1 {{gives index, but the element is f32}}
    memref.atomic_yield %i : index
  }
  return
}

// -----

func.func @f(%m: memref<f32>) {
  // expected-error @+1 {{needs 'read' or 'write' here}}
  memref.prefetch %m[], peek, locality<1>, data : memref<f32>
  return
}

// -----

func.func @f(%m: memref<f32>) {
  // expected-error @+1 {{an i32 from 0 to 3}}
  memref.prefetch %m[], read, locality<4>, data : memref<f32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{needs 1 subscript}}
  memref.prefetch %m[], read, locality<1>, data : memref<4xf32>
  return
}

// -----

func.func @f(%m: memref<f32>, %n: index) {
  // expected-error @+1 {{needs 3 types}}
  memref.dma_start %m[], %m[], %n, %m[] : memref<f32>, memref<f32>
  return
}

// -----

func.func @f(%m: memref<f32>, %n: index) {
  // expected-error @+1 {{needs operand 3 to be its tag}}
  memref.dma_start %m[], %m[], %n, %n[] : memref<f32>, memref<f32>, index
  return
}

// -----

func.func @f(%m: memref<f32>, %v: memref<4xf32>, %n: index) {
  // expected-error @+1 {{needs 1 subscript of type index after its source}}
  memref.dma_start %v[], %m[], %n, %m[] : memref<4xf32>, memref<f32>, memref<f32>
  return
}

// -----

func.func @f(%m: memref<f32>, %n: index) {
  // expected-error @+1 {{or else a stride and a number of elements}}
  memref.dma_start %m[], %m[], %n, %m[], %n : memref<f32>, memref<f32>, memref<f32>
  return
}

// -----

func.func @f(%m: memref<i32>, %n: index) {
  // expected-error @+1 {{needs 0 subscripts}}
  memref.dma_wait %m[%n], %n : memref<i32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{needs result 'sizes' to be index}}
  %0:2 = memref.extract_strided_metadata %m : memref<4xf32> -> memref<f32>, index
  return
}

// -----

func.func @f(%m: memref<*xf32>) {
  // expected-error @+1 {{cannot cast one unranked memref to another}}
  %0 = memref.cast %m : memref<*xf32> to memref<*xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{cannot turn the layout strided<[1]> into strided<[1], offset: 2>}}
  %0 = memref.cast %m : memref<4xf32> to memref<4xf32, strided<[1], offset: 2>>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{to differ in their memory space alone}}
  %0 = memref.memory_space_cast %m : memref<4xf32> to memref<?xf32, 1>
  return
}

// -----

func.func @f(%m: memref<4xf32, affine_map<(i) -> (i mod 2)>>) {
  // expected-error @+1 {{to have a strided layout}}
  %0 = memref.subview %m[0][2][1] : memref<4xf32, affine_map<(i) -> (i mod 2)>> to memref<2xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{the layout strided<[1], offset: 1>, which memref<2xf32> does not have}}
  %0 = memref.subview %m[1][2][1] : memref<4xf32> to memref<2xf32>
  return
}

// -----

func.func @f(%m: memref<4x4xf32>) {
  // expected-error @+1 {{the layout strided<[4]>, which memref<2xf32> does not have}}
  %0 = memref.subview %m[0, 0][2, 1][1, 1] : memref<4x4xf32> to memref<2xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{reaches 4 in dimension 0}}
  %0 = memref.subview %m[0][5][1] : memref<4xf32> to memref<5xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{needs 1 item in 'offsets', but has 2}}
  %0 = memref.reinterpret_cast %m to offset: [0, 0], sizes: [2, 2], strides: [2, 1] : memref<4xf32> to memref<2x2xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{has the sizes [2], which do not give memref<3xf32>}}
  %0 = memref.reinterpret_cast %m to offset: [0], sizes: [2], strides: [1] : memref<4xf32> to memref<3xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{the layout strided<[2]>, which memref<2xf32> does not have}}
  %0 = memref.reinterpret_cast %m to offset: [0], sizes: [2], strides: [2] : memref<4xf32> to memref<2xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32, strided<[3]>>) {
  // expected-error @+1 {{needs its result to be memref<2x2xf32, strided<[6, 3]>>}}
  %0 = memref.expand_shape %m [[0, 1]] output_shape [2, 2] : memref<4xf32, strided<[3]>> into memref<2x2xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{has the output shape [4, 1], which does not give}}
  %0 = memref.expand_shape %m [[0, 1]] output_shape [4, 1] : memref<4xf32> into memref<2x2xf32>
  return
}

// -----

func.func @f(%m: memref<2x2xf32, strided<[8, 1]>>) {
  // expected-error @+1 {{cannot merge the dimensions [0, 1]}}
  %0 = memref.collapse_shape %m [[0, 1]] : memref<2x2xf32, strided<[8, 1]>> into memref<4xf32, strided<[1]>>
  return
}

// -----

func.func @f(%m: memref<1x2xf32>) {
  // expected-error @+1 {{needs each size of memref<1x2xf32> to be 1}}
  %0 = memref.collapse_shape %m [] : memref<1x2xf32> into memref<f32>
  return
}

// -----

func.func @f(%m: memref<2x2xf32>) {
  // expected-error @+1 {{needs a permutation of the dimensions}}
  %0 = memref.transpose %m (i, j) -> (i, i) : memref<2x2xf32> to memref<2x2xf32>
  return
}

// -----

func.func @f(%m: memref<2x3xf32>) {
  // expected-error @+1 {{gives the shape [3, 2]}}
  %0 = memref.transpose %m (i, j) -> (j, i) : memref<2x3xf32> to memref<2x3xf32>
  return
}

// -----

func.func @f(%m: memref<2x3xf32>) {
  // expected-error @+1 {{the layout strided<[1, 3]>}}
  %0 = memref.transpose %m (i, j) -> (j, i) : memref<2x3xf32> to memref<3x2xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>, %i: index) {
  // expected-error @+1 {{of rank 1 whose element is i8}}
  %0 = memref.view %m[%i][] : memref<4xf32> to memref<f32>
  return
}

// -----

func.func @f(%m: memref<4xi8>, %i: index) {
  // expected-error @+1 {{needs 1 size operand}}
  %0 = memref.view %m[%i][] : memref<4xi8> to memref<?xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32, strided<[2]>>, %s: memref<1xi32>) {
  // expected-error @+1 {{to have the identity layout}}
  %0 = memref.reshape %m(%s) : (memref<4xf32, strided<[2]>>, memref<1xi32>) -> memref<4xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{a power of two}}
  %0 = memref.assume_alignment %m, 6 : memref<4xf32>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{needs at least one memref}}
  "memref.distinct_objects"() : () -> ()
  return
}
