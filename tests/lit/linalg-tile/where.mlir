// `where` picks the ops that have an attribute, so that each can get its own sizes.
// RUN: pyopt %s --linalg-tile="where=first sizes=2" --linalg-tile="where=last sizes=4 loop=forall" --check-results | FileCheck %s
// RUN: pyopt %s --linalg-tile="where=first ops=linalg.negf sizes=2" --explain -o /dev/null 2>&1 | FileCheck %s --check-prefix=NONE
// NONE: not tiled: there is no 'linalg.negf' op with the attribute 'first'

// CHECK:      scf.for {{.*}} step %c2
// CHECK:        linalg.abs {first} ins(%{{.*}} : tensor<2xf32>)
// CHECK:      linalg.abs ins(%{{.*}} : tensor<8xf32>)
// CHECK-NEXT: scf.forall {{.*}} step (4)
// CHECK:        linalg.negf {last} ins(%{{.*}} : tensor<4xf32>)
func.func @f(%x: tensor<8xf32>) -> tensor<8xf32> {
  %a = linalg.abs {first} ins(%x : tensor<8xf32>) outs(%x : tensor<8xf32>) -> tensor<8xf32>
  %b = linalg.abs ins(%a : tensor<8xf32>) outs(%x : tensor<8xf32>) -> tensor<8xf32>
  %c = linalg.negf {last} ins(%b : tensor<8xf32>) outs(%x : tensor<8xf32>) -> tensor<8xf32>
  return %c : tensor<8xf32>
}
