// A pass that moves nothing says why, so that silence is never the answer to --explain.
// RUN: pyopt %s --split-input-file --explain -o /dev/null --linalg-tile="ops=linalg.matmul sizes=4" 2>&1 \
// RUN:   | FileCheck %s --check-prefix=TILE
// RUN: pyopt %s --split-input-file --explain -o /dev/null --fuse-consumer 2>&1 | FileCheck %s --check-prefix=CONSUMER
// RUN: pyopt %s --split-input-file --explain -o /dev/null --fuse-producer 2>&1 | FileCheck %s --check-prefix=PRODUCER
// RUN: pyopt %s --split-input-file --explain -o /dev/null --fuse-loops 2>&1 | FileCheck %s --check-prefix=LOOPS

// TILE: remark: not tiled: {{.*}}linalg.matmul
// CONSUMER: remark: not fused: 'func.func' holds no loop to fuse into; make loops with --linalg-tile first
// PRODUCER: remark: not fused: 'func.func' holds no loop to fuse into
// LOOPS: remark: not fused: no block holds two scf.for or scf.forall to merge
func.func @untiled(%x: tensor<8xf32>) -> tensor<8xf32> {
  %a = linalg.exp ins(%x : tensor<8xf32>) outs(%x : tensor<8xf32>) -> tensor<8xf32>
  return %a : tensor<8xf32>
}

// -----

// CONSUMER: remark: not fused: 'affine.for' is no scf.for or scf.forall {{.*}}; write the loop as an scf.for
// CONSUMER-NEXT: linalg.abs
// PRODUCER: remark: not fused: no loop takes a slice of a tensor that a Linalg op makes, or starts from one
func.func @after_affine_loop(%x: tensor<8xf32>, %part: tensor<2xf32>) -> tensor<8xf32> {
  %a = affine.for %i = 0 to 8 step 2 iter_args(%o = %x) -> tensor<8xf32> {
    %next = tensor.insert_slice %part into %o[%i] [2] [1] : tensor<2xf32> into tensor<8xf32>
    affine.yield %next : tensor<8xf32>
  }
  %b = linalg.abs ins(%a : tensor<8xf32>) outs(%x : tensor<8xf32>) -> tensor<8xf32>
  return %b : tensor<8xf32>
}

// -----

// PRODUCER: remark: not fused: {{.*}}tensor.collapse_shape{{.*}}; tile dimension 0 by a multiple or a divisor of 3
// PRODUCER-NEXT: linalg.exp
func.func @behind_reshape(%x: tensor<4x3xf32>, %out: tensor<12xf32>) -> tensor<12xf32> {
  %a = linalg.exp ins(%x : tensor<4x3xf32>) outs(%x : tensor<4x3xf32>) -> tensor<4x3xf32>
  %flat = tensor.collapse_shape %a [[0, 1]] : tensor<4x3xf32> into tensor<12xf32>
  %r = scf.forall (%i) = (0) to (12) step (4) shared_outs(%o = %out) -> (tensor<12xf32>) {
    %t = tensor.extract_slice %flat[%i] [4] [1] : tensor<12xf32> to tensor<4xf32>
    scf.forall.in_parallel { tensor.parallel_insert_slice %t into %o[%i] [4] [1] : tensor<4xf32> into tensor<12xf32> }
  }
  return %r : tensor<12xf32>
}
