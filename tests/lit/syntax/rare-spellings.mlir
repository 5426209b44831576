// Spellings that mlir-opt reads but never prints.
// RUN: pyopt %s --split-input-file | FileCheck %s

// CHECK: @comment_in_shape(tensor<3x?xf32>, vector<[2]xi8>)
func.func private @comment_in_shape(tensor<3 // rows x 2
  x ? x f32>, vector<[ // lanes
  2]xi8>)

// CHECK:      vector.reduction <mul>, %arg0 : vector<4xf32> into f32
// CHECK-NEXT: {flags = #arith.fastmath<nnan,nsz>, kind = #vector.kind<xor>}
func.func @enum_cases(%lanes: vector<4xf32>) {
  %product = vector.reduction <"mul">, %lanes : vector<4xf32> into f32
  "demo.op"() {kind = #vector.kind<"xor">, flags = #arith.fastmath<nsz, // and also
    nnan>} : () -> ()
  return
}

// Segment sizes that are left out are all 0.
// CHECK: %alloc = memref.alloc() : memref<2xi8>
%buffer = "memref.alloc"() : () -> memref<2xi8>
