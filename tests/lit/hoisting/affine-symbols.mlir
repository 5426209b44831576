// What affine ops take as dimensions and symbols stays valid when its definition moves, or goes under a guard.
// RUN: pyopt %s --licm --check-results | FileCheck %s

// Once the load is at the top level, %x is a dimension, which affine.apply does not take as a symbol.
// CHECK-LABEL: @becomes_a_dimension
// CHECK:      affine.load
// CHECK:      affine.for
// CHECK-NEXT:   %[[X:.*]] = affine.apply
// CHECK-NEXT:   %[[SAME:.*]] = arith.addi %[[X]], %c0
// CHECK-NEXT:   affine.apply #{{.*}}()[%[[SAME]]]
func.func @becomes_a_dimension(%T: memref<4xindex> {llvm.noalias}, %out: memref<80xi32>, %k: i32) {
  affine.for %i = 0 to 4 {
    %l = affine.load %T[0] : memref<4xindex>
    %x = affine.apply affine_map<(d0, d1) -> (d0 + d1)>(%i, %l)
    %y = affine.apply affine_map<()[s0] -> (s0 * 2)>()[%x]
    memref.store %k, %out[%y] : memref<80xi32>
  }
  return
}

// A remainder that bounds a loop stays in the guard: the result of a test of its own would be no symbol.
// One that nothing affine uses leaves both loops.
// CHECK-LABEL: @bound
// CHECK:      affine.if {{.*}} -> index
// CHECK-NEXT:   arith.divui
// CHECK:      affine.for
// CHECK-NEXT:   affine.if
// CHECK-NEXT:     arith.remui
// CHECK-NEXT:     affine.for
// ARGS: @bound(_, 2, 7)
// ARGS: @bound(_, 0, 7)
func.func @bound(%out: memref<16xindex>, %n: index, %a: index) {
  affine.for %o = 0 to 2 {
    affine.for %i = 0 to %n {
      %rest = arith.remui %a, %n : index
      %share = arith.divui %a, %n : index
      affine.for %j = 0 to %rest {
        memref.store %share, %out[%j] : memref<16xindex>
        affine.store %i, %out[%o + %i + 8] : memref<16xindex>
      }
    }
  }
  return
}

// The result of a pure scf.for on symbols is a symbol, and that of an scf.if around it would not be.
// CHECK-LABEL: @loop_result
// CHECK-NOT: scf.if
// CHECK: return
// ARGS: @loop_result(_, 2, 7)
// ARGS: @loop_result(_, 0, 7)
func.func @loop_result(%out: memref<16xindex>, %n: index, %a: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  affine.for %o = 0 to 2 {
    %last = scf.for %i = %c0 to %n step %c1 iter_args(%t = %c0) -> index {
      %rest = arith.remui %a, %n : index
      %sum = arith.addi %rest, %o : index
      scf.yield %sum : index
    }
    affine.store %o, %out[symbol(%last)] : memref<16xindex>
  }
  return
}
