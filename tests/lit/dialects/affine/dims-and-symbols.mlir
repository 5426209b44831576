// What may be a dimension or a symbol. The chunks that expect no error show what is allowed.
// RUN: pyopt %s --split-input-file --verify-diagnostics

// Constants, pure functions of symbols, and sizes that follow from symbols are symbols at any depth.
func.func @f(%n: index, %grid: memref<8x8xf32>, %row: memref<?xf32>) {
  affine.for %i = 0 to 4 {
    %zero = arith.constant 0 : index
    %twice = arith.addi %n, %n : index
    %outer = memref.dim %row, %zero : memref<?xf32>
    %scratch = memref.alloc(%twice) : memref<?xf32>
    %inner = memref.dim %scratch, %zero : memref<?xf32>
    %r = affine.load %grid[symbol(%zero) + symbol(%twice), symbol(%outer) + symbol(%inner)] : memref<8x8xf32>
  }
  return
}

// -----

// Affine functions of induction variables are dimensions.
func.func @f(%n: index, %row: memref<?xf32>) {
  affine.parallel (%i, %j) = (0, 0) to (4, 4) {
    %sum = affine.apply affine_map<(d0, d1) -> (d0 + d1)>(%i, %j)
    %digits:2 = affine.delinearize_index %sum into (%n) : index, index
    %whole = affine.linearize_index [%digits#1, %i] by (4) : index
    %r = affine.load %row[%whole] : memref<?xf32>
  }
  return
}

// -----

// affine.apply and affine.min are of use outside affine loops too.
func.func @f(%n: index) {
  scf.for %i = %n to %n step %n {
    %next = affine.apply affine_map<()[s0] -> (s0 + 1)>()[%i]
    %least = affine.min affine_map<(d0) -> (d0, 4)>(%next)
  }
  return
}

// -----

// An op of another dialect may define symbols, or be an affine scope.
func.func @f(%row: memref<?xf32>) {
  affine.for %i = 0 to 4 {
    %id = "gpu.lane_id"() : () -> index
    %r = affine.load %row[symbol(%id)] : memref<?xf32>
    %shifted = affine.apply affine_map<(d0)[s0] -> (d0 + s0)>(%i)[%id]
    "test.affine_scope"() ({
      %s = affine.load %row[symbol(%i)] : memref<?xf32>
      "other.end"() : () -> ()
    }) : () -> ()
  }
  return
}

// -----

func.func @f(%n: index, %row: memref<?xf32>) {
  // expected-note @+1 {{it is defined here}}
  scf.for %i = %n to %n step %n {
    // expected-error @+1 {{cannot take %i as a dimension: it is neither a symbol nor an affine function of affine loops' variables}}
    %r = affine.load %row[%i] : memref<?xf32>
  }
  return
}

// -----

func.func @f(%n: index, %row: memref<?xf32>, %x: f32) {
  // expected-note @+1 {{it is defined here}}
  %last = affine.for %i = 0 to 4 iter_args(%at = %n) -> index {
    // expected-error @+1 {{cannot take %at as a dimension}}
    affine.store %x, %row[%at] : memref<?xf32>
    affine.yield %i : index
  }
  return
}

// -----

func.func @f() {
  affine.for %i = 0 to 4 {
    %square = arith.muli %i, %i : index
    // expected-note @+1 {{it is defined here}}
    %next = affine.apply affine_map<(d0) -> (d0 + 1)>(%square)
    // expected-error @+1 {{cannot take %next as a dimension}}
    affine.if affine_set<(d0) : (d0 >= 0)>(%next) {
    }
  }
  return
}

// -----

func.func @f() {
  // expected-note @+1 {{it is defined here}}
  affine.for %i = 0 to 4 {
    // expected-error @+1 {{cannot take %i as a symbol: it is not known to be fixed throughout the affine scope}}
    affine.for %j = 0 to %i {
    }
  }
  return
}

// -----

func.func @f() {
  // expected-note @+1 {{it is defined here}}
  affine.for %i = 0 to 4 {
    // expected-error @+1 {{cannot take %i as a symbol}}
    affine.parallel (%j) = (0) to (symbol(%i)) {
    }
  }
  return
}

// -----

func.func @f() {
  // expected-note @+1 {{it is defined here}}
  affine.for %i = 0 to 4 {
    // expected-error @+1 {{cannot take %i as a symbol: it is a dimension}}
    %r = affine.apply affine_map<()[s0] -> (s0)>()[%i]
  }
  return
}

// -----

// A division that may trap is not a pure function.
func.func @f(%n: index, %row: memref<?xf32>) {
  affine.for %i = 0 to 4 {
    // expected-note @+1 {{it is defined here}}
    %ratio = arith.divsi %n, %n : index
    // expected-error @+1 {{cannot take %ratio as a symbol}}
    %r = affine.load %row[symbol(%ratio)] : memref<?xf32>
  }
  return
}

// -----

func.func @f(%row: memref<?xf32>) {
  affine.for %i = 0 to 4 {
    %zero = arith.constant 0 : index
    %scratch = memref.alloc(%i) : memref<?xf32>
    // expected-note @+1 {{it is defined here}}
    %size = memref.dim %scratch, %zero : memref<?xf32>
    // expected-error @+1 {{cannot take %size as a dimension}}
    affine.prefetch %row[%size], read, locality<0>, data : memref<?xf32>
  }
  return
}

// -----

func.func @f(%n: index, %tag: memref<1xi32>) {
  // expected-note @+1 {{it is defined here}}
  scf.for %i = %n to %n step %n {
    // expected-error @+1 {{cannot take %i as a dimension}}
    affine.dma_wait %tag[%i], %n : memref<1xi32>
  }
  return
}
