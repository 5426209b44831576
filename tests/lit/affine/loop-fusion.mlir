// Nests merge as deeply as their dependences allow, and a local buffer between them shrinks or goes.
// RUN: pyopt %s --affine-loop-fusion=noalias-args | FileCheck %s
// RUN: pyopt %s --affine-loop-fusion=version --check-results -o /dev/null

// CHECK-LABEL: @same_element
// CHECK-NEXT:    affine.for
// CHECK-NEXT:      affine.for
// CHECK-NEXT:        %[[A:.*]] = affine.load %arg0
// CHECK-NEXT:        %[[B:.*]] = arith.negf %[[A]]
// CHECK-NEXT:        affine.store %[[B]], %arg1
// CHECK-NEXT:      }
// CHECK-NEXT:    }
// CHECK-NEXT:    return
func.func @same_element(%x: memref<6x8xf32>, %y: memref<6x8xf32>) {
  %t = memref.alloc() : memref<6x8xf32>
  affine.for %i = 0 to 6 {
    affine.for %j = 0 to 8 {
      %a = affine.load %x[%i, %j] : memref<6x8xf32>
      affine.store %a, %t[%i, %j] : memref<6x8xf32>
    }
  }
  affine.for %i = 0 to 6 {
    affine.for %j = 0 to 8 {
      %a = affine.load %t[%i, %j] : memref<6x8xf32>
      %b = arith.negf %a : f32
      affine.store %b, %y[%i, %j] : memref<6x8xf32>
    }
  }
  memref.dealloc %t : memref<6x8xf32>
  return
}

// A row is read backwards, so only the outer loops merge, and one row of the buffer remains.
// CHECK-LABEL: @whole_row
// CHECK:         %[[T:.*]] = memref.alloc() : memref<1x40xf32>
// CHECK-NEXT:    affine.for
// CHECK-NEXT:      affine.for %[[J:.*]] = 0 to 40
// CHECK:             affine.store %{{.*}}, %[[T]][0, %[[J]]]
// CHECK-NEXT:      }
// CHECK-NEXT:      affine.for
func.func @whole_row(%x: memref<?x40xf32>, %y: memref<?x40xf32>) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %x, %c0 : memref<?x40xf32>
  %t = memref.alloc(%n) : memref<?x40xf32>
  affine.for %i = 0 to %n {
    affine.for %j = 0 to 40 {
      %a = affine.load %x[%i, %j] : memref<?x40xf32>
      affine.store %a, %t[%i, %j] : memref<?x40xf32>
    }
  }
  affine.for %i = 0 to %n {
    affine.for %j = 0 to 40 {
      %a = affine.load %t[%i, 39 - %j] : memref<?x40xf32>
      affine.store %a, %y[%i, %j] : memref<?x40xf32>
    }
  }
  memref.dealloc %t : memref<?x40xf32>
  return
}

// The stencil looks two elements ahead, so it runs two iterations behind, on a ring of three.
// CHECK-LABEL: @shifted
// CHECK-NEXT:    %[[T:.*]] = memref.alloca() : memref<3xf32>
// CHECK-NEXT:    affine.for %[[I:.*]] = 0 to 20 {
// CHECK:           affine.store %{{.*}}, %[[T]][%[[I]] mod 3]
// CHECK-NEXT:      affine.if #{{.*}}(%[[I]]) {
// CHECK-NEXT:        affine.load %[[T]][(%[[I]] - 2) mod 3]
// CHECK:             affine.store %{{.*}}, %arg1[%[[I]] - 2]
func.func @shifted(%x: memref<20xf32>, %y: memref<18xf32>) {
  %t = memref.alloca() : memref<20xf32>
  affine.for %i = 0 to 20 {
    %a = affine.load %x[%i] : memref<20xf32>
    affine.store %a, %t[%i] : memref<20xf32>
  }
  affine.for %i = 0 to 18 {
    %a = affine.load %t[%i] : memref<20xf32>
    %b = affine.load %t[%i + 2] : memref<20xf32>
    %c = arith.subf %a, %b : f32
    affine.store %c, %y[%i] : memref<18xf32>
  }
  return
}

// Two reductions of one buffer become one loop, and the op that needs the first goes after it.
// CHECK-LABEL: @siblings
// CHECK:         %[[R:.*]]:2 = affine.for
// CHECK:           affine.yield
// CHECK-NEXT:    }
// CHECK-NEXT:    %[[N:.*]] = arith.negf %[[R]]#0
// CHECK-NEXT:    return %[[N]], %[[R]]#1
func.func @siblings(%x: memref<9xf32>, %init: f32) -> (f32, f32) {
  %sum = affine.for %i = 0 to 9 iter_args(%s = %init) -> f32 {
    %a = affine.load %x[%i] : memref<9xf32>
    %t = arith.addf %s, %a : f32
    affine.yield %t : f32
  }
  %negated = arith.negf %sum : f32
  %product = affine.for %i = 0 to 9 iter_args(%p = %init) -> f32 {
    %a = affine.load %x[%i] : memref<9xf32>
    %t = arith.mulf %p, %a : f32
    affine.yield %t : f32
  }
  return %negated, %product : f32, f32
}

// Each run of the outer loop reads what the last one left, so the whole buffer is still needed.
// CHECK-LABEL: @carried_across_runs
// CHECK:         memref.alloc() : memref<8xf32>
// CHECK:         affine.for %{{.*}} = 0 to 3
// CHECK-NEXT:      affine.for
// CHECK-NOT:       affine.for
// CHECK:         return
func.func @carried_across_runs(%x: memref<8xf32>) {
  %t = memref.alloc() : memref<8xf32>
  affine.for %run = 0 to 3 {
    affine.for %i = 0 to 8 {
      affine.if affine_set<(d) : (d - 1 >= 0)>(%run) {
        %a = affine.load %t[%i] : memref<8xf32>
        %b = arith.addf %a, %a : f32
        affine.store %b, %x[%i] : memref<8xf32>
      }
    }
    affine.for %i = 0 to 8 {
      %a = affine.load %x[%i] : memref<8xf32>
      affine.store %a, %t[%i] : memref<8xf32>
    }
  }
  memref.dealloc %t : memref<8xf32>
  return
}
