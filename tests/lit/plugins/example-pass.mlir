// A pass in a user's own file is a flag like any other: it takes typed options, nests, explains, and is in --help.

// RUN: pyopt %s --multiply-to-shift=max-shift=4 --load-pass-plugin %examples/multiply_to_shift.py \
// RUN:   --explain --verify-diagnostics | FileCheck %s
// RUN: pyopt %s --load-pass-plugin=%examples/multiply_to_shift.py \
// RUN:   -p 'builtin.module(func.func(multiply-to-shift{max-shift=4}))' | FileCheck %s
// RUN: pyopt --load-pass-plugin=%examples/multiply_to_shift.py --help | FileCheck %s --check-prefix=HELP

// HELP:      --multiply-to-shift Multiply by powers of two with shifts.
// HELP-NEXT: max-shift=N Shift no further. [default: 63]

// CHECK-LABEL: func.func @scale
// CHECK:         %[[THREE:.*]] = arith.constant 3 : i32
// CHECK-NEXT:    %[[A:.*]] = arith.shli %arg0, %[[THREE]] : i32
// CHECK-NEXT:    %[[B:.*]] = arith.muli %[[A]], %c6_i32 : i32
// CHECK-NEXT:    arith.muli %[[B]], %c64_i32 : i32
func.func @scale(%x: i32) -> i32 {
  %c6 = arith.constant 6 : i32
  %c8 = arith.constant 8 : i32
  %c64 = arith.constant 64 : i32
  // expected-remark @below {{shifted by 3 in place of multiplying}}
  %a = arith.muli %x, %c8 : i32
  %b = arith.muli %a, %c6 : i32
  // expected-remark @below {{not shifted: a shift by 6 is more than max-shift}}
  %c = arith.muli %b, %c64 : i32
  return %c : i32
}
