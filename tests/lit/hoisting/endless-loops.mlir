// An op that may trap does not rise above one that may never end, in any pass.
// RUN: pyopt %s --fuse-consumer --licm --explain 2>&1 >/dev/null | FileCheck %s

// The while loop never ends when %k is 0, so the division may not run before it.
// CHECK: not fused: it may trap, so it has to stay after 'scf.while'
func.func @f(%a: tensor<8xi32>, %d: tensor<8xi32>, %e: tensor<8xi32>, %k: i32) -> (tensor<8xi32>, i32) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %z = arith.constant 0 : i32
  %r = scf.for %i = %c0 to %c8 step %c4 iter_args(%o = %e) -> tensor<8xi32> {
    %s = tensor.extract_slice %a[%i][4][1] : tensor<8xi32> to tensor<4xi32>
    %n = tensor.insert_slice %s into %o[%i][4][1] : tensor<4xi32> into tensor<8xi32>
    scf.yield %n : tensor<8xi32>
  }
  %w = scf.while (%q = %k) : (i32) -> i32 {
    %t = arith.cmpi eq, %q, %z : i32
    scf.condition(%t) %q : i32
  } do {
  ^bb0(%q: i32):
    scf.yield %q : i32
  }
  %x = linalg.generic {indexing_maps=[affine_map<(i)->(i)>,affine_map<(i)->(i)>], iterator_types=["parallel"]} ins(%r: tensor<8xi32>) outs(%e: tensor<8xi32>) {
  ^bb0(%u: i32, %v: i32):
    %y = arith.divui %u, %k : i32
    linalg.yield %y : i32
  } -> tensor<8xi32>
  return %x, %w : tensor<8xi32>, i32
}

// The same holds for blocks that branch in a circle.
// CHECK: not hoisted: arith.divui may trap on its operands, and it comes after scf.execute_region
func.func @circle(%out: memref<8xi32>, %k: i32, %last: index) {
  affine.for %i = 0 to 8 {
    %stuck = arith.cmpi sgt, %i, %last : index
    scf.execute_region {
      cf.br ^again
    ^again:
      cf.cond_br %stuck, ^again, ^done
    ^done:
      scf.yield
    }
    %q = arith.divui %k, %k : i32
    affine.store %q, %out[%i] : memref<8xi32>
  }
  return
}
