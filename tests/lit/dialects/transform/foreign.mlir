// A script may hold ops and types that other projects add to the dialect, and ops of dialects that pyopt does not define.
// RUN: pyopt %s | FileCheck %s

// CHECK: %0 = "transform.acme.find"(%arg0) <{depth = 2 : i64}> : (!transform.any_op) -> !transform.acme_op
// CHECK-NEXT: print %0 : !transform.acme_op
// CHECK-NEXT: transform.irdl.collect_matching in %arg0 : (!transform.any_op) -> !pdl.operation {
// CHECK-NEXT: "irdl.dialect"() <{sym_name = "acme"}>
transform.sequence failures(propagate) {
^bb0(%root: !transform.any_op):
  %found = "transform.acme.find"(%root) <{depth = 2}> : (!transform.any_op) -> !transform.acme_op
  transform.print %found : !transform.acme_op
  %matched = transform.irdl.collect_matching in %root : (!transform.any_op) -> !pdl.operation {
    "irdl.dialect"() <{sym_name = "acme"}> ({}) : () -> ()
  }
}
