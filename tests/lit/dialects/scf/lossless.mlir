// Printing keeps what mlir-opt's custom form would drop, or would not read back.
// RUN: pyopt %s | FileCheck %s
// RUN: pyopt %s | pyopt | FileCheck %s

// CHECK-LABEL: @attributes_of_terminators(
// CHECK: scf.yield {first}
// CHECK: scf.forall.in_parallel {
// CHECK-NEXT: } {second}
// CHECK: "scf.reduce"() {third} : () -> ()
func.func @attributes_of_terminators(%n: index) {
  scf.for %i = %n to %n step %n {
    scf.yield {first}
  }
  scf.forall (%i) in (4) {
    scf.forall.in_parallel {
    } {second}
  }
  scf.parallel (%i) = (%n) to (%n) step (%n) {
    "scf.reduce"() {third} : () -> ()
  }
  return
}

// CHECK-LABEL: @foreign_combining_op(
// CHECK: scf.forall.in_parallel {
// CHECK-NEXT: "other.publish"(%arg0)
func.func @foreign_combining_op() {
  scf.forall (%i) in (4) {
    scf.forall.in_parallel {
      "other.publish"(%i) : (index) -> ()
    }
  }
  return
}

// CHECK-LABEL: @spare_bounds(
// CHECK-NEXT: "scf.parallel"(%arg0, %arg0, %arg0, %arg0) <{operandSegmentSizes = array<i32: 2, 1, 1, 0>}>
func.func @spare_bounds(%n: index) {
  "scf.parallel"(%n, %n, %n, %n) <{operandSegmentSizes = array<i32: 2, 1, 1, 0>}> ({
  ^bb0(%i: index):
    scf.reduce
  }) : (index, index, index, index) -> ()
  return
}
