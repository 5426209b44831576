// vector.reduction may have the comma of an accumulator that is left out, as it may in mlir-opt.

// RUN: pyopt %s | FileCheck %s

// CHECK:      vector.reduction <add>, %arg0 fastmath<reassoc> : vector<4xf32> into f32
// CHECK-NEXT: vector.reduction <add>, %arg0 : vector<4xf32> into f32
// CHECK-NEXT: vector.reduction <add>, %arg0, %arg1 fastmath<reassoc> : vector<4xf32> into f32
func.func @f(%v: vector<4xf32>, %a: f32) {
  %0 = vector.reduction <add>, %v, fastmath<reassoc> : vector<4xf32> into f32
  %1 = vector.reduction <add>, %v, : vector<4xf32> into f32
  %2 = vector.reduction <add>, %v, %a fastmath<reassoc> : vector<4xf32> into f32
  return
}
