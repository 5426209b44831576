// Disjoint views do not alias, scratch buffers leave their loops, and invariants leave scopes and Linalg bodies.
// RUN: pyopt %s --licm --check-results | FileCheck %s

// CHECK-LABEL: @halves
// CHECK:         affine.load
// CHECK-NEXT:    affine.for
func.func @halves(%x: memref<16xf32>) {
  %low = memref.subview %x[0] [8] [1] : memref<16xf32> to memref<8xf32, strided<[1]>>
  %high = memref.subview %x[8] [8] [1] : memref<16xf32> to memref<8xf32, strided<[1], offset: 8>>
  affine.for %i = 0 to 8 {
    %a = affine.load %low[7] : memref<8xf32, strided<[1]>>
    affine.store %a, %high[%i] : memref<8xf32, strided<[1], offset: 8>>
  }
  return
}

// CHECK-LABEL: @scratch
// CHECK-NEXT:    memref.alloc
// CHECK-NEXT:    affine.for
// CHECK:         }
// CHECK-NEXT:    memref.dealloc
func.func @scratch(%x: memref<4xf32>) {
  affine.for %i = 0 to 4 {
    %t = memref.alloc() : memref<4xf32>
    memref.copy %x, %t : memref<4xf32> to memref<4xf32>
    %a = affine.load %t[3 - %i] : memref<4xf32>
    affine.store %a, %x[%i] : memref<4xf32>
    memref.dealloc %t : memref<4xf32>
  }
  return
}

// CHECK-LABEL: @scopes
// CHECK-NEXT:    math.exp
// CHECK-NEXT:    affine.for
func.func @scopes(%x: memref<4xf32>, %v: f32) {
  affine.for %i = 0 to 4 {
    scf.execute_region {
      linalg.generic {indexing_maps = [affine_map<(d) -> (d)>], iterator_types = ["parallel"]} outs(%x : memref<4xf32>) {
      ^bb0(%old: f32):
        %e = math.exp %v : f32
        %new = arith.addf %old, %e : f32
        linalg.yield %new : f32
      }
      scf.yield
    }
  }
  return
}

// CHECK-LABEL: @kept_size
// CHECK:         tensor.dim %arg0
// CHECK:         affine.for
func.func @kept_size(%x: tensor<?xindex>) -> tensor<?xindex> {
  %c0 = arith.constant 0 : index
  %r = affine.for %i = 0 to 2 iter_args(%t = %x) -> tensor<?xindex> {
    %n = tensor.dim %t, %c0 : tensor<?xindex>
    %u = tensor.insert %n into %t[%i] : tensor<?xindex>
    affine.yield %u : tensor<?xindex>
  }
  return %r : tensor<?xindex>
}
