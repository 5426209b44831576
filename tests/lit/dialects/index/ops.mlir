// Every op of the dialect is read, and printed as mlir-opt prints it, also after a trip through generic form.
// RUN: pyopt %s --mlir-print-local-scope | FileCheck %s
// RUN: pyopt %s --mlir-print-op-generic | pyopt --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: @arithmetic(
func.func @arithmetic(%a: index, %b: index) {
  // CHECK-NEXT: %0 = index.add %arg0, %arg1
  index.add %a, %b
  // CHECK-NEXT: %1 = index.sub %arg0, %arg1
  index.sub %a, %b
  // CHECK-NEXT: %2 = index.mul %arg0, %arg1
  index.mul %a, %b
  // CHECK-NEXT: %3 = index.divs %arg0, %arg1
  index.divs %a, %b
  // CHECK-NEXT: %4 = index.divu %arg0, %arg1
  index.divu %a, %b
  // CHECK-NEXT: %5 = index.ceildivs %arg0, %arg1
  index.ceildivs %a, %b
  // CHECK-NEXT: %6 = index.ceildivu %arg0, %arg1
  index.ceildivu %a, %b
  // CHECK-NEXT: %7 = index.floordivs %arg0, %arg1
  index.floordivs %a, %b
  // CHECK-NEXT: %8 = index.rems %arg0, %arg1
  index.rems %a, %b
  // CHECK-NEXT: %9 = index.remu %arg0, %arg1
  index.remu %a, %b
  // CHECK-NEXT: %10 = index.maxs %arg0, %arg1
  index.maxs %a, %b
  // CHECK-NEXT: %11 = index.maxu %arg0, %arg1
  index.maxu %a, %b
  // CHECK-NEXT: %12 = index.mins %arg0, %arg1
  index.mins %a, %b
  // CHECK-NEXT: %13 = index.minu %arg0, %arg1
  index.minu %a, %b
  // CHECK-NEXT: %14 = index.shl %arg0, %arg1
  index.shl %a, %b
  // CHECK-NEXT: %15 = index.shrs %arg0, %arg1
  index.shrs %a, %b
  // CHECK-NEXT: %16 = index.shru %arg0, %arg1
  index.shru %a, %b
  // CHECK-NEXT: %17 = index.and %arg0, %arg1
  index.and %a, %b
  // CHECK-NEXT: %18 = index.or %arg0, %arg1
  index.or %a, %b
  // CHECK-NEXT: %19 = index.xor %arg0, %arg1
  index.xor %a, %b
  // CHECK-NEXT: %20 = index.cmp ule(%arg0, %arg1) {note}
  index.cmp ule(%a, %b) {note}
  return
}

// CHECK-LABEL: @constants_and_casts(
func.func @constants_and_casts(%a: index, %n: ui16) {
  // CHECK-NEXT: %idx0 = index.constant 0
  index.constant 0
  // CHECK-NEXT: %idx-12 = index.constant {note} -12
  index.constant {note} -12
  // CHECK-NEXT: %false = index.bool.constant false
  index.bool.constant false
  // CHECK-NEXT: %0 = index.sizeof
  index.sizeof
  // CHECK-NEXT: %1 = index.casts %arg0 : index to i32
  index.casts %a : index to i32
  // CHECK-NEXT: %2 = index.castu %arg1 : ui16 to index
  index.castu %n : ui16 to index
  return
}
