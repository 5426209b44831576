// An accumulator in memory becomes an iter_arg, and no store is added on a path that had none.
// RUN: pyopt %s --licm --check-results | FileCheck %s
// RUN: pyopt %s --loop-invariant-code-motion --affine-loop-invariant-code-motion | FileCheck %s --check-prefix=UPSTREAM
// RUN: pyopt %s --licm --explain=json -o /dev/null 2>&1 | FileCheck %s --check-prefix=WHY

// UPSTREAM-NOT: iter_args

// CHECK-LABEL: @nest
// CHECK-NEXT:    %[[FIRST:.*]] = affine.load %arg1[0]
// CHECK-NEXT:    %[[LAST:.*]] = affine.for {{.*}} iter_args(%[[OUTER:.*]] = %[[FIRST]])
// CHECK-NEXT:      affine.for {{.*}} iter_args(%{{.*}} = %[[OUTER]])
// CHECK-NEXT:        affine.load %arg0
// CHECK-NEXT:        arith.addf
// CHECK-NEXT:        affine.yield
// CHECK:         affine.store %[[LAST]], %arg1[0]
func.func @nest(%x: memref<4x5xf32>, %sum: memref<1xf32> {llvm.noalias}) {
  affine.for %i = 0 to 4 {
    affine.for %j = 0 to 5 {
      %a = affine.load %x[%i, %j] : memref<4x5xf32>
      %old = affine.load %sum[0] : memref<1xf32>
      %new = arith.addf %old, %a : f32
      affine.store %new, %sum[0] : memref<1xf32>
    }
  }
  return
}

// The loop carries a flag that tells whether it stored.
// CHECK-LABEL: @stored_only_sometimes
// CHECK:         %[[R:.*]]:2 = affine.for
// CHECK-NOT:       affine.store
// CHECK:         scf.if %[[R]]#1 {
// CHECK-NEXT:      affine.store %[[R]]#0
func.func @stored_only_sometimes(%x: memref<8xi32>, %most: memref<1xi32> {llvm.noalias}) {
  affine.for %i = 0 to 8 {
    %a = affine.load %x[%i] : memref<8xi32>
    %old = affine.load %most[0] : memref<1xi32>
    %more = arith.cmpi sgt, %a, %old : i32
    scf.if %more {
      affine.store %a, %most[0] : memref<1xi32>
    }
  }
  return
}

// %x may hold the sum, so each store stays, and only the load goes.
// CHECK-LABEL: @read_by_another
// CHECK:         affine.for {{.*}} iter_args
// CHECK-NEXT:      affine.load %arg0
// CHECK-NEXT:      arith.addf
// CHECK-NEXT:      affine.store
func.func @read_by_another(%x: memref<8xf32>, %sum: memref<1xf32>) {
  affine.for %i = 0 to 8 {
    %a = affine.load %x[%i] : memref<8xf32>
    %old = affine.load %sum[0] : memref<1xf32>
    %new = arith.addf %old, %a : f32
    affine.store %new, %sum[0] : memref<1xf32>
  }
  return
}

// A mask may leave lanes unwritten.
// WHY: "code": "not-promotable"
func.func @masked(%x: memref<4xf32>, %mask: vector<4xi1>, %v: vector<4xf32>) {
  %c0 = arith.constant 0 : index
  affine.for %i = 0 to 8 {
    %old = vector.load %x[%c0] : memref<4xf32>, vector<4xf32>
    %new = arith.addf %old, %v : vector<4xf32>
    vector.transfer_write %new, %x[%c0], %mask {in_bounds = [true]} : vector<4xf32>, memref<4xf32>
  }
  return
}
