// The dumps come in mlir-opt's order, one function through the whole nested pipeline before the next.

// DEFINE: %{opt} = pyopt %s --load-pass-plugin=%S/Inputs/passes.py -o /dev/null
// DEFINE: %{nested} = -p 'builtin.module(func.func(erase-unused,nothing))'
// RUN: %{opt} %{nested} --mlir-print-ir-before=nothing --mlir-print-ir-after-all --mlir-print-ir-after-change 2>&1 \
// RUN:   | FileCheck %s
// RUN: %{opt} %{nested} --mlir-print-ir-after=erase-unused --mlir-print-ir-module-scope 2>&1 \
// RUN:   | FileCheck %s --check-prefix=MODULE
// RUN: not %{opt} --erase-unused --erase-returns --mlir-print-ir-after-failure 2>&1 \
// RUN:   | FileCheck %s --check-prefix=FAILURE
// RUN: %{opt} %{nested} --mlir-timing --mlir-pass-statistics --dump-pass-pipeline 2>&1 \
// RUN:   | FileCheck %s --check-prefix=REPORTS

func.func @f() {
  %unused = arith.constant 1 : i32
  return
}
func.func @g() {
  return
}

// CHECK:      // IR Dump After EraseUnused (erase-unused) //
// CHECK-NEXT: {{^}}func.func @f() {
// CHECK-NEXT:   return
// CHECK-NOT:  After
// CHECK:      // IR Dump Before Nothing (nothing) //
// CHECK-NEXT: func.func @f() {
// CHECK-NOT:  After
// CHECK:      // IR Dump Before Nothing (nothing) //
// CHECK-NEXT: func.func @g() {
// CHECK-NOT:  IR Dump

// MODULE:      IR Dump After EraseUnused (erase-unused) ('func.func' operation: @f) //
// MODULE-NEXT: module {
// MODULE:      IR Dump After EraseUnused (erase-unused) ('func.func' operation: @g) //
// MODULE-NEXT: module {

// FAILURE-NOT:  EraseUnused
// FAILURE:      IR Dump After EraseReturns Failed (erase-returns) //
// FAILURE-NEXT: "builtin.module"() ({

// REPORTS:      builtin.module(func.func(erase-unused,nothing))
// REPORTS:      Pass statistics report
// REPORTS:      erase-unused
// REPORTS-NEXT:   (S) 1 ops erased
// REPORTS-NEXT: nothing
// REPORTS-NOT:    (S)
// REPORTS:      Execution time report
// REPORTS:      %) Parser
// REPORTS-NEXT: %) erase-unused
// REPORTS-NEXT: %) nothing
// REPORTS-NEXT: %) Output
// REPORTS-NEXT: %) Rest
// REPORTS-NEXT: (100.0%) Total
