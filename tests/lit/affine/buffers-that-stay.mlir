// A buffer between two merged loops keeps its size if anything else may need its elements, and is told why.
// RUN: pyopt %s --affine-loop-fusion --explain=json --check-results -o %t 2>&1 | FileCheck %s --check-prefix=WHY
// RUN: FileCheck %s < %t

// WHY:         "code": "other-use"
// CHECK-LABEL: @returned
// CHECK-NEXT:    memref.alloc() : memref<8xi32>
func.func @returned(%x: memref<8xi32>, %v: i32) -> memref<8xi32> {
  %t = memref.alloc() : memref<8xi32>
  affine.for %i = 0 to 8 {
    affine.store %v, %t[%i] : memref<8xi32>
  }
  affine.for %i = 0 to 8 {
    %a = affine.load %t[%i] : memref<8xi32>
    affine.store %a, %x[%i] : memref<8xi32>
  }
  return %t : memref<8xi32>
}

// WHY:         "code": "still-needed"
// CHECK-LABEL: @read_afterwards
// CHECK-NEXT:    memref.alloca() : memref<8xi32>
func.func @read_afterwards(%x: memref<8xi32>, %v: i32) -> i32 {
  %t = memref.alloca() : memref<8xi32>
  affine.for %i = 0 to 8 {
    affine.store %v, %t[%i] : memref<8xi32>
  }
  affine.for %i = 0 to 8 {
    %a = affine.load %t[%i] : memref<8xi32>
    affine.store %a, %x[%i] : memref<8xi32>
  }
  %third = affine.load %t[2] : memref<8xi32>
  return %third : i32
}
