// Ops, types, attributes and resources of other dialects pass through with no flag. An alias inside their text still
// means the same afterwards, although aliases are renamed.
// RUN: pyopt %s | FileCheck %s

// CHECK: #map = affine_map<(d0) -> (d0 + 1)>
#shift = affine_map<(i) -> (i + 1)>
#space = #gpu.address_space<workgroup>

// CHECK-LABEL: "other.module"() <{sym_name = "m"}> ({
"other.module"() <{sym_name = "m"}> ({
  // CHECK-NEXT: func.func @f(%arg0: memref<4x!other.cell<"a>b", (i1) -> i1>, #gpu.address_space<workgroup>>) {
  func.func @f(%cells: memref<4x!other.cell<"a>b", (i1) -> i1>, #space>) {
    // CHECK-NEXT: "other.op"() {a = distinct[0]<>, b = #other.config<#map, "#shift", distinct[0]<>> : i32}
    "other.op"() {a = distinct[9]<>, b = #other.config<#shift, "#shift", distinct[9]<>> : i32} : () -> ()
    // CHECK-NEXT: "other.jump"()[^bb1] : () -> ()
    "other.jump"()[^exit] : () -> ()
  ^exit:
    return
  }
}) : () -> ()

// CHECK:      external_resources: {
// CHECK-NEXT:   tool: {
// CHECK-NEXT:     enabled: true,
// CHECK-NEXT:     pipeline: "a,b"
{-# external_resources: {tool: {enabled: true, pipeline: "a,b"}} #-}
