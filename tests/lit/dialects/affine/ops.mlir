// Every op of the dialect is read, and printed as mlir-opt prints it, also after a trip through generic form.
// RUN: pyopt %s --mlir-print-local-scope | FileCheck %s
// RUN: pyopt %s --mlir-print-op-generic | pyopt --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: @arithmetic(
// CHECK-NEXT: %0 = affine.apply affine_map<() -> (7)>() {note}
// CHECK-NEXT: %1 = affine.apply affine_map<(d0)[s0] -> (d0 + s0)>(%arg0)[%arg1]
// CHECK-NEXT: %2 = affine.min affine_map<(d0) -> (d0, 4)>(%arg0)
// CHECK-NEXT: %3 = affine.max affine_map<()[s0] -> (s0, 0)>()[%arg1]
// CHECK-NEXT: %4:3 = affine.delinearize_index %arg0 into (%arg1, 2) {note} : index, index, index
// CHECK-NEXT: %5 = affine.linearize_index [%4#0, %4#1] by (4, %arg1) : index
// CHECK-NEXT: %6 = affine.linearize_index disjoint [%arg0, %arg0] by (8) {note} : index
func.func @arithmetic(%i: index, %n: index) {
  %seven = affine.apply affine_map<() -> (7)>() {note}
  %sum = affine.apply affine_map<(d0)[s0] -> (d0 + s0)>(%i)[%n]
  %least = affine.min affine_map<(d0) -> (d0, 4)>(%i)
  %most = affine.max affine_map<()[s0] -> (s0, 0)>()[%n]
  %digits:3 = affine.delinearize_index %i into (%n, 2) {note} : index, index, index
  %whole = affine.linearize_index [%digits#0, %digits#1] by (4, %n) : index
  %exact = affine.linearize_index disjoint [%i, %i] by (8) {note} : index
  return
}

// CHECK-LABEL: @for(
// CHECK-NEXT: affine.for %arg2 = -3 to %arg0 step 2 {
// CHECK-NEXT: affine.for %arg3 = max affine_map<(d0) -> (d0, 0)>(%arg2) to min affine_map<(d0)[s0] -> (d0 + 8, s0)>(%arg2)[%arg0] {
// CHECK-NEXT: } {note}
// CHECK-NEXT: affine.for %arg3 = affine_map<(d0) -> (d0)>(%arg2) to 9 {
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: %0 = affine.for %arg2 = 0 to %arg0 iter_args(%arg3 = %arg1) -> (f32) {
// CHECK-NEXT: affine.yield %arg3 : f32
// CHECK-NEXT: }
func.func @for(%n: index, %x: f32) -> f32 {
  affine.for %i = -3 to %n step 2 {
    affine.for %j = max affine_map<(d0) -> (d0, 0)>(%i) to min affine_map<(d0)[s0] -> (d0 + 8, s0)>(%i)[%n] {
      affine.yield
    } {note}
    affine.for %j = affine_map<(d0) -> (d0)>(%i) to affine_map<() -> (9)>() step 1 {
    }
  }
  %sum = affine.for %i = 0 to affine_map<()[s0] -> (s0)>()[%n] iter_args(%partial = %x) -> f32 {
    affine.yield %partial : f32
  }
  return %sum : f32
}

// CHECK-LABEL: @parallel(
// CHECK-NEXT: affine.parallel () = () to () {
// CHECK-NEXT: }
// CHECK-NEXT: affine.parallel (%arg4, %arg5) = (max(0, %arg0), symbol(%arg0)) to (min(%arg1 + 1, symbol(%arg0)), %arg1) step (2, 1) {
// CHECK-NEXT: } {note}
// CHECK-NEXT: %0:2 = affine.parallel (%arg4) = (0) to (8) reduce ("addf", "muli") -> (f32, i32) {
// CHECK-NEXT: affine.yield %arg2, %arg3 : f32, i32
// CHECK-NEXT: }
func.func @parallel(%n: index, %m: index, %x: f32, %count: i32) {
  affine.parallel () = () to () {
  }
  affine.parallel (%i, %j) = (max(0, %n), symbol(%n)) to (min(%m + 1, symbol(%n)), %m) step (2, 1) {
  } {note}
  %both:2 = affine.parallel (%i) = (0) to (8) step (1) reduce ("addf", "muli") -> (f32, i32) {
    affine.yield %x, %count : f32, i32
  }
  return
}

// CHECK-LABEL: @if(
// CHECK-NEXT: affine.if affine_set<(d0)[s0] : (-d0 + s0 >= 0)>(%arg0)[%arg1] {
// CHECK-NEXT: } {note}
// CHECK-NEXT: %0 = affine.if affine_set<(d0) : (d0 == 0)>(%arg0) -> f32 {
// CHECK-NEXT: affine.yield %arg2 : f32
// CHECK-NEXT: } else {
// CHECK-NEXT: affine.yield %arg2 : f32
// CHECK-NEXT: }
func.func @if(%i: index, %n: index, %x: f32) {
  affine.if affine_set<(d0)[s0] : (s0 - d0 >= 0)>(%i)[%n] {
  } {note}
  %chosen = affine.if affine_set<(d0) : (d0 == 0)>(%i) -> (f32) {
    affine.yield %x : f32
  } else {
    affine.yield %x : f32
  }
  return
}

// CHECK-LABEL: @accesses(
// CHECK-NEXT: %0 = affine.load %arg0[%arg2, %arg3] : memref<8x8xf32>
// CHECK-NEXT: %1 = affine.load %arg0[%arg2, %arg2] : memref<8x8xf32>
// CHECK-NEXT: %2 = affine.load %arg0[%arg2 floordiv 2 - 1, %arg3 + symbol(%arg4) * 3] {note} : memref<8x8xf32>
// CHECK-NEXT: affine.store %2, %arg1[] : memref<f32>
// CHECK-NEXT: %3 = affine.vector_load %arg0[%arg2, 0] : memref<8x8xf32>, vector<8xf32>
// CHECK-NEXT: affine.vector_store %3, %arg0[%arg3, 0] {note} : memref<8x8xf32>, vector<8xf32>
// CHECK-NEXT: affine.prefetch %arg0[%arg2, %arg3 + 4], read, locality<3>, data : memref<8x8xf32>
// CHECK-NEXT: affine.prefetch %arg1[], write, locality<0>, instr {note} : memref<f32>
func.func @accesses(%grid: memref<8x8xf32>, %cell: memref<f32>, %i: index, %j: index, %n: index) {
  %a = affine.load %grid[%i, %j] : memref<8x8xf32>
  %b = affine.load %grid[%i, %i] : memref<8x8xf32>
  %c = affine.load %grid[%i floordiv 2 - 1, symbol(%n) * 3 + %j] {note} : memref<8x8xf32>
  affine.store %c, %cell[] : memref<f32>
  %row = affine.vector_load %grid[%i, 0] : memref<8x8xf32>, vector<8xf32>
  affine.vector_store %row, %grid[%j, 0] {note} : memref<8x8xf32>, vector<8xf32>
  affine.prefetch %grid[%i, %j + 4], read, locality<3>, data : memref<8x8xf32>
  affine.prefetch %cell[], write, locality<0>, instr {note} : memref<f32>
  return
}

// CHECK-LABEL: @dma(
// CHECK-NEXT: affine.dma_start %arg0[%arg3, 0], %arg1[0], %arg2[%arg3 mod 2], %arg4 : memref<8x8xf32>, memref<8xf32, 1>, memref<2xi32>
// CHECK-NEXT: affine.dma_start %arg1[%arg3], %arg0[0, symbol(%arg4)], %arg2[0], %arg4, %arg3, %arg4 : memref<8xf32, 1>, memref<8x8xf32>, memref<2xi32>
// CHECK-NEXT: affine.dma_wait %arg2[%arg3 mod 2], %arg4 : memref<2xi32>
func.func @dma(%far: memref<8x8xf32>, %near: memref<8xf32, 1>, %tag: memref<2xi32>, %i: index, %n: index) {
  affine.dma_start %far[%i, 0], %near[0], %tag[%i mod 2], %n, : memref<8x8xf32>, memref<8xf32, 1>, memref<2xi32>
  affine.dma_start %near[%i], %far[0, symbol(%n)], %tag[0], %n, %i, %n : memref<8xf32, 1>, memref<8x8xf32>, memref<2xi32>
  affine.dma_wait %tag[%i mod 2], %n : memref<2xi32>
  return
}
