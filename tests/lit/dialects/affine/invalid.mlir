// Each rule of the dialect refuses an op that breaks it, and says why.
// RUN: pyopt %s --split-input-file --verify-diagnostics

func.func @f(%n: index) {
  // expected-error @+1 {{gives 1 dimension and 0 symbols to affine_map<()[s0] -> (s0)>, which takes 0 and 1}}
  %r = affine.apply affine_map<()[s0] -> (s0)>(%n)
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @+1 {{needs an affine map here, not affine_set}}
  %r = affine.apply affine_set<(d0) : (d0 >= 0)>(%n)
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @+1 {{needs a map with one result, but it has 2}}
  %r = affine.apply affine_map<(d0) -> (d0, d0)>(%n)
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @+1 {{needs 1 operand for its map, but has 2}}
  %r = affine.min affine_map<(d0) -> (d0)>(%n, %n)
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{needs a map with at least one result}}
  %r = affine.max affine_map<() -> ()>()
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @+1 {{has 2 digits, so its basis needs as many bounds or one fewer, but has 3}}
  %r:2 = affine.delinearize_index %n into (2, 2, 2) : index, index
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @+1 {{needs a positive basis, but it has 0}}
  %r:2 = affine.delinearize_index %n into (0) : index, index
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @+1 {{has 0 dynamic bounds in its basis, but 1 operand for them}}
  %r = "affine.linearize_index"(%n, %n) <{operandSegmentSizes = array<i32: 1, 1>, static_basis = array<i64: 4>}> : (index, index) -> index
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{needs 'min' before its upper bound}}
  affine.for %i = 0 to affine_map<() -> (4, 8)>() {
  }
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{needs the map of its lower bound to have at least one result}}
  affine.for %i = max affine_map<() -> ()>() to 4 {
  }
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{needs a positive step, but it is -1}}
  affine.for %i = 4 to 0 step -1 {
  }
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{has the number 99999999999999999999, which does not fit in an index}}
  affine.for %i = 0 to 99999999999999999999 {
  }
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{needs its body to take (index), but it takes ()}}
  "affine.for"() <{lowerBoundMap = affine_map<() -> (0)>, upperBoundMap = affine_map<() -> (4)>, step = 1 : index, operandSegmentSizes = array<i32: 0, 0, 0>}> ({
    affine.yield
  }) : () -> ()
  return
}

// -----

func.func @f(%x: f32) {
  %r = affine.for %i = 0 to 4 iter_args(%a = %x) -> f32 {
    // expected-error @+1 {{gives (index), but the results of its affine.for are (f32)}}
    affine.yield %i : index
  }
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{has 1 step, but 2 lower bounds}}
  affine.parallel (%i) = (0, 0) to (4) {
  }
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{needs its body to take (index, index), but it takes (index)}}
  affine.parallel (%i) = (0, 0) to (4, 4) step (1, 1) {
  }
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{takes 'max' in its lower bounds, not 'min'}}
  affine.parallel (%i) = (min(0, 1)) to (4) {
  }
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{needs at least one expression in each upper bound}}
  affine.parallel (%i) = (0) to (min()) {
  }
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{has 1 expression in its groups of upper bounds, but their map has 2 results}}
  "affine.parallel"() <{lowerBoundsGroups = dense<1> : tensor<1xi32>, lowerBoundsMap = affine_map<() -> (0)>, upperBoundsGroups = dense<1> : tensor<1xi32>, upperBoundsMap = affine_map<() -> (4, 8)>, reductions = [], steps = [1]}> ({
  ^bb0(%i: index):
    affine.yield
  }) : () -> ()
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @+1 {{needs its steps to be constants}}
  affine.parallel (%i) = (0) to (4) step (%n) {
  }
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @+1 {{has 1 result, but 0 reductions}}
  %r = affine.parallel (%i) = (0) to (4) -> f32 {
    affine.yield %x : f32
  }
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @+1 {{has no reduction "adf"; did you mean 'addf'?}}
  %r = affine.parallel (%i) = (0) to (4) reduce ("adf") -> f32 {
    affine.yield %x : f32
  }
  return
}

// -----

func.func @f(%count: i32) {
  // expected-error @+1 {{cannot reduce values of type i32 by 'maxs'}}
  %r = affine.parallel (%i) = (0) to (4) reduce ("maxs") -> i32 {
    affine.yield %count : i32
  }
  return
}

// -----

func.func @f(%count: i32) {
  // expected-error @+1 {{does not support the reduction 'xori'}}
  %r = affine.parallel (%i) = (0) to (4) reduce ("xori") -> i32 {
    affine.yield %count : i32
  }
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{needs 1 operand for its set, but has 0}}
  "affine.if"() <{condition = affine_set<(d0) : (d0 >= 0)>}> ({
    affine.yield
  }, {
  }) : () -> ()
  return
}

// -----

func.func @f(%n: index, %x: f32) {
  // expected-error @+1 {{has results, so it needs an else region}}
  %r = affine.if affine_set<(d0) : (d0 >= 0)>(%n) -> f32 {
    affine.yield %x : f32
  }
  return
}

// -----

func.func @f(%n: index, %grid: memref<8x8xf32>) {
  // expected-error @+1 {{needs 2 subscripts for memref<8x8xf32>, but has 1}}
  %r = affine.load %grid[%n] : memref<8x8xf32>
  return
}

// -----

func.func @f(%row: memref<?xf32>, %x: f32) {
  // expected-error @+1 {{needs 1 operand for its subscripts, but has 0}}
  "affine.store"(%x, %row) <{map = affine_map<(d0) -> (d0)>}> : (f32, memref<?xf32>) -> ()
  return
}

// -----

func.func @f(%row: memref<?xf32>) {
  // expected-error @+1 {{needs vector<4xi32> and memref<?xf32> to have one element type}}
  %r = affine.vector_load %row[0] : memref<?xf32>, vector<4xi32>
  return
}

// -----

func.func @f(%row: memref<?xf32>) {
  // expected-error @+1 {{needs 'localityHint' to be an i32 from 0 to 3}}
  affine.prefetch %row[0], read, locality<4>, data : memref<?xf32>
  return
}

// -----

func.func @f(%n: index, %row: memref<?xf32>, %tag: memref<1xi32>) {
  // expected-error @+1 {{needs 3 subscripted memrefs and then 1 or 3 plain operands}}
  affine.dma_start %row[0], %row[0], %tag[0], %n, %n : memref<?xf32>, memref<?xf32>, memref<1xi32>
  return
}

// -----

func.func @f(%n: index, %row: memref<?xf32>, %tag: memref<1xi32>) {
  // expected-error @+1 {{has 3 memrefs, but gives 1 type}}
  affine.dma_start %row[0], %row[0], %tag[0], %n : memref<?xf32>
  return
}

// -----

func.func @f(%n: index, %t: tensor<8xf32>) {
  // expected-error @+1 {{needs a ranked memref for 'tag_map', but has tensor<8xf32>}}
  affine.dma_wait %t[0], %n : tensor<8xf32>
  return
}
