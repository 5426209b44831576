// The example does what its comment says.
// RUN: pyopt %examples/lu.mlir --affine-licm --check-results 2>&1 | FileCheck %s

// CHECK-NOT: warning
// CHECK:      affine.for %[[K:arg[0-9]+]] =
// CHECK-NEXT:   affine.if
// CHECK-NEXT:     affine.load %arg0[%[[K]], %[[K]]]
// CHECK-NEXT:     affine.for %[[I:arg[0-9]+]] =
// CHECK:            affine.store
// CHECK-NEXT:       affine.load %arg0[%[[I]], %[[K]]]
// CHECK-NEXT:       affine.for
