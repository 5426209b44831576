// Where a faulty op takes several lines, the error is on the line that mlir-opt reports, so `expected-error` stays put.
// RUN: pyopt %s --split-input-file --verify-diagnostics

"demo.region"() ({
  "demo.inner"() : () -> ()
  // expected-error @below {{has 0 operands, but 1 type}}
}) : (i8) -> ()

// -----

func.func @no_yield(%n: index) {
  "scf.for"(%n, %n, %n) ({
  ^bb0(%i: index):
    // expected-error @below {{needs its block to end with scf.yield, not with arith.addi}}
    %twice = arith.addi %i, %i : index
  }) : (index, index, index) -> ()
  return
}

// -----

func.func @missing_keyword(%narrow: i8) {
  %wide = arith.extui %narrow : i8
  // expected-error @below {{expected 'to', but found 'return'}}
  return
}

// -----

func.func @unfinished_location() {
  // expected-error @below {{expected 'at'}}
  return loc(callsite(unknown
}

// -----

func.func @unclosed_type() {
  // expected-error @below {{the brackets from here on do not match: expected '>', but found '}'}}
  %box = "demo.make"() : () -> !demo.box<i8
  return
}

// -----

func.func @body_of_another_type(%buffer: memref<4xf64>) {
  // expected-note @below {{the inits are given here}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      outs(%buffer : memref<4xf64>) {
  ^bb0(%old: f32):
    // expected-error @below {{gives (f32), but the inits of linalg.generic hold (f64)}}
    linalg.yield %old : f32
  }
  return
}

// -----

"demo.flags"() {
  // expected-error @below {{an array of i1 holds only true and false}}
  flags = array<i1: 1, 0>
} : () -> ()

// -----

func.func @reduce_into_another_type(%row: memref<4xf32>, %sum: memref<i8>) {
  // expected-error @below {{needs its body to take one element of each operand, (f32, i8)}}
  linalg.reduce ins(%row : memref<4xf32>) outs(%sum : memref<i8>) dimensions = [0] (%term: f32, %total: f32) {
    linalg.yield %term : f32
  }
  return
}

// -----

{-#
  dialect_resources: {
    scf: {
      // expected-error @below {{the scf dialect has no resources}}
      weights: "0x0100000007"
    }
  }
#-}
