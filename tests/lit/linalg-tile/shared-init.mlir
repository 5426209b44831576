// MLIR 22 may bufferize two shared outputs with one init into one buffer, so an init that is not read is made anew.
// RUN: pyopt %s --linalg-tile="sizes=2 loop=forall" --check-results | FileCheck %s

// CHECK: %[[OWN:.*]] = tensor.empty(%{{.*}}) : tensor<?xf32>
// CHECK-NEXT: scf.forall {{.*}} shared_outs(%{{.*}} = %arg0, %{{.*}} = %[[OWN]])
func.func @f(%a: tensor<?xf32>) -> (tensor<?xf32>, tensor<?xf32>) {
  %r:2 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      outs(%a, %a : tensor<?xf32>, tensor<?xf32>) {
  ^bb0(%x: f32, %unused: f32):
    %y = arith.negf %x : f32
    linalg.yield %x, %y : f32, f32
  } -> (tensor<?xf32>, tensor<?xf32>)
  return %r#0, %r#1 : tensor<?xf32>, tensor<?xf32>
}
