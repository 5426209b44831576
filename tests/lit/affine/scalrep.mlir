// A value at hand is not loaded, and one that nobody loads is not stored. What may be touched in between stays.
// RUN: pyopt %s --affine-scalrep --check-results | FileCheck %s
// RUN: pyopt %s --affine-scalrep --explain=json -o /dev/null 2>&1 | FileCheck %s --check-prefix=WHY

// CHECK-LABEL: @forwarded
// CHECK-NEXT:    affine.for
// CHECK-NEXT:      %[[A:.*]] = affine.load %arg0
// CHECK-NEXT:      %[[B:.*]] = arith.muli %[[A]], %[[A]]
// CHECK-NEXT:      %[[C:.*]] = arith.addi %[[B]], %[[A]]
// CHECK-NEXT:      affine.store %[[C]], %arg0
// CHECK-NEXT:    }
// CHECK-NEXT:    return
func.func @forwarded(%x: memref<8xi32>) {
  %t = memref.alloc() : memref<8xi32>
  affine.for %i = 0 to 8 {
    %a = affine.load %x[%i] : memref<8xi32>
    %again = affine.load %x[%i] : memref<8xi32>
    affine.store %a, %t[%i] : memref<8xi32>
    %b = arith.muli %a, %again : i32
    affine.store %b, %x[%i] : memref<8xi32>
    %square = affine.load %x[%i] : memref<8xi32>
    %kept = affine.load %t[%i] : memref<8xi32>
    %c = arith.addi %square, %kept : i32
    affine.store %c, %x[%i] : memref<8xi32>
  }
  memref.dealloc %t : memref<8xi32>
  return
}

// A later iteration sees the store that follows the load.
// CHECK-LABEL: @written_later_in_the_loop
// CHECK:         affine.for
// CHECK-NEXT:      affine.load
// WHY:         "code": "overwritten"
func.func @written_later_in_the_loop(%x: memref<8xi32>, %v: i32) {
  affine.store %v, %x[3] : memref<8xi32>
  affine.for %i = 0 to 8 {
    %a = affine.load %x[3] : memref<8xi32>
    %b = arith.addi %a, %a : i32
    affine.store %b, %x[%i] : memref<8xi32>
  }
  return
}

// CHECK-LABEL: @read_through_another_argument
// CHECK-COUNT-2: affine.store
// WHY:         "code": "read-in-between"
func.func @read_through_another_argument(%x: memref<8xi32>, %y: memref<8xi32>, %v: i32) {
  affine.store %v, %x[0] : memref<8xi32>
  %a = affine.load %y[1] : memref<8xi32>
  affine.store %a, %x[0] : memref<8xi32>
  return
}

// The first store must have happened if the loop never ends.
// CHECK-LABEL: @stop_in_between
// CHECK-COUNT-2: affine.store
// WHY:         "code": "stop-in-between"
func.func @stop_in_between(%x: memref<8xi32>, %v: i32, %w: i32, %again: i1) {
  affine.store %v, %x[0] : memref<8xi32>
  scf.while : () -> () {
    scf.condition(%again)
  } do {
    scf.yield
  }
  affine.store %w, %x[0] : memref<8xi32>
  return
}
