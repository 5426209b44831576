// The timing report can be JSON, with mlir-opt's keys.

// RUN: pyopt %s --cse --mlir-timing --mlir-output-format=json -o %t 2>&1 | %python -m json.tool --compact | FileCheck %s

// CHECK:      {"wall":{"duration":{{[0-9.]+}},"percentage":{{[0-9.]+}}},"name":"Parser","passes":[{}]}
// CHECK-SAME: "name":"cse"
// CHECK-SAME: "percentage":100.0},"name":"Total"}]
