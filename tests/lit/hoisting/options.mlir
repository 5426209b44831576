// guard=false keeps what would need a guard, and noalias-args separates arguments from each other and nothing else.
// RUN: pyopt %s --affine-licm="guard=false noalias-args=true" --loop-invariant-subset-hoisting="guard=false" --check-results | FileCheck %s
// RUN: pyopt %s --affine-licm="guard=false" --loop-invariant-subset-hoisting="guard=false" --explain=json -o /dev/null 2>&1 | FileCheck %s --check-prefix=WHY

// CHECK-LABEL: @no_guard
// CHECK-NEXT: arith.muli
// CHECK-NEXT: affine.for
// CHECK-NEXT: affine.store
// WHY: "code": "loop-may-be-empty"{{.*}}affine.store writes %flag, and the loop may be empty{{.*}}guard=true
func.func @no_guard(%flag: memref<1xi32>, %n: index, %k: i32) {
  affine.for %i = 0 to %n {
    %square = arith.muli %k, %k : i32
    affine.store %square, %flag[0] : memref<1xi32>
  }
  return
}

// CHECK-LABEL: @arguments
// CHECK-NEXT: affine.load
// CHECK-NEXT: affine.for
func.func @arguments(%src: memref<6xi32>, %dst: memref<6xi32>) {
  affine.for %i = 0 to 6 {
    %a = affine.load %src[2] : memref<6xi32>
    affine.store %a, %dst[%i] : memref<6xi32>
  }
  return
}

memref.global "private" @state : memref<6xi32> = dense<1>

// The argument may still be the global, and is always its own view.
// CHECK-LABEL: @global_and_view
// CHECK: affine.for
// CHECK-NEXT: affine.load
// CHECK-NEXT: affine.load
func.func @global_and_view(%A: memref<6xi32>) {
  %state = memref.get_global @state : memref<6xi32>
  %view = memref.cast %A : memref<6xi32> to memref<?xi32>
  affine.for %i = 0 to 6 {
    %s = affine.load %state[2] : memref<6xi32>
    %v = affine.load %view[2] : memref<?xi32>
    %sum = arith.addi %s, %v : i32
    affine.store %sum, %A[%i] : memref<6xi32>
  }
  return
}

// CHECK-LABEL: @pair
// CHECK-NEXT: affine.for
// CHECK-NEXT: tensor.extract
// WHY: "code": "loop-may-be-empty"{{.*}}the subset is not proved to be in bounds{{.*}}guard=true
func.func @pair(%T: tensor<8xi32>, %n: index, %at: index) -> tensor<8xi32> {
  %r = affine.for %i = 0 to %n iter_args(%t = %T) -> tensor<8xi32> {
    %old = tensor.extract %t[%at] : tensor<8xi32>
    %new = arith.addi %old, %old : i32
    %next = tensor.insert %new into %t[%at] : tensor<8xi32>
    affine.yield %next : tensor<8xi32>
  }
  return %r : tensor<8xi32>
}
