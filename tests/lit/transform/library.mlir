// A script may come from a library, and --explain and --diff follow its steps.
// RUN: pyopt %s --transform-preload-library=transform-library-paths=%S/Inputs/library.mlir \
// RUN:   --transform-interpreter=entry-point=tile_rows --explain --diff 2>%t | FileCheck %s
// RUN: FileCheck %s --check-prefix=STEPS < %t
// RUN: not pyopt %s --transform-interpreter 2>&1 | FileCheck %s --check-prefix=NONE

// STEPS-DAG: remark: tiled 'linalg.matmul' by transform.structured.tile_using_for at {{.*}}library.mlir:6
// STEPS-DAG: +++ {{.*}}transform.annotate
// NONE:      error: there is no transform.named_sequence @__transform_main

// CHECK:     linalg.matmul {{.*}} -> tensor<2x8xf32>
// CHECK:     } {rows = 2 : i64}
func.func @f(%a: tensor<6x5xf32>, %b: tensor<5x8xf32>, %c: tensor<6x8xf32>) -> tensor<6x8xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<6x5xf32>, tensor<5x8xf32>) outs(%c : tensor<6x8xf32>) -> tensor<6x8xf32>
  return %r : tensor<6x8xf32>
}
