// Where mlir-opt's custom form would lose something, or could not be read back, pyopt's says more.
// RUN: pyopt %s | pyopt | FileCheck %s

func.func @f(%row: vector<4xf32>, %mask: vector<4xi1>, %x: f32) {
  // mlir-opt drops the attributes of a product without an accumulator.
  // CHECK: vector.outerproduct %arg0, %arg2 {note} : vector<4xf32>, f32
  %0 = vector.outerproduct %row, %x {note} : vector<4xf32>, f32
  // The factors' types imply a result that is not scalable.
  // CHECK: "vector.outerproduct"(%arg0, %arg2) {{.*}} -> vector<[4]xf32>
  %1 = "vector.outerproduct"(%row, %x) : (vector<4xf32>, f32) -> vector<[4]xf32>
  // CHECK: "vector.mask"(%arg1) ({
  // CHECK-NEXT: vector.yield %arg2, %arg2 : f32, f32
  %2:2 = vector.mask %mask { vector.yield %x, %x : f32, f32 } : vector<4xi1> -> (f32, f32)
  // CHECK: "vector.mask"(%arg1) ({
  // CHECK-NEXT: %[[SUM:.*]] = vector.reduction
  // CHECK-NEXT: vector.yield {note} %[[SUM]] : f32
  %3 = vector.mask %mask {
    %sum = vector.reduction <add>, %row : vector<4xf32> into f32
    vector.yield {note} %sum : f32
  } : vector<4xi1> -> f32
  return
}
