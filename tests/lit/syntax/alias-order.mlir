// Aliases are made, and distinct attributes numbered, just where mlir-opt does it.
// RUN: pyopt %s --split-input-file | FileCheck %s

// Numbers follow the printed text, in which alias definitions come first.
// CHECK:      #distinct = distinct[0]<"inner">
// CHECK-NEXT: #distinct1 = distinct[1]<#distinct>
// CHECK:      {a = distinct[2]<>, b = #distinct1, c = distinct[2]<>}
"demo.op"() {a = distinct[5]<>, b = distinct[6]<distinct[7]<"inner">>, c = distinct[5]<>} : () -> ()

// -----

// A map on an argument gets no alias, and its neighbours keep their identity.
// CHECK: (%arg0: i8 {demo.a = distinct[0]<>, demo.b = distinct[1]<>, demo.map = affine_map<(d0) -> (d0 * 3)>})
func.func @hinted(%x: i8 {demo.a = distinct[8]<>, demo.b = distinct[9]<>, demo.map = affine_map<(i) -> (3 * i)>}) {
  return
}

// -----

// The properties of an op that mlir-opt does not know use only aliases that something else needs.
// CHECK:      #map = affine_map<(d0) -> (d0 + 2)>
// CHECK-NEXT: module
// CHECK-NEXT: "demo.op"() <{maps = [affine_map<(d0) -> (d0 + 1)>, #map]}>
// CHECK-NEXT: "sparse_tensor.sort"() <{perm_map = #map}>
"demo.op"() <{maps = [affine_map<(i) -> (i + 1)>, affine_map<(i) -> (i + 2)>]}> : () -> ()
"sparse_tensor.sort"() <{perm_map = affine_map<(i) -> (i + 2)>}> : () -> ()
