// Loops that do not read each other's results merge too, unless siblings=false. What the later one needs moves up.
// RUN: pyopt %s --fuse-loops --check-results | FileCheck %s
// RUN: pyopt %s --fuse-loops=siblings=false --explain --verify-diagnostics -o /dev/null

// CHECK-LABEL: @sum_and_product
// CHECK:         %[[SQUARE:.*]] = arith.muli %arg2, %arg2
// CHECK-NEXT:    %[[R:.*]]:2 = scf.for %[[I:.*]] = {{.*}} iter_args(%[[S:.*]] = %arg2, %[[P:.*]] = %[[SQUARE]])
// CHECK-NEXT:      %[[SUM:.*]] = arith.addi %[[S]], %[[I]]
// CHECK-NEXT:      %[[PRODUCT:.*]] = arith.muli %[[P]], %[[I]]
// CHECK-NEXT:      scf.yield %[[SUM]], %[[PRODUCT]]
// CHECK-NEXT:    }
// CHECK-NEXT:    %[[TWICE:.*]] = arith.addi %[[R]]#0, %[[R]]#0
// CHECK-NEXT:    return %[[TWICE]], %[[R]]#1
// ARGS: @sum_and_product(2, 7, 3)
// ARGS: @sum_and_product(7, 2, 3)
func.func @sum_and_product(%from: index, %to: index, %x: index) -> (index, index) {
  %c1 = arith.constant 1 : index
  %sum = scf.for %i = %from to %to step %c1 iter_args(%s = %x) -> index {
    %next = arith.addi %s, %i : index
    scf.yield %next : index
  }
  %twice = arith.addi %sum, %sum : index
  %square = arith.muli %x, %x : index
  // expected-remark @+1 {{not fused: it reads no result of an earlier loop; use siblings=true}}
  %product = scf.for %i = %from to %to step %c1 iter_args(%p = %square) -> index {
    %next = arith.muli %p, %i : index
    scf.yield %next : index
  }
  return %twice, %product : index, index
}
