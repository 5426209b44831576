// mlir-opt's printing flags reach the printer, with one dash or two, and with `=` or a space before a value.

// RUN: pyopt -mlir-print-op-generic -allow-unregistered-dialect --mlir-disable-threading - -o - < %s \
// RUN:   | FileCheck %s --check-prefix=GENERIC
// RUN: pyopt --mlir-print-op-generic=false --mlir-print-local-scope --mlir-print-debuginfo %s --no-implicit-module \
// RUN:   --verify-roundtrip | FileCheck %s --check-prefix=LOCAL
// RUN: pyopt -mlir-elide-elementsattrs-if-larger 2 --mlir-elide-resource-strings-if-larger=4 %s \
// RUN:   | FileCheck %s --check-prefix=ELIDE

func.func @f() attributes {map = affine_map<(i) -> (i + 1)>} {
  %two = arith.constant dense<[1, 2]> : tensor<2xi8>
  %three = arith.constant dense<[1, 2, 3]> : tensor<3xi8>
  %blob = arith.constant dense_resource<blob> : tensor<2xi8>
  return loc("model.py":7:1)
}

{-# dialect_resources: {builtin: {blob: "0x010000000102"}} #-}

// GENERIC:      #map = affine_map<(d0) -> (d0 + 1)>
// GENERIC-NEXT: "builtin.module"() ({
// GENERIC:      blob: "0x010000000102"

// LOCAL-NOT: module {
// LOCAL:     {{^}}func.func @f() attributes {map = affine_map<(d0) -> (d0 + 1)>}
// LOCAL:       tensor<2xi8> loc("{{.*}}print-flags.mlir":11:10)
// LOCAL:       return loc("model.py":7:1)

// ELIDE:      dense<[1, 2]>
// ELIDE-NEXT: dense_resource<__elided__> : tensor<3xi8>
// ELIDE:      {-#
// ELIDE-NOT:  blob
// ELIDE:      #-}
