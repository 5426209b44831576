// A pass's warning needs no flag, is shown once, and does not fail the run. The verbosity level can hide it.

// DEFINE: %{opt} = pyopt %s --load-pass-plugin=%S/Inputs/passes.py --warn --nothing
// RUN: %{opt} 2>&1 | FileCheck %s
// RUN: %{opt} --mlir-diagnostic-verbosity-level=errors 2>&1 | FileCheck %s --check-prefix=QUIET

module @input {}

// CHECK:      warnings.mlir:7:1: warning: could not
// CHECK-NEXT: module @input {}
// CHECK-NEXT: ^
// CHECK-NEXT: module @input {

// QUIET-NOT: warning
// QUIET:     module @input {
