// The builtin ops are printed as they were written. In a module, a use may come before its definition.
// RUN: pyopt %s | FileCheck %s

// CHECK: module @outer attributes {test.flag} {
module @outer attributes {test.flag} {
  // CHECK-NEXT: %0:2 = unrealized_conversion_cast %1 : i64 to i32, i32 {note}
  %halves:2 = builtin.unrealized_conversion_cast %whole : i64 to i32, i32 {note}
  // CHECK-NEXT: %1 = unrealized_conversion_cast to i64
  %whole = unrealized_conversion_cast to i64
  // CHECK-NEXT: module {
  // CHECK-NEXT: }
  builtin.module {}
}
