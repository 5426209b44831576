// An op is printed in generic form if, and only if, mlir-opt would not read its custom form back.
// RUN: pyopt %s --mlir-print-local-scope | FileCheck %s
// RUN: pyopt %s | pyopt --mlir-print-local-scope | FileCheck %s

// mlir-opt stumbles over the second `%0#` in one list of subscripts, but not over one in the next list.
// CHECK-LABEL: @result_groups(
// CHECK: "affine.load"(%arg0, %0#0, %0#1) <{map = affine_map<(d0, d1) -> (d0, d1)>}>
// CHECK-NEXT: "affine.store"(%1, %arg0, %0#1) <{map = affine_map<(d0) -> (d0, d0)>}>
// CHECK-NEXT: affine.store %1, %arg0[%0#1, %arg1] :
// CHECK-NEXT: "affine.dma_wait"(%arg0, %0#0, %0#1, %arg1)
// CHECK-NEXT: affine.dma_wait %arg0[%0#0, 0], %0#1 :
// CHECK-NEXT: affine.parallel (%arg2, %arg3) = (%0#0, %0#1) to (8, 8) {
// CHECK: "affine.parallel"(%0#0, %0#1)
func.func @result_groups(%grid: memref<8x8xf32>, %n: index) {
  %at:2 = affine.delinearize_index %n into (8, 8) : index, index
  %x = affine.load %grid[%at#0, %at#1] : memref<8x8xf32>
  affine.store %x, %grid[%at#1, %at#1] : memref<8x8xf32>
  affine.store %x, %grid[%at#1, %n] : memref<8x8xf32>
  affine.dma_wait %grid[%at#0, %at#1], %n : memref<8x8xf32>
  affine.dma_wait %grid[%at#0, 0], %at#1 : memref<8x8xf32>
  affine.parallel (%i, %j) = (%at#0, %at#1) to (8, 8) {
  }
  affine.parallel (%i) = (max(%at#0, %at#1)) to (8) {
  }
  return
}

// Results that have names of their own have no `#`.
// CHECK-LABEL: @named_results(
// CHECK: affine.load %arg0[%offset, %sizes#0] :
// CHECK-NEXT: affine.load %arg0[%sizes#0, %strides#1] :
// CHECK-NEXT: "affine.load"(%arg0, %sizes#0, %sizes#1)
func.func @named_results(%grid: memref<8x8xf32>) {
  %parts:6 = memref.extract_strided_metadata %grid : memref<8x8xf32> -> memref<f32>, index, index, index, index, index
  %a = affine.load %grid[%parts#1, %parts#2] : memref<8x8xf32>
  %b = affine.load %grid[%parts#2, %parts#5] : memref<8x8xf32>
  %c = affine.load %grid[%parts#2, %parts#3] : memref<8x8xf32>
  return
}

// A value that is first met as a dimension stays one, and so cannot be read back as a factor or a divisor.
// CHECK-LABEL: @one_value_in_two_roles(
// CHECK-NEXT: affine.load %arg0[%arg1, %arg1] :
// CHECK-NEXT: affine.load %arg0[symbol(%arg1), %arg2 * symbol(%arg1)] :
// CHECK-NEXT: "affine.load"(%arg0, %arg1, %arg1) <{map = affine_map<(d0)[s0] -> (d0 * s0, 0)>}>
// CHECK-NEXT: "affine.load"(%arg0, %arg1, %arg2, %arg1) <{map = affine_map<(d0, d1)[s0] -> (d0, d1 mod s0)>}>
func.func @one_value_in_two_roles(%grid: memref<8x8xf32>, %n: index, %m: index) {
  %a = "affine.load"(%grid, %n, %n) <{map = affine_map<(d0, d1) -> (d0, d1)>}> : (memref<8x8xf32>, index, index) -> f32
  %b = "affine.load"(%grid, %n, %m, %n) <{map = affine_map<(d0, d1)[s0] -> (s0, d1 * s0)>}> : (memref<8x8xf32>, index, index, index) -> f32
  %c = "affine.load"(%grid, %n, %n) <{map = affine_map<(d0)[s0] -> (d0 * s0, 0)>}> : (memref<8x8xf32>, index, index) -> f32
  %d = "affine.load"(%grid, %n, %m, %n) <{map = affine_map<(d0, d1)[s0] -> (d0, d1 mod s0)>}> : (memref<8x8xf32>, index, index, index) -> f32
  return
}

// CHECK-LABEL: @no_syntax_for_it(
// CHECK-NEXT: "affine.dma_wait"(%arg0, %arg1) {note, tag_map
// CHECK-NEXT: "affine.dma_wait"(%arg0, %arg2) {tag_map
// CHECK-NEXT: "affine.delinearize_index"(%arg1)
// CHECK-NEXT: "affine.for"() {{.*}}step = -1 : index
func.func @no_syntax_for_it(%tag: memref<i32>, %n: index, %count: i32) {
  "affine.dma_wait"(%tag, %n) {note, tag_map = affine_map<() -> ()>} : (memref<i32>, index) -> ()
  "affine.dma_wait"(%tag, %count) {tag_map = affine_map<() -> ()>} : (memref<i32>, i32) -> ()
  "affine.delinearize_index"(%n) <{static_basis = array<i64>}> : (index) -> ()
  "affine.for"() <{lowerBoundMap = affine_map<() -> (4)>, upperBoundMap = affine_map<() -> (0)>, step = -1 : index, operandSegmentSizes = array<i32: 0, 0, 0>}> ({
  ^bb0(%i: index):
    affine.yield
  }) : () -> ()
  return
}
