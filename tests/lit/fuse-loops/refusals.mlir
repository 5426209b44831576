// Each pair of loops breaks one thing that merging assumes. It stays apart, and --explain says why.
// RUN: pyopt %s --split-input-file --fuse-loops --explain --verify-diagnostics -o /dev/null

// The later loop stops sooner.
func.func @shorter(%x: tensor<8xi32>, %y: tensor<8xi32>) -> (tensor<8xi32>, tensor<8xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %c7 = arith.constant 7 : index
  // expected-note @+1 {{this is the earlier loop}}
  %a = scf.for %i = %c0 to %c8 step %c1 iter_args(%o = %x) -> tensor<8xi32> {
    %t = tensor.extract_slice %y[%i] [1] [1] : tensor<8xi32> to tensor<1xi32>
    %u = tensor.insert_slice %t into %o[%i] [1] [1] : tensor<1xi32> into tensor<8xi32>
    scf.yield %u : tensor<8xi32>
  }
  // expected-remark @+1 {{not fused: it runs from 0 to 7 by 1, and the earlier loop from 0 to 8 by 1; tile both by the same sizes}}
  %b = scf.for %i = %c0 to %c7 step %c1 iter_args(%o = %x) -> tensor<8xi32> {
    %t = tensor.extract_slice %a[%i] [1] [1] : tensor<8xi32> to tensor<1xi32>
    %u = tensor.insert_slice %t into %o[%i] [1] [1] : tensor<1xi32> into tensor<8xi32>
    scf.yield %u : tensor<8xi32>
  }
  return %a, %b : tensor<8xi32>, tensor<8xi32>
}

// -----

// Iterations of scf.for have an order, and those of scf.forall have none.
func.func @other_kind(%x: tensor<8xi32>, %y: tensor<8xi32>) -> (tensor<8xi32>, tensor<8xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  // expected-note @+1 {{this is the earlier loop}}
  %a = scf.for %i = %c0 to %c8 step %c1 iter_args(%o = %x) -> tensor<8xi32> {
    %t = tensor.extract_slice %y[%i] [1] [1] : tensor<8xi32> to tensor<1xi32>
    %u = tensor.insert_slice %t into %o[%i] [1] [1] : tensor<1xi32> into tensor<8xi32>
    scf.yield %u : tensor<8xi32>
  }
  // expected-remark @+1 {{not fused: it is an scf.forall, and the earlier loop is an scf.for; tile both with one 'loop'}}
  %b = scf.forall (%i) in (8) shared_outs(%o = %x) -> tensor<8xi32> {
    %t = tensor.extract_slice %a[%i] [1] [1] : tensor<8xi32> to tensor<1xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %t into %o[%i] [1] [1] : tensor<1xi32> into tensor<8xi32>
    }
  }
  return %a, %b : tensor<8xi32>, tensor<8xi32>
}

// -----

// The loops run on different processors.
func.func @other_mapping(%x: tensor<8xi32>, %y: tensor<8xi32>) -> (tensor<8xi32>, tensor<8xi32>) {
  // expected-note @+1 {{this is the earlier loop}}
  %a = scf.forall (%i) in (8) shared_outs(%o = %x) -> tensor<8xi32> {
    %t = tensor.extract_slice %y[%i] [1] [1] : tensor<8xi32> to tensor<1xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %t into %o[%i] [1] [1] : tensor<1xi32> into tensor<8xi32>
    }
  } {mapping = [#gpu.block<x>]}
  // expected-remark @+1 {{not fused: its 'mapping' is not that of the earlier loop}}
  %b = scf.forall (%i) in (8) shared_outs(%o = %y) -> tensor<8xi32> {
    %t = tensor.extract_slice %a[%i] [1] [1] : tensor<8xi32> to tensor<1xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %t into %o[%i] [1] [1] : tensor<1xi32> into tensor<8xi32>
    }
  } {mapping = [#gpu.thread<x>]}
  return %a, %b : tensor<8xi32>, tensor<8xi32>
}

// -----

// Iteration 0 would read what iteration 7 has yet to compute.
func.func @reversed(%x: tensor<8xi32>, %y: tensor<8xi32>) -> (tensor<8xi32>, tensor<8xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %a = scf.for %i = %c0 to %c8 step %c1 iter_args(%o = %x) -> tensor<8xi32> {
    %t = tensor.extract_slice %y[%i] [1] [1] : tensor<8xi32> to tensor<1xi32>
    %u = tensor.insert_slice %t into %o[%i] [1] [1] : tensor<1xi32> into tensor<8xi32>
    scf.yield %u : tensor<8xi32>
  }
  // expected-remark @+1 {{not fused: it may read more of %a than the same iteration of the earlier loop computes; tile only the loops that both share}}
  %b = scf.for %i = %c0 to %c8 step %c1 iter_args(%o = %x) -> tensor<8xi32> {
    %j = affine.apply affine_map<(i) -> (7 - i)>(%i)
    // expected-note @+1 {{this is the slice}}
    %t = tensor.extract_slice %a[%j] [1] [1] : tensor<8xi32> to tensor<1xi32>
    %u = tensor.insert_slice %t into %o[%i] [1] [1] : tensor<1xi32> into tensor<8xi32>
    scf.yield %u : tensor<8xi32>
  }
  return %a, %b : tensor<8xi32>, tensor<8xi32>
}

// -----

// Every iteration of the earlier loop rewrites element 0.
func.func @not_final(%x: tensor<8xi32>, %y: tensor<8xi32>) -> (tensor<8xi32>, tensor<8xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  // expected-note @+1 {{this is the earlier loop}}
  %a = scf.for %i = %c0 to %c8 step %c1 iter_args(%o = %x) -> tensor<8xi32> {
    %t = tensor.extract_slice %y[%i] [1] [1] : tensor<8xi32> to tensor<1xi32>
    %u = tensor.insert_slice %t into %o[0] [1] [1] : tensor<1xi32> into tensor<8xi32>
    scf.yield %u : tensor<8xi32>
  }
  // expected-remark @+1 {{not fused: it uses %a, which is not proved to be finished tile by tile}}
  %b = scf.for %i = %c0 to %c8 step %c1 iter_args(%o = %x) -> tensor<8xi32> {
    %t = tensor.extract_slice %a[%i] [1] [1] : tensor<8xi32> to tensor<1xi32>
    %u = tensor.insert_slice %t into %o[%i] [1] [1] : tensor<1xi32> into tensor<8xi32>
    scf.yield %u : tensor<8xi32>
  }
  return %a, %b : tensor<8xi32>, tensor<8xi32>
}

// -----

// An element is read without a slice.
func.func @element(%x: tensor<8xi32>, %y: tensor<8xi32>) -> (tensor<8xi32>, tensor<8xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %a = scf.for %i = %c0 to %c8 step %c1 iter_args(%o = %x) -> tensor<8xi32> {
    %t = tensor.extract_slice %y[%i] [1] [1] : tensor<8xi32> to tensor<1xi32>
    %u = tensor.insert_slice %t into %o[%i] [1] [1] : tensor<1xi32> into tensor<8xi32>
    scf.yield %u : tensor<8xi32>
  }
  // expected-remark @+1 {{not fused: it uses %a other than through slices}}
  %b = scf.for %i = %c0 to %c8 step %c1 iter_args(%o = %x) -> tensor<8xi32> {
    // expected-note @+1 {{this op uses it}}
    %last = tensor.extract %a[%c1] : tensor<8xi32>
    %t = tensor.extract_slice %y[%i] [1] [1] : tensor<8xi32> to tensor<1xi32>
    %u = tensor.insert_slice %t into %o[%i] [1] [1] : tensor<1xi32> into tensor<8xi32>
    scf.yield %u : tensor<8xi32>
  }
  return %a, %b : tensor<8xi32>, tensor<8xi32>
}

// -----

// The earlier loop would overwrite what the later one has put into its result.
func.func @continued_elsewhere(%x: tensor<8xi32>, %y: tensor<8xi32>) -> (tensor<8xi32>, tensor<8xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  // expected-note @+1 {{this is the earlier loop}}
  %a = scf.for %i = %c0 to %c8 step %c1 iter_args(%o = %x) -> tensor<8xi32> {
    %t = tensor.extract_slice %y[%i] [1] [1] : tensor<8xi32> to tensor<1xi32>
    %u = tensor.insert_slice %t into %o[%i] [1] [1] : tensor<1xi32> into tensor<8xi32>
    scf.yield %u : tensor<8xi32>
  }
  // expected-remark @+1 {{not fused: it goes on updating %a, but not in the tiles of the earlier loop}}
  %b = scf.for %i = %c0 to %c8 step %c1 iter_args(%o = %a) -> tensor<8xi32> {
    %j = affine.apply affine_map<(i) -> (7 - i)>(%i)
    %t = tensor.extract_slice %x[%i] [1] [1] : tensor<8xi32> to tensor<1xi32>
    %u = tensor.insert_slice %t into %o[%j] [1] [1] : tensor<1xi32> into tensor<8xi32>
    scf.yield %u : tensor<8xi32>
  }
  return %a, %b : tensor<8xi32>, tensor<8xi32>
}

// -----

// The later loop reads something made from all of the earlier one's result.
func.func @through_an_op(%x: tensor<8xi32>, %y: tensor<8xi32>) -> (tensor<8xi32>, tensor<8xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %a = scf.for %i = %c0 to %c8 step %c1 iter_args(%o = %x) -> tensor<8xi32> {
    %t = tensor.extract_slice %y[%i] [1] [1] : tensor<8xi32> to tensor<1xi32>
    %u = tensor.insert_slice %t into %o[%i] [1] [1] : tensor<1xi32> into tensor<8xi32>
    scf.yield %u : tensor<8xi32>
  }
  // expected-note @+1 {{this op uses a result of that loop}}
  %n = arith.addi %a, %a : tensor<8xi32>
  // expected-remark @+1 {{not fused: it uses the result of arith.addi, which cannot move above the earlier loop; run --fuse-consumer or --fuse-producer first}}
  %b = scf.for %i = %c0 to %c8 step %c1 iter_args(%o = %x) -> tensor<8xi32> {
    %t = tensor.extract_slice %n[%i] [1] [1] : tensor<8xi32> to tensor<1xi32>
    %u = tensor.insert_slice %t into %o[%i] [1] [1] : tensor<1xi32> into tensor<8xi32>
    scf.yield %u : tensor<8xi32>
  }
  return %a, %b : tensor<8xi32>, tensor<8xi32>
}

// -----

// Both results keep the last element of %x.
func.func @shared_init(%x: tensor<8xi32>, %y: tensor<8xi32>) -> (tensor<8xi32>, tensor<8xi32>) {
  // expected-note @+1 {{this is the earlier loop}}
  %a = scf.forall (%i) in (7) shared_outs(%o = %x) -> tensor<8xi32> {
    %t = tensor.extract_slice %y[%i] [1] [1] : tensor<8xi32> to tensor<1xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %t into %o[%i] [1] [1] : tensor<1xi32> into tensor<8xi32>
    }
  }
  // expected-remark @+1 {{not fused: two shared outputs would keep parts of %x, which MLIR 22 may bufferize wrongly}}
  %b = scf.forall (%i) in (7) shared_outs(%o = %x) -> tensor<8xi32> {
    %t = tensor.extract_slice %y[%i] [1] [1] : tensor<8xi32> to tensor<1xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %t into %o[%i] [1] [1] : tensor<1xi32> into tensor<8xi32>
    }
  }
  return %a, %b : tensor<8xi32>, tensor<8xi32>
}

// -----

// The later loop reads ahead of what the earlier one has stored.
func.func @reads_ahead(%m: memref<9xi32> {llvm.noalias}, %n: memref<9xi32> {llvm.noalias}, %v: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  scf.for %i = %c0 to %c8 step %c1 {
    // expected-note @+1 {{it has to follow this op}}
    memref.store %v, %m[%i] : memref<9xi32>
  }
  // expected-remark @+1 {{not fused: its memref.load may depend on another iteration of the earlier loop}}
  scf.for %i = %c0 to %c8 step %c1 {
    %j = arith.addi %i, %c1 : index
    %w = memref.load %m[%j] : memref<9xi32>
    memref.store %w, %n[%i] : memref<9xi32>
  }
  return
}

// -----

// A store between the loops has to follow the one and precede the other.
func.func @store_between(%m: memref<9xi32>, %v: i32, %w: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  scf.for %i = %c0 to %c8 step %c1 {
    memref.store %v, %m[%i] : memref<9xi32>
  }
  // expected-note @+1 {{this op has to follow that loop}}
  memref.store %w, %m[%c1] : memref<9xi32>
  // expected-remark @+1 {{not fused: its effects have to follow those of memref.store, which cannot move above the earlier loop}}
  scf.for %i = %c0 to %c8 step %c1 {
    %old = memref.load %m[%i] : memref<9xi32>
    %new = arith.addi %old, %old : i32
    memref.store %new, %m[%i] : memref<9xi32>
  }
  return
}

// -----

// The lines would be printed in another order.
func.func @prints(%v: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  scf.for %i = %c0 to %c8 step %c1 {
    // expected-note @+1 {{it has to follow this op}}
    vector.print %i : index
  }
  // expected-remark @+1 {{not fused: its vector.print may depend on another iteration of the earlier loop}}
  scf.for %i = %c0 to %c8 step %c1 {
    vector.print %v : i32
  }
  return
}

// -----

// The later loop may never end, and the earlier one prints all its lines first.
func.func @never_ends(%again: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  // expected-note @+1 {{this is the earlier loop}}
  scf.for %i = %c0 to %c8 step %c1 {
    vector.print %i : index
  }
  // expected-remark @+1 {{not fused: one of the two loops may stop the program, and their effects would happen in another order}}
  scf.for %i = %c0 to %c8 step %c1 {
    scf.while : () -> () {
      scf.condition(%again)
    } do {
      scf.yield
    }
  }
  return
}

// -----

// The earlier loop checks every divisor before the later one divides.
func.func @checked_divisors(%x: tensor<8xi32>, %v: i32) -> (i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  scf.for %i = %c0 to %c8 step %c1 {
    %zero = arith.constant 0 : i32
    %d = tensor.extract %x[%i] : tensor<8xi32>
    %ok = arith.cmpi ne, %d, %zero : i32
    cf.assert %ok, "zero"
  }
  // expected-remark @+1 {{not fused: it may trap, and has to wait for all of the earlier loop, which may stop the program}}
  %r = scf.for %i = %c0 to %c8 step %c1 iter_args(%q = %v) -> i32 {
    %j = affine.apply affine_map<(i) -> (7 - i)>(%i)
    %d = tensor.extract %x[%j] : tensor<8xi32>
    // expected-note @+1 {{this op may trap}}
    %next = arith.divui %q, %d : i32
    scf.yield %next : i32
  }
  return %r : i32
}

// -----

// The earlier loop checks every offset before the later one takes a slice there.
func.func @checked_offsets(%x: tensor<8xi32>, %y: tensor<8xi32>, %rows: tensor<8xindex>) -> (tensor<8xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  scf.for %i = %c0 to %c8 step %c1 {
    %at = tensor.extract %rows[%i] : tensor<8xindex>
    %ok = arith.cmpi ult, %at, %c8 : index
    cf.assert %ok, "no such row"
  }
  // expected-remark @+1 {{not fused: it may trap, and has to wait for all of the earlier loop, which may stop the program}}
  %b = scf.for %i = %c0 to %c8 step %c1 iter_args(%o = %x) -> tensor<8xi32> {
    %j = affine.apply affine_map<(i) -> (7 - i)>(%i)
    %at = tensor.extract %rows[%j] : tensor<8xindex>
    // expected-note @+1 {{this op may trap}}
    %t = tensor.extract_slice %y[%at] [1] [1] : tensor<8xi32> to tensor<1xi32>
    %u = tensor.insert_slice %t into %o[%i] [1] [1] : tensor<1xi32> into tensor<8xi32>
    scf.yield %u : tensor<8xi32>
  }
  return %b : tensor<8xi32>
}

// -----

// The earlier loop checks the size of %y, but only its last iteration would notice.
func.func @checked_size(%x: tensor<8xi32>, %y: tensor<?xi32>) -> (tensor<8xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %size = tensor.dim %y, %c0 : tensor<?xi32>
  scf.for %i = %c0 to %c8 step %c1 {
    %ok = arith.cmpi ult, %i, %size : index
    cf.assert %ok, "too short"
  }
  // expected-remark @+1 {{not fused: it may trap, and has to wait for all of the earlier loop, which may stop the program}}
  %b = scf.for %i = %c0 to %c8 step %c1 iter_args(%o = %x) -> tensor<8xi32> {
    %j = affine.apply affine_map<(i) -> (7 - i)>(%i)
    // expected-note @+1 {{this op may trap}}
    %t = tensor.extract_slice %y[%j] [1] [1] : tensor<?xi32> to tensor<1xi32>
    %u = tensor.insert_slice %t into %o[%i] [1] [1] : tensor<1xi32> into tensor<8xi32>
    scf.yield %u : tensor<8xi32>
  }
  return %b : tensor<8xi32>
}

// -----

// An unsigned loop runs from 0 to 200, and a signed one not at all.
func.func @unsigned(%v: i8) -> (i8, i8) {
  %zero = arith.constant 0 : i8
  %one = arith.constant 1 : i8
  %end = arith.constant 200 : i8
  %a = scf.for %i = %zero to %end step %one iter_args(%s = %v) -> i8 : i8 {
    %next = arith.addi %s, %i : i8
    scf.yield %next : i8
  }
  // expected-remark @+1 {{not fused: its step is not positive, or its induction variable is unsigned or may wrap around}}
  %b = scf.for unsigned %i = %zero to %end step %one iter_args(%s = %v) -> i8 : i8 {
    %next = arith.addi %s, %i : i8
    scf.yield %next : i8
  }
  return %a, %b : i8, i8
}

// -----

// The loops have equal ranges, but behind the reshape the second row of one is the third row of the other.
func.func @other_rows_behind_reshape(%x: tensor<8xf32>, %e: tensor<4xf32>) -> tensor<4xf32> {
  %a = scf.forall (%i) in (4) shared_outs(%o = %x) -> (tensor<8xf32>) {
    %t = tensor.extract_slice %e[0] [1] [1] : tensor<4xf32> to tensor<1xf32>
    scf.forall.in_parallel { tensor.parallel_insert_slice %t into %o[%i] [1] [1] : tensor<1xf32> into tensor<8xf32> }
  }
  %rows = tensor.expand_shape %a [[0, 1]] output_shape [4, 2] : tensor<8xf32> into tensor<4x2xf32>
  // expected-remark @+1 {{not fused: it may read more of %a than the same iteration of the earlier loop computes}}
  %b = scf.forall (%i) in (4) shared_outs(%o = %e) -> (tensor<4xf32>) {
    // expected-note @+1 {{this is the slice}}
    %t = tensor.extract_slice %rows[%i, 0] [1, 1] [1, 1] : tensor<4x2xf32> to tensor<1xf32>
    scf.forall.in_parallel { tensor.parallel_insert_slice %t into %o[%i] [1] [1] : tensor<1xf32> into tensor<4xf32> }
  }
  return %b : tensor<4xf32>
}

// -----

// Only the assertion in the earlier loop's last iteration makes the cast safe, so no tile may be cast before it.
func.func @cast_guarded_by_first(%x: tensor<4x?xf32>, %e: tensor<4x2xf32>) -> tensor<4x2xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %n = tensor.dim %x, %c1 : tensor<4x?xf32>
  %fits = arith.cmpi eq, %n, %c2 : index
  // expected-note @+1 {{this is the earlier loop}}
  %a = scf.for %i = %c0 to %c4 step %c1 iter_args(%o = %x) -> tensor<4x?xf32> {
    %early = arith.cmpi ne, %i, %c3 : index
    %holds = arith.ori %early, %fits : i1
    cf.assert %holds, "needs two columns"
    %t = tensor.extract_slice %x[0, 0] [1, %n] [1, 1] : tensor<4x?xf32> to tensor<1x?xf32>
    %next = tensor.insert_slice %t into %o[%i, 0] [1, %n] [1, 1] : tensor<1x?xf32> into tensor<4x?xf32>
    scf.yield %next : tensor<4x?xf32>
  }
  %known = tensor.cast %a : tensor<4x?xf32> to tensor<4x2xf32>
  // expected-remark @+1 {{not fused: it may trap, and has to wait for the whole earlier loop}}
  %b = scf.for %i = %c0 to %c4 step %c1 iter_args(%o = %e) -> tensor<4x2xf32> {
    %t = tensor.extract_slice %known[%i, 0] [1, 2] [1, 1] : tensor<4x2xf32> to tensor<1x2xf32>
    %next = tensor.insert_slice %t into %o[%i, 0] [1, 2] [1, 1] : tensor<1x2xf32> into tensor<4x2xf32>
    scf.yield %next : tensor<4x2xf32>
  }
  return %b : tensor<4x2xf32>
}
