// The size above which a constant is printed in hexadecimal can be set, and -1 turns that form off.

// RUN: pyopt %s --mlir-print-elementsattrs-with-hex-if-larger=2 | FileCheck %s
// RUN: pyopt %s --mlir-print-elementsattrs-with-hex-if-larger -1 | FileCheck %s --check-prefix=NEVER

// CHECK: a = dense<[1, 2]> : tensor<2xi8>, b = dense<"0x010203"> : tensor<3xi8>, c = dense<1> : tensor<3xi8>
// CHECK-SAME: d = sparse<{{.*}}[2]], "0x040506">
"my.op"() {
  a = dense<[1, 2]> : tensor<2xi8>, b = dense<[1, 2, 3]> : tensor<3xi8>, c = dense<1> : tensor<3xi8>,
  d = sparse<[[0], [1], [2]], [4, 5, 6]> : tensor<4xi8>
} : () -> ()

// NEVER: many = dense<[true, false, false,
"my.op"() {many = dense<"0x01000000000000000000000000"> : tensor<104xi1>} : () -> ()
