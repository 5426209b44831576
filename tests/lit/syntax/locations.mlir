// Written locations are kept, also through an alias that is defined further down. An op without one gets its place.
// RUN: pyopt %s --mlir-print-debuginfo --mlir-print-local-scope | FileCheck %s

// CHECK: func.func @f(%arg0: i1 loc("argument")) {
func.func @f(%x: i1 loc("argument")) {
  // CHECK-NEXT: "test.a"() : () -> () loc("model.py":3:4 to :9)
  "test.a"() : () -> () loc(#later)
  // CHECK-NEXT: "test.b"() : () -> () loc(callsite("inner"("a.py":1:2) at fused<"why">["x", "y"]))
  "test.b"() : () -> () loc(callsite("inner"("a.py":1:2) at fused<"why">["x", unknown, "y", "x"]))
  // CHECK-NEXT: return loc("{{.*}}locations.mlir":11:3)
  return
}
#later = loc("model.py":3:4 to :9)
