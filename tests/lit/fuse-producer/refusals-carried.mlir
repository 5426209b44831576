// A loop's init is computed tile by tile only if the tiles partition it and each iteration keeps to its own.
// RUN: pyopt %s --split-input-file --fuse-producer=recompute --explain --verify-diagnostics | FileCheck %s

// CHECK-COUNT-7: linalg.fill {{.*}} -> tensor<8xf32>

// Every iteration updates the same tile.
func.func @reduction(%a: tensor<8xf32>, %x: f32, %n: index) -> tensor<8xf32> {
  // expected-remark @+1 {{not fused: %init starts an accumulator that each iteration of the scf.for updates}}
  %init = linalg.fill ins(%x : f32) outs(%a : tensor<8xf32>) -> tensor<8xf32>
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  // expected-note @+1 {{this is the loop}}
  %r = scf.for %i = %c0 to %c8 step %c4 iter_args(%o = %init) -> tensor<8xf32> {
    %old = tensor.extract_slice %o[0] [4] [1] : tensor<8xf32> to tensor<4xf32>
    %new = arith.addf %old, %old : tensor<4xf32>
    %next = tensor.insert_slice %new into %o[0] [4] [1] : tensor<4xf32> into tensor<8xf32>
    scf.yield %next : tensor<8xf32>
  }
  return %r : tensor<8xf32>
}

// -----

// The second half of the result is the fill.
func.func @half(%a: tensor<8xf32>, %x: f32, %n: index) -> tensor<8xf32> {
  // expected-remark @+1 {{not fused: the tiles of the scf.for do not cover %init}}
  %init = linalg.fill ins(%x : f32) outs(%a : tensor<8xf32>) -> tensor<8xf32>
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  // expected-note @+1 {{this is the loop}}
  %r = scf.for %i = %c0 to %c4 step %c4 iter_args(%o = %init) -> tensor<8xf32> {
    %old = tensor.extract_slice %o[%i] [4] [1] : tensor<8xf32> to tensor<4xf32>
    %new = arith.addf %old, %old : tensor<4xf32>
    %next = tensor.insert_slice %new into %o[%i] [4] [1] : tensor<4xf32> into tensor<8xf32>
    scf.yield %next : tensor<8xf32>
  }
  return %r : tensor<8xf32>
}

// -----

// So may any part be.
func.func @unknown_bound(%a: tensor<8xf32>, %x: f32, %n: index) -> tensor<8xf32> {
  // expected-remark @+1 {{not fused: the tiles of the scf.for may not cover %init}}
  %init = linalg.fill ins(%x : f32) outs(%a : tensor<8xf32>) -> tensor<8xf32>
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  // expected-note @+1 {{this is the loop}}
  %r = scf.for %i = %c0 to %n step %c4 iter_args(%o = %init) -> tensor<8xf32> {
    %old = tensor.extract_slice %o[%i] [4] [1] : tensor<8xf32> to tensor<4xf32>
    %new = arith.addf %old, %old : tensor<4xf32>
    %next = tensor.insert_slice %new into %o[%i] [4] [1] : tensor<4xf32> into tensor<8xf32>
    scf.yield %next : tensor<8xf32>
  }
  return %r : tensor<8xf32>
}

// -----

// The first iteration reads the second tile.
func.func @looks_ahead(%a: tensor<8xf32>, %x: f32, %n: index) -> tensor<8xf32> {
  // expected-remark @+1 {{not fused: an iteration may read more of %init than its own tile}}
  %init = linalg.fill ins(%x : f32) outs(%a : tensor<8xf32>) -> tensor<8xf32>
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  // expected-note @+1 {{this is the loop}}
  %r = scf.for %i = %c0 to %c8 step %c4 iter_args(%o = %init) -> tensor<8xf32> {
    %old = tensor.extract_slice %o[4] [4] [1] : tensor<8xf32> to tensor<4xf32>
    %new = arith.addf %old, %old : tensor<4xf32>
    %next = tensor.insert_slice %new into %o[%i] [4] [1] : tensor<4xf32> into tensor<8xf32>
    scf.yield %next : tensor<8xf32>
  }
  return %r : tensor<8xf32>
}

// -----

// Nothing of the fill is seen.
func.func @overwritten(%a: tensor<8xf32>, %x: f32, %n: index) -> tensor<8xf32> {
  // expected-remark @+1 {{not fused: the scf.for overwrites %init without reading it}}
  %init = linalg.fill ins(%x : f32) outs(%a : tensor<8xf32>) -> tensor<8xf32>
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  // expected-note @+1 {{this is the loop}}
  %r = scf.for %i = %c0 to %c8 step %c4 iter_args(%o = %init) -> tensor<8xf32> {
    %old = tensor.extract_slice %a[%i] [4] [1] : tensor<8xf32> to tensor<4xf32>
    %new = arith.addf %old, %old : tensor<4xf32>
    %next = tensor.insert_slice %new into %o[%i] [4] [1] : tensor<4xf32> into tensor<8xf32>
    scf.yield %next : tensor<8xf32>
  }
  return %r : tensor<8xf32>
}

// -----

// Nothing is known of where the tiles lie.
func.func @irregular(%a: tensor<8xf32>, %x: f32, %n: index) -> tensor<8xf32> {
  // expected-remark @+1 {{not fused: the tiles that the scf.for inserts into %init could not be proved to partition it}}
  %init = linalg.fill ins(%x : f32) outs(%a : tensor<8xf32>) -> tensor<8xf32>
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  // expected-note @+1 {{this is the loop}}
  %r = scf.for %i = %c0 to %c8 step %c4 iter_args(%o = %init) -> tensor<8xf32> {
    %at = arith.muli %i, %n : index
    %old = tensor.extract_slice %o[%at] [4] [1] : tensor<8xf32> to tensor<4xf32>
    %new = arith.addf %old, %old : tensor<4xf32>
    %next = tensor.insert_slice %new into %o[%at] [4] [1] : tensor<4xf32> into tensor<8xf32>
    scf.yield %next : tensor<8xf32>
  }
  return %r : tensor<8xf32>
}

// -----

// The tensor is not made of tiles.
func.func @not_threaded(%a: tensor<8xf32>, %x: f32, %n: index) -> tensor<8xf32> {
  // expected-remark @+1 {{not fused: the scf.for starts from %init, and does not simply insert one tile}}
  %init = linalg.fill ins(%x : f32) outs(%a : tensor<8xf32>) -> tensor<8xf32>
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %r = scf.for %i = %c0 to %c8 step %c4 iter_args(%o = %init) -> tensor<8xf32> {
    // expected-note @+1 {{this op is in the way}}
    %next = arith.addf %o, %a : tensor<8xf32>
    scf.yield %next : tensor<8xf32>
  }
  return %r : tensor<8xf32>
}
