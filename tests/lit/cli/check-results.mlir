// A pass that changes what a function computes is named, and nothing is written. --same-as has three exit statuses.

// DEFINE: %{opt} = pyopt %s --load-pass-plugin=%S/Inputs/passes.py
// RUN: %{opt} --erase-unused --check-results 2>&1 | FileCheck %s --check-prefix=SOUND
// RUN: rm -f %t.out
// RUN: not %{opt} --erase-unused --swap-operands --check-results -o %t.out 2>&1 | FileCheck %s --check-prefix=WRONG
// RUN: not ls %t.out
// RUN: %{opt} --erase-unused --same-as=%s
// RUN: sh -c '%{opt} --swap-operands --same-as %s; test $? = 1'
// RUN: sh -c '%{opt} --same-as=%t.missing; test $? = 2'

func.func @f(%a: i32, %b: i32) -> i32 {
  %unused = arith.constant 1 : i32
  %difference = arith.subi %a, %b : i32
  return %difference : i32
}

// SOUND-NOT: warning
// SOUND:     arith.subi %arg0, %arg1

// WRONG: error: {{.*}}swap-operands
