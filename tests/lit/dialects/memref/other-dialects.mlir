// A check that would need to know another dialect passes.
// RUN: pyopt %s | FileCheck %s

"other.variable"() {sym_name = "counter"} : () -> ()

// CHECK-LABEL: "other.kernel"
"other.kernel"() ({
^bb0(%m: memref<4xf32, #other.shared>, %handle: !other.buffer, %i: index):
  // The kernel may be an allocation scope.
  // CHECK: memref.alloca() : memref<2x!other.token>
  %0 = memref.alloca() : memref<2x!other.token>
  // CHECK-NEXT: to memref<2xf32, strided<[1], offset: 1>, #other.shared>
  %1 = memref.subview %m[1][2][1] : memref<4xf32, #other.shared> to memref<2xf32, strided<[1], offset: 1>, #other.shared>
  // CHECK-NEXT: memref.get_global @counter
  %2 = memref.get_global @counter : memref<i32>
  // CHECK-NEXT: bufferization.to_tensor %arg1 : !other.buffer to !other.tensor
  %3 = bufferization.to_tensor %handle : !other.buffer to !other.tensor
  // The op in the body may be free of effects.
  // CHECK-NEXT: memref.generic_atomic_rmw
  %4 = memref.generic_atomic_rmw %m[%i] : memref<4xf32, #other.shared> {
  ^bb0(%old: f32):
    %new = "other.twice"(%old) : (f32) -> f32
    memref.atomic_yield %new : f32
  }
  "other.end"() : () -> ()
}) : () -> ()
