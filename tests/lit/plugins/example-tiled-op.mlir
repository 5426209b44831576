// A plugin's op is tiled, fused in both directions, folded and checked, from its definition alone.

// DEFINE: %{plugin} = --load-dialect-plugin=%examples/running_sum.py
// RUN: pyopt %examples/running-sum.mlir %{plugin} --linalg-tile="ops=rows.running_sum sizes=4" --fuse-producer \
// RUN:   --fuse-consumer --check-results 2>&1 | FileCheck %s --check-prefix=FUSED
// RUN: pyopt %examples/running-sum.mlir %{plugin} --linalg-tile="ops=linalg.abs sizes=4 loop=forall" \
// RUN:   --fuse-consumer --check-results 2>&1 | FileCheck %s --check-prefix=FUSED
// RUN: pyopt %examples/running-sum.mlir %{plugin} --linalg-tile="ops=linalg.negf sizes=4" \
// RUN:   --fuse-producer --check-results 2>&1 | FileCheck %s --check-prefix=FUSED
// FUSED-NOT: not checked
// FUSED:     %[[R:.*]] = scf.for
// FUSED:       %[[SIZES:.*]] = linalg.abs {{.*}} -> tensor<?x6xf32>
// FUSED:       %[[SUMS:.*]] = rows.running_sum %[[SIZES]] into %{{.*}} : tensor<?x6xf32>
// FUSED:       linalg.negf ins(%[[SUMS]] : tensor<?x6xf32>)
// FUSED:     return %[[R]]
// FUSED-NOT: not checked

// It needs whole rows.
// RUN: pyopt %examples/running-sum.mlir %{plugin} --linalg-tile="ops=linalg.abs sizes=4,2 loop=forall" \
// RUN:   --fuse-consumer --explain -o /dev/null 2>&1 | FileCheck %s --check-prefix=ROWS
// ROWS: not fused: it needs dimension 1 of %sizes whole, and that is tiled; leave dimension 1 whole

// RUN: pyopt %s %{plugin} --canonicalize | FileCheck %s --check-prefix=FOLDED
// FOLDED-LABEL: @one_column
// FOLDED-NEXT:    return %arg0
func.func @one_column(%x: tensor<4x1xf32>, %out: tensor<4x1xf32>) -> tensor<4x1xf32> {
  %sums = rows.running_sum %x into %out : tensor<4x1xf32>
  return %sums : tensor<4x1xf32>
}

// The checker really runs the op: it notices when the op is left out.
// RUN: sed 's/ins(%%sums/ins(%%sizes/' %examples/running-sum.mlir > %t.mlir
// RUN: not pyopt %t.mlir %{plugin} --same-as=%examples/running-sum.mlir 2>&1 | FileCheck %s --check-prefix=WRONG
// WRONG: differ
