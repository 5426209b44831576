// A remark as JSON is one line, with its pass, its code and its place.

// RUN: pyopt %s --load-pass-plugin=%examples/multiply_to_shift.py --multiply-to-shift=max-shift=1 \
// RUN:   --explain=json -o %t 2>&1 | FileCheck %s

func.func @f(%x: i8) -> i8 {
  %c4 = arith.constant 4 : i8
  %y = arith.muli %x, %c4 : i8
  return %y : i8
}

// CHECK:      {{^}}{"pass": "multiply-to-shift", "action": "shifted", "applied": false, "code": "too-far",
// CHECK-SAME: "op": "arith.muli", "file": "{{.*}}explain-json.mlir", "line": 8, "column": 8,
// CHECK-SAME: "message": "not shifted: a shift by 2 is more than max-shift", "remedy": null, "notes": []}{{$}}
// CHECK-NOT:  {{.}}
