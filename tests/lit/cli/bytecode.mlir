// Bytecode is written on request and read without a flag. Remarks then name the places that it stores.
// Inputs/version-6.mlirbc is this file as pyopt first wrote it, and must open in every release.
// RUN: pyopt %s --emit-bytecode -o %t.mlirbc
// RUN: pyopt %t.mlirbc --licm --explain 2>&1 | FileCheck %s
// RUN: pyopt %s --emit-bytecode | pyopt --licm --explain 2>&1 | FileCheck %s
// RUN: pyopt %S/Inputs/version-6.mlirbc --licm --explain 2>&1 | FileCheck %s
// RUN: echo '"shape.const_size"() <{value = 3 : index}> : () -> !shape.size' | not pyopt --emit-bytecode 2>&1 \
// RUN:   | FileCheck %s --check-prefix=FOREIGN

// FOREIGN: <stdin>:1:1: error: 'shape.const_size' op cannot be written as bytecode: pyopt does not know how

// CHECK:      model.py:12:4: remark: hoisted arith.muli
// CHECK:      arith.muli
// CHECK-NEXT: affine.for
func.func @f(%x: memref<4xi32>, %v: i32) {
  affine.for %i = 0 to 4 {
    %square = arith.muli %v, %v : i32 loc("model.py":12:4)
    affine.store %square, %x[%i] : memref<4xi32>
  }
  return
}
