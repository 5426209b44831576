// A named op has the body that its name implies, made of the scalar ops that suit its element types.
// RUN: pyopt %s --mlir-print-op-generic --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: "products"
func.func @products(%bytes: memref<4x4xi8>, %words: memref<4x4xi32>, %bits: memref<4x4xi1>, %zero: i32,
                    %complex: memref<4x4xcomplex<f32>>) {
  // CHECK: ^bb0(%[[A:.*]]: i8, %[[B:.*]]: i8, %[[SUM:.*]]: i32):
  // CHECK-NEXT: %[[WIDE_A:.*]] = "arith.extui"(%[[A]])
  // CHECK-NEXT: %[[WIDE_B:.*]] = "arith.extui"(%[[B]])
  // CHECK-NEXT: %[[PRODUCT:.*]] = "arith.muli"(%[[WIDE_A]], %[[WIDE_B]])
  // CHECK-NEXT: %[[NEXT:.*]] = "arith.addi"(%[[SUM]], %[[PRODUCT]])
  // CHECK-NEXT: "linalg.yield"(%[[NEXT]])
  linalg.matmul {cast = #linalg.type_fn<cast_unsigned>}
    ins(%bytes, %bytes : memref<4x4xi8>, memref<4x4xi8>) outs(%words : memref<4x4xi32>)
  // CHECK: "arith.andi"
  // CHECK-NEXT: "arith.ori"
  linalg.matmul ins(%bits, %bits : memref<4x4xi1>, memref<4x4xi1>) outs(%bits : memref<4x4xi1>)
  // CHECK: "complex.mul"{{.*}} <{fastmath = #arith.fastmath<none>}>
  // CHECK-NEXT: "complex.add"
  linalg.matmul ins(%complex, %complex : memref<4x4xcomplex<f32>>, memref<4x4xcomplex<f32>>)
    outs(%complex : memref<4x4xcomplex<f32>>)
  // CHECK: ^bb0(%[[A:.*]]: i8, %[[B:.*]]: i32, %[[A_ZERO:.*]]: i32, %[[B_ZERO:.*]]: i32, %{{.*}}: i32):
  // CHECK-NEXT: %[[WIDE_A:.*]] = "arith.extsi"(%[[A]])
  // CHECK-NEXT: %[[LEFT:.*]] = "arith.subi"(%[[WIDE_A]], %[[A_ZERO]])
  // CHECK-NEXT: %[[RIGHT:.*]] = "arith.subi"(%[[B]], %[[B_ZERO]])
  // CHECK-NEXT: "arith.muli"(%[[LEFT]], %[[RIGHT]])
  linalg.quantized_matmul ins(%bytes, %words, %zero, %zero : memref<4x4xi8>, memref<4x4xi32>, i32, i32)
    outs(%words : memref<4x4xi32>)
  return
}

// CHECK-LABEL: "conversions"
func.func @conversions(%indices: memref<4xindex>, %bytes: memref<4xi8>, %doubles: memref<4xf64>,
                       %complex: memref<4xcomplex<f32>>) {
  // CHECK: "arith.index_cast"
  linalg.copy ins(%indices : memref<4xindex>) outs(%bytes : memref<4xi8>)
  // CHECK: "arith.fptosi"
  linalg.copy ins(%doubles : memref<4xf64>) outs(%bytes : memref<4xi8>)
  // CHECK: %[[REAL:.*]] = "arith.truncf"
  // CHECK-NEXT: %[[ZERO:.*]] = "arith.constant"() <{value = 0.000000e+00 : f32}>
  // CHECK-NEXT: "complex.create"(%[[REAL]], %[[ZERO]])
  linalg.copy ins(%doubles : memref<4xf64>) outs(%complex : memref<4xcomplex<f32>>)
  return
}

// Generic form also shows the maps, in the attribute in which mlir-opt caches them.
// CHECK-LABEL: "pooling"
func.func @pooling(%image: memref<1x9x2xi8>, %window: memref<2xf32>, %maxima: memref<1x4x2xi32>) {
  // CHECK: "arith.extui"
  // CHECK-NEXT: "arith.maxui"
  // CHECK: {linalg.memoized_indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1 * 2 + d3, d2)>, affine_map<(d0, d1, d2, d3) -> (d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2)>]}
  linalg.pooling_nwc_max_unsigned {strides = dense<2> : vector<1xi64>}
    ins(%image, %window : memref<1x9x2xi8>, memref<2xf32>) outs(%maxima : memref<1x4x2xi32>)
  return
}

// CHECK-LABEL: "short_forms"
func.func @short_forms(%a: memref<4xf32>, %total: memref<f32>) {
  // CHECK: ^bb0(%[[X:.*]]: f32, %[[Y:.*]]: f32, %{{.*}}: f32):
  // CHECK-NEXT: "arith.subf"(%[[X]], %[[Y]])
  linalg.map { arith.subf } ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%a : memref<4xf32>)
  // A reduction's op takes the init first.
  // CHECK: ^bb0(%[[X:.*]]: f32, %[[TOTAL:.*]]: f32):
  // CHECK-NEXT: "other.combine"(%[[TOTAL]], %[[X]]) {exact} : (f32, f32) -> f32
  linalg.reduce { other.combine {exact} } ins(%a : memref<4xf32>) outs(%total : memref<f32>) dimensions = [0]
  return
}
