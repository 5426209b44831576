// The func ops are printed as they were written, without their prefix directly inside a function.
// RUN: pyopt %s | FileCheck %s

// CHECK: func.func private @declared(i32 {test.in}, f32) -> (i32 {test.out = 1 : i64})
func.func private @declared(%unused: i32 {test.in}, %other: f32) -> (i32 {test.out = 1})

// CHECK-NEXT: func.func nested @"odd name"() -> (() -> ()) attributes {no_inline, test.flag}
func.func nested @"odd name"() -> (() -> ()) attributes {test.flag, no_inline}

// CHECK-NEXT: func.func @calls(%arg0: i32, %arg1: f32) -> (i32, i32) {
func.func @calls(%i: i32, %x: f32) -> (i32, i32) {
  // CHECK-NEXT: %0 = call @declared(%arg0, %arg1) {note} : (i32, f32) -> i32
  %direct = func.call @declared(%i, %x) {note} : (i32, f32) -> i32
  // CHECK-NEXT: %f = constant @declared : (i32, f32) -> i32
  %callee = constant @declared : (i32, f32) -> i32
  %indirect = scf.execute_region -> i32 {
    // CHECK: %2 = func.call_indirect %f(%0, %arg1) : (i32, f32) -> i32
    %result = func.call_indirect %callee(%direct, %x) : (i32, f32) -> i32
    scf.yield %result : i32
  }
  // CHECK: return %0, %1 : i32, i32
  func.return %direct, %indirect : i32, i32
}
