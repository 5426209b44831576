// A loop whose tiles are not proved to cover its result, once each, takes no consumer. The IR stays as it was.
// RUN: pyopt %s --split-input-file --fuse-consumer --explain --verify-diagnostics -o %t.after
// RUN: pyopt %s --split-input-file -o %t.before
// RUN: diff %t.before %t.after

func.func @not_threaded(%a: tensor<8xf32>, %e: tensor<8xf32>) -> tensor<8xf32> {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c8 = arith.constant 8 : index
  %r = scf.for %i = %c0 to %c8 step %c2 iter_args(%o = %e) -> (tensor<8xf32>) {
    %t = tensor.extract_slice %a[%i] [2] [1] : tensor<8xf32> to tensor<2xf32>
    // expected-note @below {{the chain from the iter_arg breaks here}}
    %n = tensor.insert_slice %t into %e[%i] [2] [1] : tensor<2xf32> into tensor<8xf32>
    scf.yield %n : tensor<8xf32>
  }
  // expected-remark @below {{not fused: the loop does not pass on %r as its own iter_arg with a tile inserted}}
  %s = linalg.negf ins(%r : tensor<8xf32>) outs(%e : tensor<8xf32>) -> tensor<8xf32>
  return %s : tensor<8xf32>
}

// -----

func.func @reduction_loop_outermost(%a: tensor<8xf32>, %e: tensor<8xf32>) -> tensor<8xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c8 = arith.constant 8 : index
  // expected-note @below {{this is the loop}}
  %r = scf.for %k = %c0 to %c3 step %c1 iter_args(%p = %e) -> (tensor<8xf32>) {
    %sweep = scf.for %i = %c0 to %c8 step %c2 iter_args(%o = %p) -> (tensor<8xf32>) {
      %t = tensor.extract_slice %a[%i] [2] [1] : tensor<8xf32> to tensor<2xf32>
      %n = tensor.insert_slice %t into %o[%i] [2] [1] : tensor<2xf32> into tensor<8xf32>
      scf.yield %n : tensor<8xf32>
    }
    scf.yield %sweep : tensor<8xf32>
  }
  // expected-remark @below {{not fused: the tile of %r does not move with %k}}
  %s = linalg.negf ins(%r : tensor<8xf32>) outs(%e : tensor<8xf32>) -> tensor<8xf32>
  return %s : tensor<8xf32>
}

// -----

func.func @two_tiles(%a: tensor<2xf32>, %e: tensor<8xf32>) -> tensor<8xf32> {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c8 = arith.constant 8 : index
  %r = scf.for %i = %c0 to %c8 step %c2 iter_args(%o = %e) -> (tensor<8xf32>) {
    %stamped = tensor.insert_slice %a into %o[0] [2] [1] : tensor<2xf32> into tensor<8xf32>
    // expected-note @below {{this writes to it}}
    %n = tensor.insert_slice %a into %stamped[%i] [2] [1] : tensor<2xf32> into tensor<8xf32>
    scf.yield %n : tensor<8xf32>
  }
  // expected-remark @below {{not fused: what one iteration writes of %r is not one box}}
  %s = linalg.negf ins(%r : tensor<8xf32>) outs(%e : tensor<8xf32>) -> tensor<8xf32>
  return %s : tensor<8xf32>
}

// -----

func.func @overlap(%a: tensor<4xf32>, %e: tensor<8xf32>) -> tensor<8xf32> {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c6 = arith.constant 6 : index
  %r = scf.for %i = %c0 to %c6 step %c2 iter_args(%o = %e) -> (tensor<8xf32>) {
    // expected-note @below {{the tile is written here}}
    %n = tensor.insert_slice %a into %o[%i] [4] [1] : tensor<4xf32> into tensor<8xf32>
    scf.yield %n : tensor<8xf32>
  }
  // expected-remark @below {{not fused: tiles overlap: more than one iteration writes element [2] of %r}}
  %s = linalg.negf ins(%r : tensor<8xf32>) outs(%e : tensor<8xf32>) -> tensor<8xf32>
  return %s : tensor<8xf32>
}

// -----

func.func @border(%a: tensor<2xf32>, %e: tensor<8xf32>) -> tensor<8xf32> {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c7 = arith.constant 7 : index
  %r = scf.for %i = %c1 to %c7 step %c2 iter_args(%o = %e) -> (tensor<8xf32>) {
    // expected-note @below {{the tile is written here}}
    %n = tensor.insert_slice %a into %o[%i] [2] [1] : tensor<2xf32> into tensor<8xf32>
    scf.yield %n : tensor<8xf32>
  }
  // expected-remark @below {{not fused: dimension 0 of %r has size 8, and the tiles cover positions 1 to 6}}
  %s = linalg.negf ins(%r : tensor<8xf32>) outs(%e : tensor<8xf32>) -> tensor<8xf32>
  return %s : tensor<8xf32>
}

// -----

func.func @diagonal(%a: tensor<2x2xf32>, %e: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %r = scf.for %i = %c0 to %c4 step %c2 iter_args(%o = %e) -> (tensor<4x4xf32>) {
    // expected-note @below {{the tile is written here}}
    %n = tensor.insert_slice %a into %o[%i, %i] [2, 2] [1, 1] : tensor<2x2xf32> into tensor<4x4xf32>
    scf.yield %n : tensor<4x4xf32>
  }
  // expected-remark @below {{not fused: no tile holds element [0, 2] of %r}}
  %s = linalg.negf ins(%r : tensor<4x4xf32>) outs(%e : tensor<4x4xf32>) -> tensor<4x4xf32>
  return %s : tensor<4x4xf32>
}

// -----

// The add would tie the size of the init to the loop's bound, but the assertion may keep it from running.
func.func @tied_only_after_assertion(%a: tensor<?xf32>, %e: tensor<?xf32>, %ok: i1) -> (tensor<?xf32>, tensor<?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = tensor.dim %a, %c0 : tensor<?xf32>
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%o = %e) -> (tensor<?xf32>) {
    %t = tensor.extract_slice %a[%i] [1] [1] : tensor<?xf32> to tensor<1xf32>
    // expected-note @below {{the tile is written here}}
    %next = tensor.insert_slice %t into %o[%i] [1] [1] : tensor<1xf32> into tensor<?xf32>
    scf.yield %next : tensor<?xf32>
  }
  // expected-remark @below {{has size dim(%e, 0), and the tiles cover dim(%a, 0) positions from 0, which may not be all}}
  %s = linalg.negf ins(%r : tensor<?xf32>) outs(%e : tensor<?xf32>) -> tensor<?xf32>
  cf.assert %ok, "the sizes differ"
  %u = linalg.add ins(%a, %e : tensor<?xf32>, tensor<?xf32>) outs(%e : tensor<?xf32>) -> tensor<?xf32>
  return %s, %u : tensor<?xf32>, tensor<?xf32>
}

// -----

func.func @offsets_from_table(%a: tensor<2xf32>, %e: tensor<8xf32>, %table: tensor<4xindex>) -> tensor<8xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %r = scf.for %k = %c0 to %c4 step %c1 iter_args(%o = %e) -> (tensor<8xf32>) {
    // expected-note @below {{this is that value}}
    %i = tensor.extract %table[%k] : tensor<4xindex>
    %n = tensor.insert_slice %a into %o[%i] [2] [1] : tensor<2xf32> into tensor<8xf32>
    scf.yield %n : tensor<8xf32>
  }
  // expected-remark @below {{not fused: the place or size of a tile of %r depends on a value that cannot be worked out}}
  %s = linalg.negf ins(%r : tensor<8xf32>) outs(%e : tensor<8xf32>) -> tensor<8xf32>
  return %s : tensor<8xf32>
}
