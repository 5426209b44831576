// A producer that a loop takes a slice of is told what became of it.
// RUN: pyopt %s --split-input-file --fuse-producer --explain --verify-diagnostics -o /dev/null

// Slices with gaps between them repeat nothing. Those with a halo do, and so do those that data decides.
func.func @repetition(%a: tensor<12xf32>, %at: tensor<3xindex>) {
  // expected-remark @+1 {{fused 'linalg.abs' into the scf.forall at line 13}}
  %gaps = linalg.abs ins(%a : tensor<12xf32>) outs(%a : tensor<12xf32>) -> tensor<12xf32>
  // expected-remark @+1 {{not fused: the iterations of the scf.forall may need the same elements of %halo, and each would compute them; set 'recompute' to allow that}}
  %halo = linalg.abs ins(%a : tensor<12xf32>) outs(%a : tensor<12xf32>) -> tensor<12xf32>
  // expected-remark @+1 {{may need the same elements of %table}}
  %table = linalg.abs ins(%a : tensor<12xf32>) outs(%a : tensor<12xf32>) -> tensor<12xf32>
  // expected-note @+1 {{this is the loop}}
  scf.forall (%i) in (3) {
    %start = affine.apply affine_map<(i) -> (i * 3)>(%i)
    %0 = tensor.extract_slice %gaps[%start] [2] [1] : tensor<12xf32> to tensor<2xf32>
    %1 = tensor.extract_slice %halo[%start] [4] [1] : tensor<12xf32> to tensor<4xf32>
    %j = tensor.extract %at[%i] : tensor<3xindex>
    %2 = tensor.extract_slice %table[%j] [1] [1] : tensor<12xf32> to tensor<1xf32>
  }
  return
}

// -----

// The loop changes the memory that the body reads.
func.func @effects(%a: tensor<4xf32>, %m: memref<f32>, %x: f32) {
  // expected-remark @+1 {{not fused: its body has 'memref.load', whose effects would happen at another time}}
  %p = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%a : tensor<4xf32>) {
  ^bb0(%unused: f32):
    // expected-note @+1 {{this op has effects}}
    %v = memref.load %m[] : memref<f32>
    linalg.yield %v : f32
  } -> tensor<4xf32>
  scf.forall (%i) in (4) {
    memref.store %x, %m[] : memref<f32>
    %0 = tensor.extract_slice %p[%i] [1] [1] : tensor<4xf32> to tensor<1xf32>
  }
  return
}

// -----

// No part of the work gives just these slices.
func.func @no_tile(%a: tensor<4x4xf32>, %totals: tensor<4xf32>) {
  // expected-remark @+1 {{not fused: a slice of %running cuts its loop d1, along which it accumulates another result}}
  %running, %total = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>],
                                     iterator_types = ["parallel", "reduction"]} outs(%a, %totals : tensor<4x4xf32>, tensor<4xf32>) {
  ^bb0(%x: f32, %sum: f32):
    %next = arith.addf %x, %sum : f32
    linalg.yield %next, %next : f32, f32
  } -> (tensor<4x4xf32>, tensor<4xf32>)
  // expected-remark @+1 {{not fused: no part of its work makes just the slice of %diagonal that is wanted along dimension 0}}
  %diagonal = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i, i)>], iterator_types = ["parallel"]}
      ins(%totals : tensor<4xf32>) outs(%a : tensor<4x4xf32>) {
  ^bb0(%x: f32, %unused: f32):
    linalg.yield %x : f32
  } -> tensor<4x4xf32>
  // expected-remark @+1 {{not fused: it normalizes over dimension 1}}
  %softmax = linalg.softmax dimension(1) ins(%a : tensor<4x4xf32>) outs(%a : tensor<4x4xf32>) -> tensor<4x4xf32>
  // expected-remark @+1 {{not fused: a slice of it reaches outside the tensor}}
  %abs = linalg.abs ins(%a : tensor<4x4xf32>) outs(%a : tensor<4x4xf32>) -> tensor<4x4xf32>
  %c9 = arith.constant 9 : index
  scf.forall (%i) in (4) {
    %0 = tensor.extract_slice %running[0, %i] [4, 1] [1, 1] : tensor<4x4xf32> to tensor<4xf32>
    %1 = tensor.extract_slice %diagonal[0, %i] [4, 1] [1, 1] : tensor<4x4xf32> to tensor<4xf32>
    %2 = tensor.extract_slice %softmax[0, %i] [4, 1] [1, 1] : tensor<4x4xf32> to tensor<4xf32>
    // expected-note @+1 {{this is the slice}}
    %3 = tensor.extract_slice %abs[%c9, %i] [1, 1] [1, 1] : tensor<4x4xf32> to tensor<f32>
  }
  return
}

// -----

// The loop takes only some of the rows, so it cannot yield the results for their other user.
func.func @other_users(%a: tensor<4x4xf32>) -> (tensor<4x4xf32>, tensor<4x4xf32>) {
  // expected-remark @+1 {{not fused: it is a reduction whose result is needed in several places}}
  %product = linalg.matmul ins(%a, %a : tensor<4x4xf32>, tensor<4x4xf32>) outs(%a : tensor<4x4xf32>) -> tensor<4x4xf32>
  // expected-remark @+1 {{not fused: 'linalg.sqrt' needs its result outside the loop}}
  %abs = linalg.abs ins(%a : tensor<4x4xf32>) outs(%a : tensor<4x4xf32>) -> tensor<4x4xf32>
  // expected-remark @+2 {{and kept it for its other users}}
  // expected-note @+1 {{this op uses it}}
  %root = linalg.sqrt ins(%abs : tensor<4x4xf32>) outs(%a : tensor<4x4xf32>) -> tensor<4x4xf32>
  scf.forall (%i) in (3) {
    %0 = tensor.extract_slice %product[%i, 0] [1, 4] [1, 1] : tensor<4x4xf32> to tensor<4xf32>
    %1 = tensor.extract_slice %root[%i, 0] [1, 4] [1, 1] : tensor<4x4xf32> to tensor<4xf32>
  }
  // expected-note @+1 {{it is needed here too}}
  return %product, %root : tensor<4x4xf32>, tensor<4x4xf32>
}

// -----

func.func @elsewhere(%a: tensor<4xf32>) {
  // expected-remark @+2 {{not fused: the loop is inside 'my.launch', which decides where and how often it runs}}
  // expected-remark @+1 {{not fused: the loop is in another block}}
  %p = linalg.abs ins(%a : tensor<4xf32>) outs(%a : tensor<4xf32>) -> tensor<4xf32>
  // expected-note @+1 {{the loop is inside this op}}
  "my.launch"() ({
    scf.forall (%i) in (4) {
      %0 = tensor.extract_slice %p[%i] [1] [1] : tensor<4xf32> to tensor<1xf32>
    }
    "my.end"() : () -> ()
  }) : () -> ()
  cf.br ^again
^again:
  scf.forall (%i) in (4) {
    // expected-note @+1 {{it is used here}}
    %0 = tensor.extract_slice %p[%i] [1] [1] : tensor<4xf32> to tensor<1xf32>
  }
  cf.br ^again
}

// -----

// The copies of one op would need nine of the op before it.
func.func @copies(%a: tensor<4x9xf32>) {
  // expected-remark @+1 {{not fused: the ops that were fused need more than 8 different slices of it}}
  %abs = linalg.abs ins(%a : tensor<4x9xf32>) outs(%a : tensor<4x9xf32>) -> tensor<4x9xf32>
  // expected-remark @+1 {{fused 'linalg.sqrt' into the scf.forall}}
  %root = linalg.sqrt ins(%abs : tensor<4x9xf32>) outs(%a : tensor<4x9xf32>) -> tensor<4x9xf32>
  scf.forall (%i) in (4) {
    %0 = tensor.extract_slice %root[%i, 0] [1, 1] [1, 1] : tensor<4x9xf32> to tensor<f32>
    %1 = tensor.extract_slice %root[%i, 1] [1, 1] [1, 1] : tensor<4x9xf32> to tensor<f32>
    %2 = tensor.extract_slice %root[%i, 2] [1, 1] [1, 1] : tensor<4x9xf32> to tensor<f32>
    %3 = tensor.extract_slice %root[%i, 3] [1, 1] [1, 1] : tensor<4x9xf32> to tensor<f32>
    %4 = tensor.extract_slice %root[%i, 4] [1, 1] [1, 1] : tensor<4x9xf32> to tensor<f32>
    %5 = tensor.extract_slice %root[%i, 5] [1, 1] [1, 1] : tensor<4x9xf32> to tensor<f32>
    %6 = tensor.extract_slice %root[%i, 6] [1, 1] [1, 1] : tensor<4x9xf32> to tensor<f32>
    %7 = tensor.extract_slice %root[%i, 7] [1, 1] [1, 1] : tensor<4x9xf32> to tensor<f32>
    %8 = tensor.extract_slice %root[%i, 8] [1, 1] [1, 1] : tensor<4x9xf32> to tensor<f32>
  }
  return
}
