// A failed pipeline is saved with its input as that was at the start, and the saved file fails in the same way.

// DEFINE: %{opt} = pyopt --load-pass-plugin=%S/Inputs/passes.py
// RUN: rm -f %t
// RUN: %{opt} %s --erase-unused --mlir-pass-pipeline-crash-reproducer=%t
// RUN: not test -e %t
// RUN: not %{opt} %s -p 'erase-unused,func.func(crash)' --mlir-pass-pipeline-crash-reproducer=%t \
// RUN:   --mlir-elide-elementsattrs-if-larger=1 --mlir-print-local-scope 2>&1 | FileCheck %s --check-prefixes=NOTE,CRASH
// RUN: FileCheck %s --check-prefix=SAVED < %t
// RUN: not %{opt} %t --run-reproducer 2>&1 | FileCheck %s --check-prefix=CRASH
// RUN: not pyopt %t --run-reproducer 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// RUN: not %{opt} %s --crash --mlir-pass-pipeline-crash-reproducer=%t/in/a/file 2>&1 \
// RUN:   | FileCheck %s --check-prefixes=UNSAVED,CRASH

// NOTE:    note: the pipeline failed; --run-reproducer runs it again on
// UNSAVED: error: cannot write
// CRASH:   error: internal error: pass 'crash' crashed
// UNKNOWN: error: the reproducer's pipeline cannot be run: there is no pass 'erase-unused'

// SAVED:      arith.constant dense<[1, 2]>
// SAVED:      mlir_reproducer: {
// SAVED-NEXT:   pipeline: "builtin.module(erase-unused, func.func(crash))",
// SAVED-NEXT:   disable_threading: false,
// SAVED-NEXT:   verify_each: true

// The saved pipeline runs before the command line's and leaves the output. Without the flag it is only passed on.

// RUN: pyopt %s --run-reproducer --licm --dump-pass-pipeline 2>&1 | FileCheck %s --check-prefix=RAN
// RUN: pyopt %s | FileCheck %s --check-prefix=KEPT
// RUN: sed 's/verify_each: false/verify_each: "no"/' %s | not pyopt --run-reproducer 2>&1 | FileCheck %s --check-prefix=BAD

// RAN:     builtin.module(cse,licm)
// RAN-NOT: {{arith.constant|mlir_reproducer}}
// RAN:     other: {
// RAN-NOT: mlir_reproducer

// KEPT: arith.constant
// KEPT: pipeline: "builtin.module(cse)"

// BAD: error: 'verify_each' does not fit in an mlir_reproducer

func.func @f() {
  %unused = arith.constant dense<[1, 2]> : tensor<2xi8>
  return
}

{-# external_resources: {mlir_reproducer: {pipeline: "builtin.module(cse)", verify_each: false}, other: {a: "0x01"}} #-}
