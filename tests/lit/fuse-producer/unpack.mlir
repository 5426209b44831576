// A tile that cuts the blocks of an unpack needs those blocks whole, so neighbouring tiles repeat some of the work.
// RUN: pyopt %s --fuse-producer=recompute --check-results 2>&1 | FileCheck %s
// RUN: pyopt %s --fuse-producer --explain -o /dev/null 2>&1 | FileCheck %s --check-prefix=REFUSED

// REFUSED: remark: not fused: {{.*}}block

// There are more threads than tiles. The tile of the last is empty, and must not ask for a block beyond the end.
// CHECK-NOT: warning
// CHECK-LABEL: @spare_thread(
// CHECK-NOT:   linalg.unpack
// CHECK:       scf.forall
// CHECK:         %[[BLOCKS:.*]] = linalg.unpack
// CHECK:         tensor.extract_slice %[[BLOCKS]]
#start = affine_map<(i) -> (i * 3)>
#left = affine_map<(i) -> (8 - i * 3, 3)>
#at_least_0 = affine_map<(n) -> (n, 0)>
func.func @spare_thread(%x: tensor<2x4xf32>, %out: tensor<8xf32>) -> tensor<8xf32> {
  %flat = linalg.unpack %x inner_dims_pos = [0] inner_tiles = [4] into %out : tensor<2x4xf32> -> tensor<8xf32>
  %r = scf.forall (%i) in (5) shared_outs(%o = %out) -> (tensor<8xf32>) {
    %at = affine.apply #start(%i)
    %room = affine.min #left(%i)
    %n = affine.max #at_least_0(%room)
    %t = tensor.extract_slice %flat[%at] [%n] [1] : tensor<8xf32> to tensor<?xf32>
    scf.forall.in_parallel { tensor.parallel_insert_slice %t into %o[%at] [%n] [1] : tensor<?xf32> into tensor<8xf32> }
  }
  return %r : tensor<8xf32>
}
