// Both forms may be mixed. Generic output fills in default properties, takes an op's own attributes out of the
// dictionary where old files have them, and numbers values with one counter, last region first, as mlir-opt does.
// RUN: pyopt %s --mlir-print-op-generic | FileCheck %s

// CHECK:      "func.func"() <{function_type = (i32) -> i32, sym_name = "first"}> ({
// CHECK-NEXT: ^bb0(%arg1: i32):
// CHECK-NEXT:   %1 = "arith.constant"() <{value = 1 : i32}> {note} : () -> i32
// CHECK-NEXT:   %2 = "arith.addi"(%arg1, %1) <{overflowFlags = #arith.overflow<none>}> : (i32, i32) -> i32
func.func @first(%x: i32) -> i32 {
  %one = "arith.constant"() {value = 1 : i32, note} : () -> i32
  %sum = "arith.addi"( %x ,%one#0 )
    : (i32, i32) -> (i32)
  return %sum : i32
}

// CHECK:      ^bb0(%arg0: i32):
// CHECK-NEXT:   %0:3 = "test.three"() : () -> (i1, i8, i16)
// CHECK-NEXT:   "test.use"(%0#1, %0#2) : (i8, i16) -> ()
"func.func"() <{function_type = (i32) -> (), sym_name = "second"}> ({
^entry(%x: i32):
  %pair:2, %last = "test.three"() : () -> (i1, i8, i16)
  "test.use"(%pair#1, %last) : (i8, i16) -> ()
  func.return
}) : () -> ()
