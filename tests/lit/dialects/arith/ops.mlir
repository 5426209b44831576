// Every op of the dialect is read, and printed as mlir-opt prints it, also after a trip through generic form.
// RUN: pyopt %s --mlir-print-local-scope | FileCheck %s
// RUN: pyopt %s --mlir-print-op-generic | pyopt --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: @constants(
func.func @constants() {
  // CHECK-NEXT: %c0 = arith.constant 0 : index
  arith.constant 0 : index
  // CHECK-NEXT: %c0_0 = arith.constant 0 : index
  arith.constant 0 : index
  // CHECK-NEXT: %c-4 = arith.constant -4 : index
  arith.constant -4 : index
  // CHECK-NEXT: %c-1_i8 = arith.constant -1 : i8
  arith.constant 255 : i8
  // CHECK-NEXT: %c7_i64 = arith.constant 7 : i64
  arith.constant 7
  // CHECK-NEXT: %true = arith.constant true
  arith.constant true
  // CHECK-NEXT: %false = arith.constant false
  arith.constant 0 : i1
  // CHECK-NEXT: %cst = arith.constant {origin = "table"} 1.500000e+00 : f32
  arith.constant {origin = "table"} 1.5 : f32
  // CHECK-NEXT: %cst_1 = arith.constant dense<[1, 2]> : tensor<2xui8>
  arith.constant dense<[1, 2]> : tensor<2xui8>
  // CHECK-NEXT: %cst_2 = arith.constant dense<0.000000e+00> : vector<[4]xf16>
  arith.constant dense<0.0> : vector<[4]xf16>
  // CHECK-NEXT: %cst_3 = arith.constant dense<[true, false]> : vector<2xsi1>
  arith.constant dense<[-1, 0]> : vector<2xsi1>
  return
}

// CHECK-LABEL: @integers(
func.func @integers(%a: i32, %b: i32, %v: vector<4xindex>, %t: tensor<?xi8>) {
  // CHECK-NEXT: %0 = arith.addi %arg0, %arg1 : i32
  arith.addi %a, %b : i32
  // CHECK-NEXT: %1 = arith.subi %arg0, %arg1 : i32
  arith.subi %a, %b : i32
  // CHECK-NEXT: %2 = arith.muli %arg0, %arg1 : i32
  arith.muli %a, %b : i32
  // CHECK-NEXT: %3 = arith.divsi %arg0, %arg1 : i32
  arith.divsi %a, %b : i32
  // CHECK-NEXT: %4 = arith.divui %arg0, %arg1 : i32
  arith.divui %a, %b : i32
  // CHECK-NEXT: %5 = arith.ceildivsi %arg0, %arg1 : i32
  arith.ceildivsi %a, %b : i32
  // CHECK-NEXT: %6 = arith.ceildivui %arg0, %arg1 : i32
  arith.ceildivui %a, %b : i32
  // CHECK-NEXT: %7 = arith.floordivsi %arg0, %arg1 : i32
  arith.floordivsi %a, %b : i32
  // CHECK-NEXT: %8 = arith.remsi %arg0, %arg1 : i32
  arith.remsi %a, %b : i32
  // CHECK-NEXT: %9 = arith.remui %arg0, %arg1 : i32
  arith.remui %a, %b : i32
  // CHECK-NEXT: %10 = arith.maxsi %arg0, %arg1 : i32
  arith.maxsi %a, %b : i32
  // CHECK-NEXT: %11 = arith.maxui %arg0, %arg1 : i32
  arith.maxui %a, %b : i32
  // CHECK-NEXT: %12 = arith.minsi %arg0, %arg1 : i32
  arith.minsi %a, %b : i32
  // CHECK-NEXT: %13 = arith.minui %arg0, %arg1 : i32
  arith.minui %a, %b : i32
  // CHECK-NEXT: %14 = arith.andi %arg0, %arg1 : i32
  arith.andi %a, %b : i32
  // CHECK-NEXT: %15 = arith.ori %arg0, %arg1 : i32
  arith.ori %a, %b : i32
  // CHECK-NEXT: %16 = arith.xori %arg0, %arg1 : i32
  arith.xori %a, %b : i32
  // CHECK-NEXT: %17 = arith.shli %arg0, %arg1 : i32
  arith.shli %a, %b : i32
  // CHECK-NEXT: %18 = arith.shrsi %arg0, %arg1 : i32
  arith.shrsi %a, %b : i32
  // CHECK-NEXT: %19 = arith.shrui %arg0, %arg1 : i32
  arith.shrui %a, %b : i32
  // CHECK-NEXT: %low, %high = arith.mulsi_extended %arg0, %arg1 : i32
  arith.mulsi_extended %a, %b : i32
  // CHECK-NEXT: %low_0, %high_1 = arith.mului_extended %arg0, %arg1 : i32
  arith.mului_extended %a, %b : i32
  // CHECK-NEXT: %sum, %overflow = arith.addui_extended %arg2, %arg2 : vector<4xindex>, vector<4xi1>
  arith.addui_extended %v, %v : vector<4xindex>, vector<4xi1>
  // CHECK-NEXT: %20 = arith.addi %arg3, %arg3 overflow<nsw, nuw> : tensor<?xi8>
  arith.addi %t, %t overflow<nuw, nsw> : tensor<?xi8>
  // CHECK-NEXT: %21 = arith.shli %arg2, %arg2 overflow<nuw> {note} : vector<4xindex>
  arith.shli %v, %v overflow<nuw> {note} : vector<4xindex>
  // CHECK-NEXT: %22 = arith.muli %arg0, %arg1 : i32
  arith.muli %a, %b overflow<none> : i32
  // CHECK-NEXT: %23 = arith.divsi %arg0, %arg1 exact : i32
  arith.divsi %a, %b exact : i32
  // CHECK-NEXT: %24 = arith.shrui %arg0, %arg1 exact {note} : i32
  arith.shrui %a, %b exact {note} : i32
  return
}

// CHECK-LABEL: @floats(
func.func @floats(%a: f32, %b: f32, %t: tensor<*xbf16>) {
  // CHECK-NEXT: %0 = arith.negf %arg0 : f32
  arith.negf %a : f32
  // CHECK-NEXT: %1 = arith.addf %arg0, %arg1 : f32
  arith.addf %a, %b : f32
  // CHECK-NEXT: %2 = arith.subf %arg0, %arg1 : f32
  arith.subf %a, %b : f32
  // CHECK-NEXT: %3 = arith.mulf %arg0, %arg1 : f32
  arith.mulf %a, %b : f32
  // CHECK-NEXT: %4 = arith.divf %arg0, %arg1 : f32
  arith.divf %a, %b : f32
  // CHECK-NEXT: %5 = arith.remf %arg0, %arg1 : f32
  arith.remf %a, %b : f32
  // CHECK-NEXT: %6 = arith.maximumf %arg0, %arg1 : f32
  arith.maximumf %a, %b : f32
  // CHECK-NEXT: %7 = arith.maxnumf %arg0, %arg1 : f32
  arith.maxnumf %a, %b : f32
  // CHECK-NEXT: %8 = arith.minimumf %arg0, %arg1 : f32
  arith.minimumf %a, %b : f32
  // CHECK-NEXT: %9 = arith.minnumf %arg0, %arg1 : f32
  arith.minnumf %a, %b : f32
  // CHECK-NEXT: %10 = arith.negf %arg2 fastmath<nnan,ninf> : tensor<*xbf16>
  arith.negf %t fastmath<ninf, nnan> : tensor<*xbf16>
  // CHECK-NEXT: %11 = arith.addf %arg0, %arg1 : f32
  arith.addf %a, %b fastmath<none> : f32
  // CHECK-NEXT: %12 = arith.mulf %arg0, %arg1 fastmath<fast> : f32
  arith.mulf %a, %b fastmath<reassoc, nnan, ninf, nsz, arcp, contract, afn> : f32
  // CHECK-NEXT: %13 = arith.divf %arg0, %arg1 fastmath<arcp> : f32
  arith.divf %a, %b {fastmath = #arith.fastmath<arcp>} : f32
  return
}

// CHECK-LABEL: @choices(
func.func @choices(%i: i64, %v: vector<[2]xf32>, %flag: i1, %flags: vector<[2]xi1>, %buffer: memref<4xf32>) {
  // CHECK-NEXT: %0 = arith.cmpi ult, %arg0, %arg0 : i64
  arith.cmpi ult, %i, %i : i64
  // CHECK-NEXT: %1 = arith.cmpi sge, %arg0, %arg0 : i64
  arith.cmpi "sge", %i, %i : i64
  // CHECK-NEXT: %2 = arith.cmpf une, %arg1, %arg1 fastmath<fast> : vector<[2]xf32>
  arith.cmpf une, %v, %v fastmath<fast> : vector<[2]xf32>
  // CHECK-NEXT: %3 = arith.cmpf false, %arg1, %arg1 : vector<[2]xf32>
  arith.cmpf false, %v, %v : vector<[2]xf32>
  // CHECK-NEXT: %4 = arith.select %arg2, %arg4, %arg4 : memref<4xf32>
  arith.select %flag, %buffer, %buffer : memref<4xf32>
  // CHECK-NEXT: %5 = arith.select %arg2, %arg1, %arg1 : vector<[2]xf32>
  arith.select %flag, %v, %v : i1, vector<[2]xf32>
  // CHECK-NEXT: %6 = arith.select %arg3, %arg1, %arg1 {note} : vector<[2]xi1>, vector<[2]xf32>
  arith.select %flags, %v, %v {note} : vector<[2]xi1>, vector<[2]xf32>
  return
}

// CHECK-LABEL: @casts(
func.func @casts(%i: i16, %f: f32, %t: tensor<2x?xi8>, %buffer: memref<4xi32>, %small: vector<4xf4E2M1FN>, %scale: f8E8M0FNU) {
  // CHECK-NEXT: %0 = arith.extsi %arg0 : i16 to i32
  arith.extsi %i : i16 to i32
  // CHECK-NEXT: %1 = arith.extui %arg2 : tensor<2x?xi8> to tensor<2x?xi64>
  arith.extui %t : tensor<2x?xi8> to tensor<2x?xi64>
  // CHECK-NEXT: %2 = arith.trunci %arg0 overflow<nsw> : i16 to i1
  arith.trunci %i overflow<nsw> : i16 to i1
  // CHECK-NEXT: %3 = arith.extf %arg1 : f32 to f64
  arith.extf %f : f32 to f64
  // CHECK-NEXT: %4 = arith.extf %arg1 fastmath<none> : f32 to f64
  arith.extf %f fastmath<none> : f32 to f64
  // CHECK-NEXT: %5 = arith.truncf %arg1 : f32 to bf16
  arith.truncf %f : f32 to bf16
  // CHECK-NEXT: %6 = arith.truncf %arg1 toward_zero fastmath<contract> : f32 to f16
  arith.truncf %f toward_zero fastmath<contract> : f32 to f16
  // CHECK-NEXT: %7 = arith.sitofp %arg0 : i16 to f32
  arith.sitofp %i : i16 to f32
  // CHECK-NEXT: %8 = arith.uitofp %arg0 : i16 to f16
  arith.uitofp %i : i16 to f16
  // CHECK-NEXT: %9 = arith.fptosi %arg1 : f32 to i8
  arith.fptosi %f : f32 to i8
  // CHECK-NEXT: %10 = arith.fptoui %arg1 : f32 to i64
  arith.fptoui %f : f32 to i64
  // CHECK-NEXT: %11 = arith.index_cast %arg3 : memref<4xi32> to memref<4xindex>
  arith.index_cast %buffer : memref<4xi32> to memref<4xindex>
  // CHECK-NEXT: %12 = arith.index_castui %arg0 : i16 to index
  arith.index_castui %i : i16 to index
  // CHECK-NEXT: %13 = arith.bitcast %arg1 : f32 to i32
  arith.bitcast %f : f32 to i32
  // CHECK-NEXT: %14 = arith.bitcast %arg3 : memref<4xi32> to memref<?xf32>
  arith.bitcast %buffer : memref<4xi32> to memref<?xf32>
  // CHECK-NEXT: %15 = arith.scaling_extf %arg4, %arg5 : vector<4xf4E2M1FN>, f8E8M0FNU to vector<4xf32>
  arith.scaling_extf %small, %scale : vector<4xf4E2M1FN>, f8E8M0FNU to vector<4xf32>
  // CHECK-NEXT: %16 = arith.scaling_truncf %arg1, %arg5 upward fastmath<nnan> : f32, f8E8M0FNU to f4E2M1FN
  arith.scaling_truncf %f, %scale upward fastmath<nnan> : f32, f8E8M0FNU to f4E2M1FN
  return
}

// CHECK-LABEL: @multiples_of_vscale(
func.func @multiples_of_vscale(%n: index) {
  // CHECK-NEXT: %vscale = vector.vscale
  %scale = vector.vscale
  // CHECK-NEXT: %c4 = arith.constant 4 : index
  %four = arith.constant 4 : index
  // CHECK-NEXT: %c4_vscale = arith.muli %vscale, %c4 : index
  arith.muli %scale, %four : index
  // CHECK-NEXT: %c4_vscale_0 = arith.muli %c4, %vscale : index
  arith.muli %four, %scale : index
  // CHECK-NEXT: %0 = arith.muli %vscale, %arg0 : index
  arith.muli %scale, %n : index
  // CHECK-NEXT: %1 = arith.muli %c4, %arg0 : index
  arith.muli %four, %n : index
  return
}
