// Erasing the first op renumbers every value after it, and that is not shown as a change.

// RUN: pyopt %s --load-pass-plugin=%S/Inputs/passes.py --erase-unused --nothing --diff 2>%t.diff > %t.out
// RUN: FileCheck %s < %t.diff
// RUN: FileCheck %s --check-prefix=OUT < %t.out
// RUN: pyopt %s --load-pass-plugin=%S/Inputs/passes.py --erase-unused --diff --color 2>&1 \
// RUN:   | FileCheck %s --check-prefix=COLOUR

func.func @untouched() {
  return
}
func.func @f() -> f32 {
  %unused = arith.constant {note = "[bold]", map = affine_map<(i) -> (i * 2)>} 1.0 : f32
  %kept = arith.constant {map = affine_map<(i) -> (i * 3)>} 2.0 : f32
  return %kept : f32
}

// CHECK-NOT:  @untouched
// CHECK:      --- @f before erase-unused
// CHECK-NEXT: +++ @f after erase-unused
// CHECK-NEXT: @@ -1,5 +1,4 @@
// CHECK-NEXT: {{^ }}func.func @f()
// CHECK-NEXT: {{^-}} %unused = arith.constant
// CHECK-NEXT: {{^ +}}%kept = arith.constant
// CHECK-NEXT: {{^ +}}return %kept
// CHECK-NEXT: {{^ +}}}
// CHECK-NEXT: # nothing changed nothing
// CHECK:      ops fused 0
// CHECK-NEXT: ops hoisted 0
// CHECK-NEXT: bytes of intermediate tensors removed 0

// OUT:      func.func @f()
// OUT-NEXT:   %cst = arith.constant {map = #map} 2.0

// COLOUR: [31m- %unused = {{.*}}note = "[bold]"
