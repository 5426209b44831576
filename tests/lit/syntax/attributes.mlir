// Every builtin type and attribute is read in each of its spellings, and printed in the one that mlir-opt picks.
// RUN: pyopt %s --split-input-file | FileCheck %s

// CHECK: "test.integers"() {a = 16 : i64, b = -1 : i8, c = 255 : ui8, d = true, e = -3 : index, f = 1 : si100}
"test.integers"() {a = 0x10, b = 255 : i8, c = 255 : ui8, d = 1 : i1, e = - 3 : index, f = 1 : si100} : () -> ()

// CHECK: "test.floats"() {a = 1.000000e+00 : f64, b = 0.333333343 : f32, c = 0x7F800000 : f32, d = -0.000000e+00 : bf16, e = 3.125000e-01 : f8E4M3FN}
"test.floats"() {a = 1., b = 0.33333334 : f32, c = 0x7F800000 : f32, d = -0.0 : bf16, e = 0.3 : f8E4M3FN} : () -> ()

// CHECK: "test.names"() {a = "tab\09 \22 \\ \C3\A9", b = @outer::@"in ner", "c d", e = "typed" : i32}
"test.names"() {"c d" = unit, a = "tab\t \" \\ é", "b" = @outer::@"in ner", e = "typed" : i32} : () -> ()

// CHECK: "test.lists"() {a = [1, 2 : i32, 2.500000e+00, [unit], {}], b = array<i8: -1, 2>, c = array<f32>, d = array<i1: true>}
"test.lists"() {a = [1, 2 : i32, 2.5, [unit], {}], b = array<i8: 255, 2>, c = array<f32>, d = array<i1: true>} : () -> ()

// CHECK: "test.dense"() {a = dense<7> : tensor<2xi8>, b = dense<[1, 2]> : vector<2xi16>, c = dense<(1.000000e+00,2.000000e+00)> : tensor<complex<f32>>, d = dense<> : tensor<0xf32>}
"test.dense"() {a = dense<[7, 7]> : tensor<2xi8>, b = dense<"0x01000200"> : vector<2xi16>, c = dense<(1.0, 2.0)> : tensor<complex<f32>>, d = dense<[]> : tensor<0xf32>} : () -> ()

// CHECK: "test.elements"() {a = dense<[true, false, true]> : tensor<3xi1>, b = dense<["x", "y"]> : tensor<2x!t.string>, c = sparse<{{.}}[0, 1], [1, 1]], [5, 6]> : tensor<2x2xi32>}
"test.elements"() {a = dense<"0x05"> : tensor<3xi1>, b = dense<["x", "y"]> : tensor<2x!t.string>, c = sparse<[[0, 1], [1, 1]], [5, 6]> : tensor<2x2xi32>} : () -> ()

// CHECK: "test.distinct"() {a = distinct[0]<>, b = distinct[1]<>, c = distinct[0]<>}
"test.distinct"() {a = distinct[7]<>, b = distinct[3]<>, c = distinct[7]<>} : () -> ()

// CHECK: "test.shaped"() : () -> (tensor<4x?xf32, "enc">, tensor<*xi1>, tensor<0xf32>, vector<2x[4]xindex>, vector<f16>)
"test.shaped"() : () -> (tensor<4 x ? x f32, "enc">, tensor<*xi1>, tensor<0xf32>, vector<2x[4]xindex>, vector<f16>)

// CHECK: "test.memrefs"() : () -> (memref<4xf32>, memref<4xf32, strided<[?], offset: 2>, 3>, memref<*xf32, "shared">)
"test.memrefs"() : () -> (memref<4xf32, affine_map<(i) -> (i)>, 0>, memref<4xf32, strided<[?], offset: 2>, 3>, memref<*xf32, "shared">)

// CHECK: "test.others"() : () -> (none, complex<i8>, tuple<i1, tuple<>>, (i1) -> ((i1) -> i1), !t.short<1>)
"test.others"() : () -> (none, complex<i8>, tuple<i1, tuple<>>, (i1) -> ((i1) -> (i1)), !t<short<1>>)

// -----

// Maps and sets are simplified as they are read, and get aliases in order of first use.
// CHECK:      #map = affine_map<(d0, d1)[s0] -> (d0 * 2 + 3, d1 mod 4, d0 + s0 - 1)>
// CHECK-NEXT: #map1 = affine_map<() -> ()>
// CHECK-NEXT: #set = affine_set<(d0)[s0] : (-d0 + s0 >= 0, d0 - 2 == 0)>
// CHECK:      "test.affine"() {a = #set, b = #map, c = #map1} : () -> i32
#empty = affine_map<() -> ()>
!word = i32
"test.affine"() {
  a = affine_set<(i)[n] : (i <= n, i == 2)>,
  b = affine_map<(i, j)[n] -> (1 + i + i + 2, j - (j floordiv 4) * 4, n + i -1)>,
  c = #empty
} : () -> !word

// -----

// Only the blobs that are used are kept.
// CHECK:      dense_resource<weights> : tensor<2xi8>
// CHECK:      builtin: {
// CHECK-NEXT:   weights: "0x040000000A0B"
// CHECK-NEXT: }
"test.resource"() {a = dense_resource<weights> : tensor<2xi8>} : () -> ()
{-#
  dialect_resources: {builtin: {unused: "0x0100000001", weights: "0x040000000a0b"}}
#-}
