// In-place LU decomposition of an n x n matrix, without pivoting. Try:
//
//   pyopt examples/lu.mlir --affine-licm --explain --check-results
//
// Every access is to %A, so only their subscripts show that A[k, k] may leave the %i loop and A[i, k] the %j loop.
// The %i loop is empty for the last k, so its load leaves under a guard. The %j loop runs whenever the %i loop does.
// ARGS: @lu(memref<6x6xf64>, 6)
#after = affine_map<(k) -> (k + 1)>
func.func @lu(%A: memref<?x?xf64>, %n: index) {
  affine.for %k = 0 to %n {
    affine.for %i = #after(%k) to %n {
      %pivot = affine.load %A[%k, %k] : memref<?x?xf64>
      %below = affine.load %A[%i, %k] : memref<?x?xf64>
      %ratio = arith.divf %below, %pivot : f64
      affine.store %ratio, %A[%i, %k] : memref<?x?xf64>
      affine.for %j = #after(%k) to %n {
        %factor = affine.load %A[%i, %k] : memref<?x?xf64>
        %above = affine.load %A[%k, %j] : memref<?x?xf64>
        %product = arith.mulf %factor, %above : f64
        %old = affine.load %A[%i, %j] : memref<?x?xf64>
        %new = arith.subf %old, %product : f64
        affine.store %new, %A[%i, %j] : memref<?x?xf64>
      }
    }
  }
  return
}
