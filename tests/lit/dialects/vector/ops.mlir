// Every op of the dialect is read, and printed as mlir-opt prints it, also after a trip through generic form.
// RUN: pyopt %s --mlir-print-local-scope | FileCheck %s
// RUN: pyopt %s --mlir-print-op-generic | pyopt --mlir-print-local-scope | FileCheck %s

#product = {
  indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>],
  iterator_types = ["parallel", "parallel", "reduction"]
}
#row = affine_map<(i) -> (i)>
#scalar = affine_map<(i) -> ()>

// CHECK-LABEL: @rearranging(
func.func @rearranging(%x: f32, %point: vector<f32>, %row: vector<4xf32>, %grid: vector<2x4xf32>, %wide: vector<[8]xf32>) {
  // CHECK-NEXT: %0 = vector.broadcast %arg0 : f32 to vector<2x[4]xf32>
  vector.broadcast %x : f32 to vector<2x[4]xf32>
  // CHECK-NEXT: %1 = vector.broadcast %arg2 : vector<4xf32> to vector<3x4xf32>
  vector.broadcast %row : vector<4xf32> to vector<3x4xf32>
  // CHECK-NEXT: %2 = vector.shape_cast %arg3 : vector<2x4xf32> to vector<8xf32>
  vector.shape_cast %grid : vector<2x4xf32> to vector<8xf32>
  // CHECK-NEXT: %3 = vector.bitcast %arg3 : vector<2x4xf32> to vector<2x8xi16>
  vector.bitcast %grid : vector<2x4xf32> to vector<2x8xi16>
  // CHECK-NEXT: %4 = vector.step : vector<[4]xindex>
  vector.step : vector<[4]xindex>
  // CHECK-NEXT: %vscale = vector.vscale
  vector.vscale
  // CHECK-NEXT: %5 = vector.from_elements %arg0, %arg0 : vector<2x1xf32>
  vector.from_elements %x, %x : vector<2x1xf32>
  // CHECK-NEXT: %6:4 = vector.to_elements %arg2 : vector<4xf32>
  vector.to_elements %row : vector<4xf32>
  // CHECK-NEXT: %7 = vector.transpose %arg3, [1, 0] : vector<2x4xf32> to vector<4x2xf32>
  vector.transpose %grid, [1, 0] : vector<2x4xf32> to vector<4x2xf32>
  // CHECK-NEXT: %8 = vector.shuffle %arg2, %arg2 [7, -1, 0] : vector<4xf32>, vector<4xf32>
  vector.shuffle %row, %row [7, -1, 0] : vector<4xf32>, vector<4xf32>
  // CHECK-NEXT: %9 = vector.shuffle %arg1, %arg1 [1, 0] : vector<f32>, vector<f32>
  vector.shuffle %point, %point [1, 0] : vector<f32>, vector<f32>
  // CHECK-NEXT: %10 = vector.interleave %arg1, %arg1 : vector<f32> -> vector<2xf32>
  vector.interleave %point, %point : vector<f32> -> vector<2xf32>
  // CHECK-NEXT: %11 = vector.interleave %arg4, %arg4 : vector<[8]xf32> -> vector<[16]xf32>
  vector.interleave %wide, %wide : vector<[8]xf32> -> vector<[16]xf32>
  // CHECK-NEXT: %res1, %res2 = vector.deinterleave %arg3 : vector<2x4xf32> -> vector<2x2xf32>
  vector.deinterleave %grid : vector<2x4xf32> -> vector<2x2xf32>
  return
}

// CHECK-LABEL: @parts(
func.func @parts(%i: index, %x: f32, %point: vector<f32>, %row: vector<4xf32>, %grid: vector<2x4xf32>, %wide: vector<[8]xf32>) {
  // CHECK-NEXT: %0 = vector.extract %arg4[1, %arg0] : f32 from vector<2x4xf32>
  vector.extract %grid[1, %i] : f32 from vector<2x4xf32>
  // CHECK-NEXT: %1 = vector.extract %arg4[-1] : vector<4xf32> from vector<2x4xf32>
  vector.extract %grid[-1] : vector<4xf32> from vector<2x4xf32>
  // CHECK-NEXT: %2 = vector.extract %arg3[3] : vector<1xf32> from vector<4xf32>
  vector.extract %row[3] : vector<1xf32> from vector<4xf32>
  // CHECK-NEXT: %3 = vector.extract %arg2[] : f32 from vector<f32>
  vector.extract %point[] : f32 from vector<f32>
  // CHECK-NEXT: %4 = vector.insert %arg1, %arg4 [%arg0, 3] : f32 into vector<2x4xf32>
  vector.insert %x, %grid[%i, 3] : f32 into vector<2x4xf32>
  // CHECK-NEXT: %5 = vector.insert %arg3, %arg4 [0] {note} : vector<4xf32> into vector<2x4xf32>
  vector.insert %row, %grid[0] {note} : vector<4xf32> into vector<2x4xf32>
  // CHECK-NEXT: %6 = vector.scalable.extract %arg5[4] : vector<4xf32> from vector<[8]xf32>
  vector.scalable.extract %wide[4] : vector<4xf32> from vector<[8]xf32>
  // CHECK-NEXT: %7 = vector.scalable.insert %arg3, %arg5[8] : vector<4xf32> into vector<[8]xf32>
  vector.scalable.insert %row, %wide[8] : vector<4xf32> into vector<[8]xf32>
  // CHECK-NEXT: %8 = vector.extract_strided_slice %arg4 {offsets = [1], sizes = [1], strides = [1]} : vector<2x4xf32> to vector<1x4xf32>
  vector.extract_strided_slice %grid {offsets = [1], sizes = [1], strides = [1]} : vector<2x4xf32> to vector<1x4xf32>
  // CHECK-NEXT: %9 = vector.insert_strided_slice %arg3, %arg4 {offsets = [1, 0], strides = [1]} : vector<4xf32> into vector<2x4xf32>
  vector.insert_strided_slice %row, %grid {offsets = [1, 0], strides = [1]} : vector<4xf32> into vector<2x4xf32>
  return
}

// CHECK-LABEL: @combining(
func.func @combining(%x: f32, %pair: vector<2xf32>, %row: vector<4xf32>, %grid: vector<2x4xf32>, %square: vector<4x4xf32>, %bytes: vector<8xi8>, %n: i32) {
  // CHECK-NEXT: %0 = vector.fma %arg2, %arg2, %arg2 : vector<4xf32>
  vector.fma %row, %row, %row : vector<4xf32>
  // CHECK-NEXT: %1 = vector.reduction <xor>, %arg5 : vector<8xi8> into i8
  vector.reduction <xor>, %bytes : vector<8xi8> into i8
  // CHECK-NEXT: %2 = vector.reduction <maximumf>, %arg2, %arg0 fastmath<nnan> : vector<4xf32> into f32
  vector.reduction <maximumf>, %row, %x fastmath<nnan> : vector<4xf32> into f32
  // CHECK-NEXT: %3 = vector.multi_reduction <mul>, %arg3, %arg1 {note} [1] : vector<2x4xf32> to vector<2xf32>
  vector.multi_reduction <mul>, %grid, %pair {note} [1] : vector<2x4xf32> to vector<2xf32>
  // CHECK-NEXT: %4 = vector.multi_reduction <add>, %arg3, %arg0 [0, 1] : vector<2x4xf32> to f32
  vector.multi_reduction #vector.kind<add>, %grid, %x [0, 1] : vector<2x4xf32> to f32
  // CHECK-NEXT: %dest, %accumulated_value = vector.scan <add>, %arg3, %arg2 {inclusive = true, reduction_dim = 0 : i64} : vector<2x4xf32>, vector<4xf32>
  vector.scan <add>, %grid, %row {inclusive = true, reduction_dim = 0} : vector<2x4xf32>, vector<4xf32>
  // CHECK-NEXT: %5 = vector.outerproduct %arg1, %arg2 : vector<2xf32>, vector<4xf32>
  vector.outerproduct %pair, %row : vector<2xf32>, vector<4xf32>
  // CHECK-NEXT: %6 = vector.outerproduct %arg1, %arg2, %arg3 {kind = #vector.kind<add>} : vector<2xf32>, vector<4xf32>
  vector.outerproduct %pair, %row, %grid : vector<2xf32>, vector<4xf32>
  // CHECK-NEXT: %7 = vector.outerproduct %arg2, %arg0, %arg2 {kind = #vector.kind<minnumf>} : vector<4xf32>, f32
  vector.outerproduct %row, %x, %row {kind = #vector.kind<minnumf>} : vector<4xf32>, f32
  // CHECK-NEXT: %8 = vector.contract {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d2)>, affine_map<(d0, d1, d2) -> (d2, d1)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"], kind = #vector.kind<add>} %arg3, %arg4, %arg3 : vector<2x4xf32>, vector<4x4xf32> into vector<2x4xf32>
  vector.contract #product %grid, %square, %grid : vector<2x4xf32>, vector<4x4xf32> into vector<2x4xf32>
  // CHECK-NEXT: %9 = vector.contract {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>, affine_map<(d0) -> ()>], iterator_types = ["reduction"], kind = #vector.kind<maxsi>} %arg5, %arg5, %arg6 {note} : vector<8xi8>, vector<8xi8> into i32
  vector.contract {indexing_maps = [#row, #row, #scalar], iterator_types = ["reduction"], kind = #vector.kind<maxsi>} %bytes, %bytes, %n {note} : vector<8xi8>, vector<8xi8> into i32
  return
}

// CHECK-LABEL: @transfers(
func.func @transfers(%i: index, %x: f32, %buffer: memref<?x?xf32>, %t: tensor<8x8xf32>, %cell: tensor<f32>, %rows: memref<8xvector<4xf32>>, %row: vector<4xf32>, %grid: vector<2x4xf32>, %mask: vector<4xi1>, %turned: vector<4x2xi1>) {
  // CHECK-NEXT: %0 = vector.transfer_read %arg2[%arg0, %arg0], %arg1 : memref<?x?xf32>, vector<4xf32>
  vector.transfer_read %buffer[%i, %i], %x {in_bounds = [false], permutation_map = affine_map<(r, c) -> (c)>} : memref<?x?xf32>, vector<4xf32>
  // CHECK-NEXT: %1 = vector.transfer_read %arg3[%arg0, %arg0], %arg1, %arg8 {in_bounds = [true, false], permutation_map = affine_map<(d0, d1) -> (0, d0)>} : tensor<8x8xf32>, vector<2x4xf32>
  vector.transfer_read %t[%i, %i], %x, %mask {in_bounds = [true, false], permutation_map = affine_map<(r, c) -> (0, r)>} : tensor<8x8xf32>, vector<2x4xf32>
  // CHECK-NEXT: %2 = vector.transfer_read %arg4[], %arg1 : tensor<f32>, vector<f32>
  vector.transfer_read %cell[], %x : tensor<f32>, vector<f32>
  // CHECK-NEXT: %3 = vector.transfer_read %arg5[%arg0], %arg6 {note} : memref<8xvector<4xf32>>, vector<2x4xf32>
  vector.transfer_read %rows[%i], %row {note} : memref<8xvector<4xf32>>, vector<2x4xf32>
  // CHECK-NEXT: %4 = vector.transfer_write %arg6, %arg3[%arg0, %arg0] {in_bounds = [true]} : vector<4xf32>, tensor<8x8xf32>
  vector.transfer_write %row, %t[%i, %i] {in_bounds = [true]} : vector<4xf32>, tensor<8x8xf32>
  // CHECK-NEXT: vector.transfer_write %arg7, %arg2[%arg0, %arg0], %arg9 {permutation_map = affine_map<(d0, d1) -> (d1, d0)>} : vector<2x4xf32>, memref<?x?xf32>
  vector.transfer_write %grid, %buffer[%i, %i], %turned {permutation_map = affine_map<(r, c) -> (c, r)>} : vector<2x4xf32>, memref<?x?xf32>
  return
}

// CHECK-LABEL: @accesses(
func.func @accesses(%i: index, %buffer: memref<?xf32>, %t: tensor<8xf32>, %rows: memref<8xvector<4xf32>>, %block: memref<2x4xf32>, %row: vector<4xf32>, %mask: vector<4xi1>, %lanes: vector<4xi32>) {
  // CHECK-NEXT: %0 = vector.load %arg1[%arg0] {alignment = 16 : i64, nontemporal = true} : memref<?xf32>, vector<4xf32>
  vector.load %buffer[%i] {alignment = 16, nontemporal = true} : memref<?xf32>, vector<4xf32>
  // CHECK-NEXT: %1 = vector.load %arg3[%arg0] : memref<8xvector<4xf32>>, vector<4xf32>
  vector.load %rows[%i] {nontemporal = false} : memref<8xvector<4xf32>>, vector<4xf32>
  // CHECK-NEXT: vector.store %arg5, %arg4[%arg0, %arg0] : memref<2x4xf32>, vector<4xf32>
  vector.store %row, %block[%i, %i] : memref<2x4xf32>, vector<4xf32>
  // CHECK-NEXT: %2 = vector.maskedload %arg1[%arg0], %arg6, %arg5 : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.maskedload %buffer[%i], %mask, %row : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  // CHECK-NEXT: vector.maskedstore %arg1[%arg0], %arg6, %arg5 {alignment = 4 : i64} : memref<?xf32>, vector<4xi1>, vector<4xf32>
  vector.maskedstore %buffer[%i], %mask, %row {alignment = 4} : memref<?xf32>, vector<4xi1>, vector<4xf32>
  // CHECK-NEXT: %3 = vector.expandload %arg1[%arg0], %arg6, %arg5 : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.expandload %buffer[%i], %mask, %row : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  // CHECK-NEXT: vector.compressstore %arg1[%arg0], %arg6, %arg5 : memref<?xf32>, vector<4xi1>, vector<4xf32>
  vector.compressstore %buffer[%i], %mask, %row : memref<?xf32>, vector<4xi1>, vector<4xf32>
  // CHECK-NEXT: %4 = vector.gather %arg2[%arg0] [%arg7], %arg6, %arg5 : tensor<8xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.gather %t[%i][%lanes], %mask, %row : tensor<8xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  // CHECK-NEXT: vector.scatter %arg1[%arg0] [%arg7], %arg6, %arg5 : memref<?xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32>
  vector.scatter %buffer[%i][%lanes], %mask, %row : memref<?xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32>
  // CHECK-NEXT: %5 = vector.scatter %arg2[%arg0] [%arg7], %arg6, %arg5 : tensor<8xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> -> tensor<8xf32>
  vector.scatter %t[%i][%lanes], %mask, %row : tensor<8xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> -> tensor<8xf32>
  // CHECK-NEXT: %6 = vector.type_cast %arg4 : memref<2x4xf32> to memref<vector<2x4xf32>>
  vector.type_cast %block : memref<2x4xf32> to memref<vector<2x4xf32>>
  return
}

// CHECK-LABEL: @masks(
func.func @masks(%i: index, %x: f32, %buffer: memref<?xf32>, %row: vector<4xf32>, %grid: vector<2x4xf32>, %square: vector<4x4xf32>, %mask: vector<4xi1>, %cube: vector<2x4x4xi1>) {
  // CHECK-NEXT: %0 = vector.constant_mask [1, 4] : vector<2x[4]xi1>
  vector.constant_mask [1, 4] : vector<2x[4]xi1>
  // CHECK-NEXT: %1 = vector.constant_mask [1] : vector<i1>
  vector.constant_mask [1] : vector<i1>
  // CHECK-NEXT: %2 = vector.create_mask %arg0, %arg0 : vector<2x4xi1>
  vector.create_mask %i, %i : vector<2x4xi1>
  // CHECK-NEXT: %3 = vector.mask %arg6 { vector.reduction <add>, %arg3 : vector<4xf32> into f32 } : vector<4xi1> -> f32
  vector.mask %mask { vector.reduction <add>, %row : vector<4xf32> into f32 } : vector<4xi1> -> f32
  // CHECK-NEXT: %4 = vector.mask %arg6, %arg3 { vector.transfer_read %arg2[%arg0], %arg1 : memref<?xf32>, vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  vector.mask %mask, %row { vector.transfer_read %buffer[%i], %x : memref<?xf32>, vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  // CHECK-NEXT: vector.mask %arg6 { vector.transfer_write %arg3, %arg2[%arg0] : vector<4xf32>, memref<?xf32> } {note} : vector<4xi1>
  vector.mask %mask { vector.transfer_write %row, %buffer[%i] : vector<4xf32>, memref<?xf32> } {note} : vector<4xi1>
  // CHECK-NEXT: %5 = vector.mask %arg7 { vector.contract {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d2)>, affine_map<(d0, d1, d2) -> (d2, d1)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"], kind = #vector.kind<add>} %arg4, %arg5, %arg4 : vector<2x4xf32>, vector<4x4xf32> into vector<2x4xf32> } : vector<2x4x4xi1> -> vector<2x4xf32>
  vector.mask %cube { vector.contract #product %grid, %square, %grid : vector<2x4xf32>, vector<4x4xf32> into vector<2x4xf32> } : vector<2x4x4xi1> -> vector<2x4xf32>
  // CHECK-NEXT: %6 = vector.mask %arg6 { vector.outerproduct %arg3, %arg1 : vector<4xf32>, f32 } : vector<4xi1> -> vector<4xf32>
  vector.mask %mask { %scaled = vector.outerproduct %row, %x : vector<4xf32>, f32  vector.yield %scaled : vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  // CHECK-NEXT: %7 = vector.mask %arg6 { vector.yield %arg3 : vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  vector.mask %mask { vector.yield %row : vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  // CHECK-NEXT: vector.mask %arg6 { vector.yield } : vector<4xi1>
  vector.mask %mask { } : vector<4xi1>
  return
}

// CHECK-LABEL: @printing(
func.func @printing(%n: i32, %row: vector<4xf32>) {
  // CHECK-NEXT: vector.print %arg1 : vector<4xf32>
  vector.print %row : vector<4xf32>
  // CHECK-NEXT: vector.print %arg0 : i32 punctuation <comma>
  vector.print %n : i32 punctuation <comma>
  // CHECK-NEXT: vector.print
  vector.print punctuation <newline>
  // CHECK-NEXT: vector.print str "done\0A"
  vector.print str "done\n"
  return
}
