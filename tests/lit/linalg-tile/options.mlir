// Each option changes the loops as it says, and one that makes no sense is an error before anything runs.

// RUN: pyopt %s --linalg-tile="ops=linalg.matmul sizes=4,3 loop=forall" --linalg-tile="ops=linalg.matmul sizes=0,2,5" --check-results | FileCheck %s --check-prefix=TWICE
// TWICE: linalg.fill {{.*}} -> tensor<8x7xf32>
// TWICE-NEXT: scf.forall (%[[I:.*]], %[[J:.*]]) = (0, 0) to (8, 7) step (4, 3) shared_outs(%[[O:.*]] = %0)
// TWICE-NEXT: %[[N:.*]] = affine.min #{{.*}}(%[[J]])
// TWICE: %[[TILE:.*]] = scf.for {{.*}} = %c0 to %[[N]] step %c2
// TWICE: scf.for {{.*}} = %c0 to %c10 step %c5
// TWICE: linalg.matmul {{.*}} tensor<4x5xf32>, tensor<5x?xf32>
// TWICE: tensor.parallel_insert_slice %[[TILE]] into %[[O]][%[[I]], %[[J]]] [4, %[[N]]] [1, 1]

// Without `ops` every op is tiled, and takes as many sizes and places in `interchange` as it has loops.
// RUN: pyopt %s --linalg-tile="sizes=4,3,5 interchange=2,1" --check-results | FileCheck %s --check-prefix=ORDER
// ORDER: scf.for {{.*}} to %c7 step %c3
// ORDER: scf.for {{.*}} to %c8 step %c4
// ORDER: linalg.fill
// ORDER: scf.for {{.*}} to %c10 step %c5
// ORDER: scf.for {{.*}} to %c7{{.*}} step %c3
// ORDER: scf.for {{.*}} to %c8{{.*}} step %c4
// ORDER: linalg.matmul

// A refusal is a warning even without --explain.
// RUN: pyopt %s --linalg-tile="ops=linalg.matmul sizes=4,0,5 loop=forall" 2>&1 | FileCheck %s --check-prefix=RACE
// RACE: warning: not tiled: its loop d2 is a reduction, and the iterations of scf.forall would race on one result; give d2 the size 0, or use loop=for
// RACE-NOT: = scf.forall
// RACE: return

// RUN: not pyopt %s --linalg-tile=sizes=4,-1 2>&1 | FileCheck %s --check-prefix=NEGATIVE
// NEGATIVE: 'sizes' takes no negative number, but has -1
// RUN: not pyopt %s --linalg-tile="sizes=4 interchange=1,1" 2>&1 | FileCheck %s --check-prefix=REPEAT
// REPEAT: 'interchange' names a loop twice
// RUN: not pyopt %s --linalg-tile="sizes=4 ops=matmul" 2>&1 | FileCheck %s --check-prefix=NAME
// NAME: 'ops' names 'matmul', which is no Linalg op that computes a tensor; did you mean 'linalg.matmul'?

func.func @f(%a: tensor<8x10xf32>, %b: tensor<10x7xf32>, %x: f32, %out: tensor<8x7xf32>) -> tensor<8x7xf32> {
  %c = linalg.fill ins(%x : f32) outs(%out : tensor<8x7xf32>) -> tensor<8x7xf32>
  %r = linalg.matmul ins(%a, %b : tensor<8x10xf32>, tensor<10x7xf32>) outs(%c : tensor<8x7xf32>) -> tensor<8x7xf32>
  return %r : tensor<8x7xf32>
}
