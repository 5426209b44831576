// Every op of the dialect is read, and printed as mlir-opt prints it, also after a trip through generic form.
// RUN: pyopt %s --mlir-print-local-scope | FileCheck %s
// RUN: pyopt %s --mlir-print-op-generic | pyopt --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: @poison(
func.func @poison() {
  // CHECK-NEXT: %0 = ub.poison : i32
  ub.poison : i32
  // CHECK-NEXT: %1 = ub.poison {note} : vector<4xf32>
  ub.poison {note} <#ub.poison> : vector<4xf32>
  // CHECK-NEXT: ub.unreachable
  ub.unreachable
}
