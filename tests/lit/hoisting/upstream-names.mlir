// Under mlir-opt's flag names, what its tests expect to stay does stay. Only the affine one moves accesses.
// RUN: pyopt %s --affine-loop-invariant-code-motion --check-results | FileCheck %s --check-prefixes=CHECK,AFFINE
// RUN: pyopt %s --loop-invariant-code-motion --check-results | FileCheck %s --check-prefixes=CHECK,GENERIC
// RUN: pyopt %s --loop-invariant-code-motion --explain=json -o /dev/null 2>&1 | FileCheck %s --check-prefix=WHY

// CHECK-LABEL: @accesses
// AFFINE-NEXT: affine.load
// AFFINE-NEXT: arith.muli
// AFFINE-NEXT: affine.store
// AFFINE-NEXT: affine.for
// GENERIC-NEXT: affine.for
// GENERIC-NEXT: affine.load
// WHY: "code": "kept-as-upstream"{{.*}}it accesses memory{{.*}}try --licm
func.func @accesses(%A: memref<2xi32>) {
  affine.for %i = 0 to 4 {
    %a = affine.load %A[0] : memref<2xi32>
    %square = arith.muli %a, %a : i32
    affine.store %square, %A[1] : memref<2xi32>
  }
  return
}

// CHECK-LABEL: @in_a_branch
// CHECK-NEXT: affine.for
// CHECK-NEXT: affine.if
// CHECK-NEXT: arith.muli
func.func @in_a_branch(%out: memref<4xi32>, %k: i32) {
  affine.for %i = 0 to 4 {
    affine.if affine_set<(i) : (i - 2 >= 0)>(%i) {
      %square = arith.muli %k, %k : i32
      affine.store %square, %out[%i] : memref<4xi32>
    }
  }
  return
}

// The inner loop always runs, which lets a remainder leave it, but not a store.
// CHECK-LABEL: @varying_trip_count
// CHECK-NEXT: arith.remsi
// CHECK-NEXT: affine.for
// CHECK-NEXT: affine.for
// CHECK-NEXT: affine.store
func.func @varying_trip_count(%out: memref<4xi32>, %k: i32, %d: i32) {
  affine.for %i = 0 to 4 {
    affine.for %j = 0 to affine_map<(i) -> (i + 1)>(%i) {
      %rest = arith.remsi %k, %d : i32
      affine.store %rest, %out[%i] : memref<4xi32>
    }
  }
  return
}

// mlir-opt moves this remainder, and then divides by zero where the loop is empty.
// CHECK-LABEL: @no_guard
// CHECK-NEXT: affine.for
// CHECK-NEXT: arith.remsi
func.func @no_guard(%out: memref<4xindex>, %n: index, %total: index) {
  affine.for %i = 0 to %n {
    %rest = arith.remsi %total, %n : index
    affine.store %rest, %out[%i] : memref<4xindex>
  }
  return
}

// CHECK-LABEL: @store_that_is_read
// CHECK-NEXT: affine.for
// CHECK-NEXT: affine.store
func.func @store_that_is_read(%A: memref<4xi32>, %k: i32) {
  affine.for %i = 0 to 4 {
    affine.store %k, %A[0] : memref<4xi32>
    %a = affine.load %A[%i] : memref<4xi32>
  }
  return
}

// CHECK-LABEL: @whole_ops_that_write
// CHECK-NEXT: affine.for %{{.*}} = 0 to 3
// CHECK-NEXT: scf.if
// CHECK: affine.for %{{.*}} = 0 to 2
// CHECK: }
// CHECK-NEXT: }
func.func @whole_ops_that_write(%A: memref<4xi32> {llvm.noalias}, %B: memref<4xi32>, %wanted: i1, %k: i32) {
  affine.for %i = 0 to 3 {
    scf.if %wanted {
      affine.store %k, %A[0] : memref<4xi32>
    }
    affine.for %j = 0 to 2 {
      affine.store %k, %B[%j] : memref<4xi32>
      affine.store %k, %B[%j + 2] : memref<4xi32>
    }
  }
  return
}

// CHECK-LABEL: @strided_inner_loop
// AFFINE-NEXT: affine.for %{{.*}} step 2
// GENERIC-NEXT: affine.for %{{.*}} = 0 to 3
// GENERIC-NEXT: affine.for %{{.*}} step 2
func.func @strided_inner_loop(%n: index) {
  affine.for %i = 0 to 3 {
    affine.for %j = 0 to %n step 2 {
    }
  }
  return
}

// CHECK-LABEL: @scf_loop
// AFFINE-NEXT: scf.for
// AFFINE-NEXT: arith.muli
// GENERIC-NEXT: arith.muli
// GENERIC-NEXT: scf.for
func.func @scf_loop(%n: index, %step: index, %k: i32) {
  scf.for %i = %step to %n step %step {
    %square = arith.muli %k, %k : i32
  }
  return
}
