// A user that does not fit a loop's tiles, or cannot move to the loop, is told why. The IR stays as it was.
// RUN: pyopt %s --split-input-file --fuse-consumer --explain --verify-diagnostics -o %t.after
// RUN: pyopt %s --split-input-file -o %t.before
// RUN: diff %t.before %t.after

func.func @no_consumers(%a: tensor<8xf32>, %e: tensor<8xf32>, %wanted: i1) -> (tensor<8xf32>, f32, tensor<?xf32>) {
  %c0 = arith.constant 0 : index
  %r = scf.forall (%i) = (0) to (8) step (2) shared_outs(%o = %e) -> (tensor<8xf32>) {
    %t = tensor.extract_slice %a[%i] [2] [1] : tensor<8xf32> to tensor<2xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %t into %o[%i] [2] [1] : tensor<2xf32> into tensor<8xf32>
    }
  }
  // expected-remark @below {{not fused: 'tensor.extract' is no Linalg op on tensors}}
  %first = tensor.extract %r[%c0] : tensor<8xf32>
  // expected-remark @below {{not fused: 'tensor.cast' goes into a loop only with a consumer of it}}
  %loose = tensor.cast %r : tensor<8xf32> to tensor<?xf32>
  // expected-note @below {{this is the branch}}
  %s = scf.if %wanted -> (tensor<8xf32>) {
    // expected-remark @below {{not fused: it runs only if 'scf.if' takes its branch}}
    %n = linalg.negf ins(%r : tensor<8xf32>) outs(%e : tensor<8xf32>) -> tensor<8xf32>
    scf.yield %n : tensor<8xf32>
  } else {
    scf.yield %e : tensor<8xf32>
  }
  return %s, %first, %loose : tensor<8xf32>, f32, tensor<?xf32>
}

// -----

func.func @bodies_and_operands(%a: tensor<8xf32>, %e: tensor<8xf32>, %cell: memref<f32>, %coded: tensor<8xf32, "coded">) -> (tensor<8xf32>, tensor<8xf32>) {
  %r = scf.forall (%i) = (0) to (8) step (2) shared_outs(%o = %e) -> (tensor<8xf32>) {
    %t = tensor.extract_slice %a[%i] [2] [1] : tensor<8xf32> to tensor<2xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %t into %o[%i] [2] [1] : tensor<2xf32> into tensor<8xf32>
    }
  }
  // expected-remark @below {{not fused: its body has 'memref.store', whose effects would happen at another time}}
  %s = linalg.map ins(%r : tensor<8xf32>) outs(%e : tensor<8xf32>) (%x: f32, %unused: f32) {
    // expected-note @below {{this op has effects}}
    memref.store %x, %cell[] : memref<f32>
    linalg.yield %x : f32
  }
  // expected-remark @below {{not fused: %coded is not a ranked tensor without an encoding}}
  %u = linalg.add ins(%r, %coded : tensor<8xf32>, tensor<8xf32, "coded">) outs(%e : tensor<8xf32>) -> tensor<8xf32>
  return %s, %u : tensor<8xf32>, tensor<8xf32>
}

// -----

func.func @subscripts(%a: tensor<8xf32>, %e: tensor<8xf32>, %filter: tensor<3xf32>, %short: tensor<6xf32>, %square: tensor<8x8xf32>) -> (tensor<6xf32>, tensor<8xf32>, tensor<8x8xf32>) {
  // expected-note @below {{this loop makes the tiles}}
  %r = scf.forall (%i) = (0) to (8) step (4) shared_outs(%o = %e) -> (tensor<8xf32>) {
    %t = tensor.extract_slice %a[%i] [4] [1] : tensor<8xf32> to tensor<4xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %t into %o[%i] [4] [1] : tensor<4xf32> into tensor<8xf32>
    }
  }
  // expected-remark @below {{its subscript here is 'd0 + d1', so a window reaches across the edge of a tile}}
  %s = linalg.conv_1d ins(%r, %filter : tensor<8xf32>, tensor<3xf32>) outs(%short : tensor<6xf32>) -> tensor<6xf32>
  // expected-remark @below {{its subscript here is '0', which lies in only one of the tiles}}
  %u = linalg.generic {indexing_maps = [affine_map<(i) -> (0)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%r : tensor<8xf32>) outs(%e : tensor<8xf32>) {
  ^bb0(%x: f32, %unused: f32):
    linalg.yield %x : f32
  } -> tensor<8xf32>
  // expected-remark @below {{operand 0 (%r) has 4 positions from %i and operand 1 (%r) has all positions}}
  %v = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (i)>, affine_map<(i, j) -> (j)>, affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]}
      ins(%r, %r : tensor<8xf32>, tensor<8xf32>) outs(%square : tensor<8x8xf32>) {
  ^bb0(%x: f32, %y: f32, %unused: f32):
    %p = arith.mulf %x, %y : f32
    linalg.yield %p : f32
  } -> tensor<8x8xf32>
  return %s, %u, %v : tensor<6xf32>, tensor<8xf32>, tensor<8x8xf32>
}

// -----

func.func @split_by_forall(%a: tensor<6x4xf32>, %e: tensor<6x4xf32>, %sums: tensor<4xf32>, %blocks: tensor<3x4x2xf32>) -> (tensor<4xf32>, tensor<6x4xf32>, tensor<3x4x2xf32>) {
  // expected-note @+2 {{this loop is parallel}}
  // expected-note @below {{this loop makes the tiles}}
  %r = scf.forall (%i) = (0) to (6) step (3) shared_outs(%o = %e) -> (tensor<6x4xf32>) {
    %t = tensor.extract_slice %a[%i, 0] [3, 4] [1, 1] : tensor<6x4xf32> to tensor<3x4xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %t into %o[%i, 0] [3, 4] [1, 1] : tensor<3x4xf32> into tensor<6x4xf32>
    }
  }
  // expected-remark @below {{not fused: it reduces along its loop d0, which parallel iterations split}}
  %s = linalg.reduce { arith.addf } ins(%r : tensor<6x4xf32>) outs(%sums : tensor<4xf32>) dimensions = [0]
  // expected-remark @below {{not fused: it normalizes over dimension 0, and a tile holds only a part of that}}
  %u = linalg.softmax dimension(0) ins(%r : tensor<6x4xf32>) outs(%e : tensor<6x4xf32>) -> tensor<6x4xf32>
  // expected-remark @below {{do not all start at a multiple of its block size 2 in dimension 0; tile dimension 0 by a}}
  %v = linalg.pack %r inner_dims_pos = [0] inner_tiles = [2] into %blocks : tensor<6x4xf32> -> tensor<3x4x2xf32>
  return %s, %u, %v : tensor<4xf32>, tensor<6x4xf32>, tensor<3x4x2xf32>
}

// -----

func.func @columns(%a: tensor<2x4xf32>, %e: tensor<2x4xf32>, %sum: tensor<f32>, %out: tensor<8xf32>) -> (tensor<f32>, tensor<8xf32>) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  // expected-note @below {{this is the loop}}
  %r = scf.for %i = %c0 to %c4 step %c2 iter_args(%o = %e) -> (tensor<2x4xf32>) {
    %t = tensor.extract_slice %a[0, %i] [2, 2] [1, 1] : tensor<2x4xf32> to tensor<2x2xf32>
    %n = tensor.insert_slice %t into %o[0, %i] [2, 2] [1, 1] : tensor<2x2xf32> into tensor<2x4xf32>
    scf.yield %n : tensor<2x4xf32>
  }
  // expected-remark @below {{it reduces along its loop d1, and tile by tile the elements would be combined in another}}
  %s = linalg.reduce { arith.addf } ins(%r : tensor<2x4xf32>) outs(%sum : tensor<f32>) dimensions = [0, 1]
  // expected-note @+2 {{this is the reshape}}
  // expected-remark @below {{not fused: tensor.collapse_shape merges dimensions 0 to 1}}
  %flat = tensor.collapse_shape %r [[0, 1]] : tensor<2x4xf32> into tensor<8xf32>
  // expected-remark @below {{a tile is not contiguous there; tile only dimension 0}}
  %u = linalg.negf ins(%flat : tensor<8xf32>) outs(%out : tensor<8xf32>) -> tensor<8xf32>
  return %s, %u : tensor<f32>, tensor<8xf32>
}

// -----

func.func @part_of_the_tiles(%a: tensor<8xf32>, %e: tensor<8xf32>, %out: tensor<5xf32>) -> tensor<5xf32> {
  %r = scf.forall (%i) = (0) to (8) step (2) shared_outs(%o = %e) -> (tensor<8xf32>) {
    %t = tensor.extract_slice %a[%i] [2] [1] : tensor<8xf32> to tensor<2xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %t into %o[%i] [2] [1] : tensor<2xf32> into tensor<8xf32>
    }
  }
  // expected-note @+2 {{this is the slice}}
  // expected-remark @below {{not fused: tensor.extract_slice takes a part of dimension 0, which is tiled}}
  %part = tensor.extract_slice %r[1] [5] [1] : tensor<8xf32> to tensor<5xf32>
  // expected-remark @below {{takes a part of dimension 0, which is tiled; leave dimension 0 whole}}
  %s = linalg.negf ins(%part : tensor<5xf32>) outs(%out : tensor<5xf32>) -> tensor<5xf32>
  return %s : tensor<5xf32>
}

// -----

func.func @needs_finished_result(%a: tensor<8xf32>, %e: tensor<8xf32>) -> tensor<8xf32> {
  %c7 = arith.constant 7 : index
  %r = scf.forall (%i) = (0) to (8) step (2) shared_outs(%o = %e) -> (tensor<8xf32>) {
    %t = tensor.extract_slice %a[%i] [2] [1] : tensor<8xf32> to tensor<2xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %t into %o[%i] [2] [1] : tensor<2xf32> into tensor<8xf32>
    }
  }
  // expected-note @+2 {{this op uses the loop's finished result}}
  // expected-remark @below {{not fused: 'tensor.extract'}}
  %last = tensor.extract %r[%c7] : tensor<8xf32>
  %splat = linalg.fill ins(%last : f32) outs(%e : tensor<8xf32>) -> tensor<8xf32>
  // expected-remark @below {{not fused: it needs %splat, which can be computed only when the loop has ended}}
  %s = linalg.add ins(%r, %splat : tensor<8xf32>, tensor<8xf32>) outs(%e : tensor<8xf32>) -> tensor<8xf32>
  return %s : tensor<8xf32>
}

// -----

func.func @loop_writes_memory(%a: tensor<2xf32>, %e: tensor<8xf32>, %cell: memref<f32>, %x: f32) -> tensor<8xf32> {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c8 = arith.constant 8 : index
  %r = scf.for %i = %c0 to %c8 step %c2 iter_args(%o = %e) -> (tensor<8xf32>) {
    memref.store %x, %cell[] : memref<f32>
    %n = tensor.insert_slice %a into %o[%i] [2] [1] : tensor<2xf32> into tensor<8xf32>
    scf.yield %n : tensor<8xf32>
  }
  // expected-note @below {{its effects conflict with those of the loop}}
  %y = memref.load %cell[] : memref<f32>
  %splat = linalg.fill ins(%y : f32) outs(%e : tensor<8xf32>) -> tensor<8xf32>
  // expected-remark @below {{moving it up would take 'memref.load' across the loop}}
  %s = linalg.add ins(%r, %splat : tensor<8xf32>, tensor<8xf32>) outs(%e : tensor<8xf32>) -> tensor<8xf32>
  return %s : tensor<8xf32>
}

// -----

// The assertion needs the finished result, and may be what keeps the add from reading past the end of %b.
func.func @guarded(%a: tensor<8xf32>, %e: tensor<8xf32>, %b: tensor<?xf32>) -> tensor<8xf32> {
  %c0 = arith.constant 0 : index
  %r = scf.forall (%i) = (0) to (8) step (2) shared_outs(%o = %e) -> (tensor<8xf32>) {
    %t = tensor.extract_slice %a[%i] [2] [1] : tensor<8xf32> to tensor<2xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %t into %o[%i] [2] [1] : tensor<2xf32> into tensor<8xf32>
    }
  }
  // expected-remark @below {{not fused: 'tensor.extract'}}
  %first = tensor.extract %r[%c0] : tensor<8xf32>
  %is_number = arith.cmpf oeq, %first, %first : f32
  // expected-note @below {{this op may stop the program}}
  cf.assert %is_number, "not a number"
  // expected-remark @below {{not fused: it may trap, so it has to stay after 'cf.assert'}}
  %s = linalg.add ins(%r, %b : tensor<8xf32>, tensor<?xf32>) outs(%e : tensor<8xf32>) -> tensor<8xf32>
  return %s : tensor<8xf32>
}
