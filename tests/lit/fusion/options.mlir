// Each option holds a consumer back, or lets one in, that the defaults treat the other way.
// RUN: pyopt %s --fuse-consumer --check-results | FileCheck %s --check-prefix=DEFAULT
// RUN: pyopt %s --fuse-consumer=max-depth=1 --fuse-consumer=max-depth=1 --explain 2>&1 | FileCheck %s --check-prefix=DEPTH
// RUN: pyopt %s --fuse-consumer=reorder=false --explain 2>&1 | FileCheck %s --check-prefix=ORDER
// RUN: pyopt %s --fuse-consumer=skip=linalg.add,linalg.pack --explain 2>&1 | FileCheck %s --check-prefix=SKIP
// RUN: not pyopt %s --fuse-consumer=skip=softmax 2>&1 | FileCheck %s --check-prefix=MISSPELT
// MISSPELT: error: {{.*}}'skip' names 'softmax', which is no op; did you mean 'linalg.softmax'?
// RUN: pyopt %s --fuse-consumer=assume-full-tiling | FileCheck %s --check-prefix=ASSUME

// DEFAULT: linalg.add {{.*}} -> tensor<2x2xf32>
// DEPTH: not fused: it stops above an inner loop: 'max-depth=1' allows no further loop
// DEPTH: linalg.add {{.*}} -> tensor<2x4xf32>
// ORDER: not fused: it needs 'linalg.square', which comes after the loop, and 'reorder=false' lets no op move
// ORDER: func.func @nest
// ORDER: scf.for
// ORDER: linalg.square
// ORDER-NEXT: linalg.add {{.*}} -> tensor<4x4xf32>
// SKIP: not fused: the option 'skip' names 'linalg.add'
// SKIP: linalg.add {{.*}} -> tensor<4x4xf32>
func.func @nest(%a: tensor<4x4xf32>, %e: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %r = scf.for %i = %c0 to %c4 step %c2 iter_args(%o = %e) -> (tensor<4x4xf32>) {
    %row = scf.for %j = %c0 to %c4 step %c2 iter_args(%p = %o) -> (tensor<4x4xf32>) {
      %t = tensor.extract_slice %a[%i, %j] [2, 2] [1, 1] : tensor<4x4xf32> to tensor<2x2xf32>
      %n = tensor.insert_slice %t into %p[%i, %j] [2, 2] [1, 1] : tensor<2x2xf32> into tensor<4x4xf32>
      scf.yield %n : tensor<4x4xf32>
    }
    scf.yield %row : tensor<4x4xf32>
  }
  %late = linalg.square ins(%a : tensor<4x4xf32>) outs(%e : tensor<4x4xf32>) -> tensor<4x4xf32>
  %s = linalg.add ins(%r, %late : tensor<4x4xf32>, tensor<4x4xf32>) outs(%e : tensor<4x4xf32>) -> tensor<4x4xf32>
  return %s : tensor<4x4xf32>
}

// The user can vouch for a bound that is an argument, but not for a loop that is seen to stop short.
// DEFAULT: func.func @bounds
// DEFAULT: linalg.negf {{.*}} -> tensor<8xf32>
// ASSUME: func.func @bounds
// ASSUME: linalg.negf {{.*}} -> tensor<2xf32>
// ASSUME: linalg.square {{.*}} -> tensor<8xf32>
func.func @bounds(%a: tensor<8xf32>, %e: tensor<8xf32>, %n: index) -> (tensor<8xf32>, tensor<8xf32>) {
  %r = scf.forall (%i) = (0) to (%n) step (2) shared_outs(%o = %e) -> (tensor<8xf32>) {
    %t = tensor.extract_slice %a[%i] [2] [1] : tensor<8xf32> to tensor<2xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %t into %o[%i] [2] [1] : tensor<2xf32> into tensor<8xf32>
    }
  }
  %s = linalg.negf ins(%r : tensor<8xf32>) outs(%e : tensor<8xf32>) -> tensor<8xf32>
  %q = scf.forall (%i) = (0) to (6) step (2) shared_outs(%o = %e) -> (tensor<8xf32>) {
    %t = tensor.extract_slice %a[%i] [2] [1] : tensor<8xf32> to tensor<2xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %t into %o[%i] [2] [1] : tensor<2xf32> into tensor<8xf32>
    }
  }
  %u = linalg.square ins(%q : tensor<8xf32>) outs(%e : tensor<8xf32>) -> tensor<8xf32>
  return %s, %u : tensor<8xf32>, tensor<8xf32>
}
