// A sum of floats keeps its order unless `reassociate` is given.
// RUN: pyopt %s -O | FileCheck %s --check-prefix=ORDERED
// RUN: pyopt %s -O=reassociate | FileCheck %s --check-prefix=FREE
// RUN: pyopt %s --optimize=target=neon --dump-pass-pipeline -o /dev/null 2>&1 | FileCheck %s --check-prefix=PASSES

// ORDERED-NOT: reduction
// ORDERED:     arith.addf
// ORDERED-NOT: reduction
// FREE:        vector.reduction <add>
// PASSES:      inline,{{.*}}tile-and-fuse{target=neon},{{.*}}linalg-vectorize{target=neon},{{.*}}licm{version=true}
func.func @sum(%x: tensor<512xf32>, %start: tensor<f32>) -> tensor<f32> {
  %r = linalg.reduce { arith.addf } ins(%x : tensor<512xf32>) outs(%start : tensor<f32>) dimensions = [0]
  return %r : tensor<f32>
}
