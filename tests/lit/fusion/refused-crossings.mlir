// Consumers whose tiles would leave a part of their result out, or that would run ahead of what keeps them safe.
// RUN: pyopt %s --split-input-file --fuse-consumer --explain --verify-diagnostics -o %t.after
// RUN: pyopt %s --split-input-file -o %t.before
// RUN: diff %t.before %t.after

#diagonal = affine_map<(i) -> (i, i)>
#anti_diagonal = affine_map<(i) -> (i, 3 - i)>
#same = affine_map<(i) -> (i)>
func.func @partial_results(%x: tensor<4xf32>, %m: tensor<4x4xf32>, %shape: tensor<2xindex>, %zero: f32)
    -> (tensor<4x4xf32>, tensor<4x4xf32>, tensor<5xf32>, tensor<8xf32>, tensor<?x?xf32>) {
  // expected-note @below {{this loop makes the tiles}}
  // expected-note @below {{this loop makes the tiles}}
  // expected-note @below {{this loop makes the tiles}}
  // expected-note @below {{this loop makes the tiles}}
  %r = scf.forall (%i) = (0) to (4) step (2) shared_outs(%o = %x) -> (tensor<4xf32>) {
    %t = tensor.extract_slice %x[0] [2] [1] : tensor<4xf32> to tensor<2xf32>
    scf.forall.in_parallel { tensor.parallel_insert_slice %t into %o[%i] [2] [1] : tensor<2xf32> into tensor<4xf32> }
  }
  // expected-remark @+1 {{not fused: it writes %down along a diagonal}}
  %down = linalg.generic {indexing_maps = [#same, #diagonal], iterator_types = ["parallel"]}
      ins(%r : tensor<4xf32>) outs(%m : tensor<4x4xf32>) {
  ^bb0(%new: f32, %old: f32):
    linalg.yield %new : f32
  } -> tensor<4x4xf32>
  // expected-remark @+1 {{not fused: it writes %up along a diagonal}}
  %up = linalg.generic {indexing_maps = [#same, #anti_diagonal], iterator_types = ["parallel"]}
      ins(%r : tensor<4xf32>) outs(%m : tensor<4x4xf32>) {
  ^bb0(%new: f32, %old: f32):
    linalg.yield %new : f32
  } -> tensor<4x4xf32>
  // expected-remark @+1 {{not fused: it adds elements along dimension 0 of}}
  %longer = tensor.pad %r low[0] high[1] {
  ^bb0(%i: index):
    tensor.yield %zero : f32
  } : tensor<4xf32> to tensor<5xf32>
  // expected-remark @+1 {{not fused: it adds elements along dimension 0 of}}
  %both = tensor.concat dim(0) %r, %x : (tensor<4xf32>, tensor<4xf32>) -> tensor<8xf32>
  // expected-remark @+2 {{not fused: the shape that tensor.reshape makes is not known until the program runs}}
  // expected-note @+1 {{this is the reshape}}
  %any = tensor.reshape %r(%shape) : (tensor<4xf32>, tensor<2xindex>) -> tensor<?x?xf32>
  return %down, %up, %longer, %both, %any
      : tensor<4x4xf32>, tensor<4x4xf32>, tensor<5xf32>, tensor<8xf32>, tensor<?x?xf32>
}

// -----

// The loop's last iteration checks the size of %y, so neither a consumer of %y nor an operand may read it sooner.
func.func @sizes_checked_in_the_loop(%x: tensor<4xf32>, %y: tensor<?xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %n = tensor.dim %y, %c0 : tensor<?xf32>
  %fits = arith.cmpi eq, %n, %c4 : index
  // expected-note @+1 {{this op may stop the program}}
  %r = scf.for %i = %c0 to %c4 step %c2 iter_args(%o = %x) -> tensor<4xf32> {
    %is_first = arith.cmpi eq, %i, %c0 : index
    %holds = arith.ori %is_first, %fits : i1
    cf.assert %holds, "needs four elements"
    %t = tensor.extract_slice %x[0] [2] [1] : tensor<4xf32> to tensor<2xf32>
    %next = tensor.insert_slice %t into %o[%i] [2] [1] : tensor<2xf32> into tensor<4xf32>
    scf.yield %next : tensor<4xf32>
  }
  // expected-remark @+1 {{not fused: it may trap, so it has to stay after 'scf.for'}}
  %sum = linalg.add ins(%r, %y : tensor<4xf32>, tensor<?xf32>) outs(%x : tensor<4xf32>) -> tensor<4xf32>
  // expected-note @+1 {{this op may trap}}
  %late = linalg.abs ins(%y : tensor<?xf32>) outs(%x : tensor<4xf32>) -> tensor<4xf32>
  // expected-remark @+1 {{not fused: %late needs 'linalg.abs', which may trap}}
  %product = linalg.mul ins(%r, %late : tensor<4xf32>, tensor<4xf32>) outs(%x : tensor<4xf32>) -> tensor<4xf32>
  return %sum, %product : tensor<4xf32>, tensor<4xf32>
}

// -----

// The lookup's assertion may not stop the program before the store has happened, and the store needs the loop.
#same = affine_map<(i) -> (i)>
func.func @assertion_after_store(%x: tensor<4xi1>, %flag: memref<i1>) -> tensor<4xi1> {
  %c0 = arith.constant 0 : index
  %r = scf.forall (%i) = (0) to (4) step (2) shared_outs(%o = %x) -> (tensor<4xi1>) {
    %t = tensor.extract_slice %x[0] [2] [1] : tensor<4xi1> to tensor<2xi1>
    scf.forall.in_parallel { tensor.parallel_insert_slice %t into %o[%i] [2] [1] : tensor<2xi1> into tensor<4xi1> }
  }
  // expected-remark @+1 {{not fused: 'tensor.extract' is no Linalg op}}
  %first = tensor.extract %r[%c0] : tensor<4xi1>
  // expected-note @+1 {{this op has effects}}
  memref.store %first, %flag[] : memref<i1>
  // expected-remark @+1 {{not fused: its body may stop the program, and that must not happen before 'memref.store'}}
  %checked = linalg.generic {indexing_maps = [#same], iterator_types = ["parallel"]} outs(%r : tensor<4xi1>) {
  ^bb0(%holds: i1):
    cf.assert %holds, "false"
    linalg.yield %holds : i1
  } -> tensor<4xi1>
  return %checked : tensor<4xi1>
}
