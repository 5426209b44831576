// Pretty locations lose their `loc(...)` and the quotes around a file's name, but a control character stays escaped.

// RUN: pyopt %s --mlir-print-debuginfo --mlir-pretty-debuginfo --mlir-print-local-scope | FileCheck %s

// CHECK:      "my.op"() : () -> () "callee"(a.py:1:1) at b.py:2:2
// CHECK-NEXT: "my.op"() : () -> () a.py:1:1{{$}}
// CHECK-NEXT: {{^ }}at "caller"
// CHECK-NEXT: "my.op"() : () -> () <"how">[a.py:1:1 to 2:5, "q"]
// CHECK-NEXT: "my.op"() : () -> () [unknown]
// CHECK-NEXT: "my.op"() : () -> () {0}\1B\01\00.py:1:1
"my.op"() : () -> () loc(callsite("callee"("a.py":1:1) at "b.py":2:2))
"my.op"() : () -> () loc(callsite("a.py":1:1 at "caller"))
"my.op"() : () -> () loc(fused<"how">["a.py":1:1 to 2:5, "q"])
"my.op"() : () -> () loc(unknown)
"my.op"() : () -> () loc("{0}\1B\01\00.py":1:1)
