// Every op of the dialect is read, and printed as mlir-opt prints it, also after a trip through generic form.
// RUN: pyopt %s --mlir-print-local-scope | FileCheck %s
// RUN: pyopt %s --mlir-print-op-generic | pyopt --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: @branches(
// CHECK-NEXT: cf.assert %arg0, "the flag is \22off\22" {note}
// CHECK-NEXT: cf.cond_br %arg0 weights([9, 1]), ^bb3(%arg1, %arg2 : i32, f32), ^bb1
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: cf.cond_br %arg0, ^bb1, ^bb2(%arg2 : f32)
// CHECK-NEXT: ^bb2(%0: f32):
// CHECK-NEXT: cf.br ^bb3(%arg1, %0 : i32, f32) {note}
// CHECK-NEXT: ^bb3(%1: i32, %2: f32):
// CHECK-NEXT: cf.br ^bb1
func.func @branches(%flag: i1, %n: i32, %x: f32) {
  cf.assert %flag, "the flag is \"off\"" {note}
  cf.cond_br %flag weights([9, 1]), ^pair(%n, %x : i32, f32), ^plain
^plain:
  cf.cond_br %flag, ^plain, ^single(%x : f32)
^single(%y: f32):
  cf.br ^pair(%n, %y : i32, f32) {note}
^pair(%m: i32, %z: f32):
  cf.br ^plain
}

// CHECK-LABEL: @switches(
// CHECK-NEXT: cf.switch %arg0 : i8, [
// CHECK-NEXT: default: ^bb2(%arg1 : f32),
// CHECK-NEXT: 255: ^bb1,
// CHECK-NEXT: 7: ^bb3(%arg0, %arg1 : i8, f32),
// CHECK-NEXT: 8: ^bb2(%arg1 : f32)
// CHECK-NEXT: ] {note}
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: cf.switch %arg0 : i8, [
// CHECK-NEXT: default: ^bb1]
// CHECK-NEXT: ^bb2(%0: f32):
// CHECK-NEXT: return
// CHECK-NEXT: ^bb3(%1: i8, %2: f32):
// CHECK-NEXT: return
func.func @switches(%n: i8, %x: f32) {
  cf.switch %n : i8, [default: ^single(%x : f32), -1: ^plain, 7: ^pair(%n, %x : i8, f32), 8: ^single(%x : f32)] {note}
^plain:
  cf.switch %n : i8, [default: ^plain]
^single(%y: f32):
  return
^pair(%m: i8, %z: f32):
  return
}
