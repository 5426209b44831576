// A bug in a pass is not blamed on the input: the error names the pass and says how to reproduce it.

// DEFINE: %{opt} = pyopt %s --load-pass-plugin=%S/Inputs/passes.py
// RUN: not %{opt} --nothing --crash 2>&1 | FileCheck %s --check-prefix=CRASH
// RUN: env PYOPT_TRACEBACK=1 not %{opt} --crash 2>&1 | FileCheck %s --check-prefix=TRACE
// RUN: not %{opt} --erase-returns --verify-diagnostics=only-expected 2>&1 | FileCheck %s --check-prefix=INVALID
// RUN: %{opt} --erase-returns --verify-each=false --mlir-print-op-generic | FileCheck %s --check-prefix=UNVERIFIED

func.func @f() {
  %one = arith.constant 1 : i32
  return
}

// CRASH:      error: internal error: pass 'crash' crashed: KeyError: 'missing' (passes.py:{{[0-9]+}}, in crash)
// CRASH-NEXT: note: to reproduce it {{.*}}internal-error.mlir{{.*}} --nothing --crash
// CRASH-NEXT: note: --mlir-print-ir-before=crash
// CRASH-NOT:  {{Traceback|module}}

// TRACE: Traceback (most recent call last)

// INVALID: internal-error.mlir:10:10: error: {{.*}}terminator
// INVALID: error: internal error: pass 'erase-returns' left IR that is not valid

// UNVERIFIED:     "arith.constant"
// UNVERIFIED-NOT: func.return
