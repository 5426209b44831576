// Every op of the dialect is read, and printed as mlir-opt prints it, also after a trip through generic form.
// RUN: pyopt %s --split-input-file --mlir-print-op-generic | pyopt --split-input-file --mlir-print-local-scope \
// RUN:   | FileCheck %s

// CHECK:      func.func @integers(%arg0: i32, %arg1: vector<4xi8>, %arg2: !llvm.ptr, %arg3: i1) {
// CHECK-NEXT: %0 = llvm.add %arg0, %arg0 : i32
// CHECK-NEXT: %1 = llvm.sub %arg0, %arg0 overflow<nsw> : i32
// CHECK-NEXT: %2 = llvm.mul %arg1, %arg1 overflow<nsw, nuw> : vector<4xi8>
// CHECK-NEXT: %3 = llvm.shl %arg0, %arg0 {a.note} : i32
// CHECK-NEXT: %4 = llvm.udiv exact %arg0, %arg0 : i32
// CHECK-NEXT: %5 = llvm.sdiv %arg0, %arg0 : i32
// CHECK-NEXT: %6 = llvm.urem %arg0, %arg0 : i32
// CHECK-NEXT: %7 = llvm.srem %arg0, %arg0 : i32
// CHECK-NEXT: %8 = llvm.lshr exact %arg0, %arg0 : i32
// CHECK-NEXT: %9 = llvm.ashr %arg0, %arg0 : i32
// CHECK-NEXT: %10 = llvm.and %arg0, %arg0 : i32
// CHECK-NEXT: %11 = llvm.or disjoint %arg0, %arg0 : i32
// CHECK-NEXT: %12 = llvm.xor %arg0, %arg0 : i32
// CHECK-NEXT: %13 = llvm.icmp "slt" %arg1, %arg1 : vector<4xi8>
// CHECK-NEXT: %14 = llvm.icmp "ne" %arg2, %arg2 {a.note} : !llvm.ptr
// CHECK-NEXT: %15 = llvm.select %arg3, %arg2, %arg2 : i1, !llvm.ptr
// CHECK-NEXT: %16 = llvm.freeze %arg0 : i32
// CHECK-NEXT: %17 = llvm.intr.smin(%arg0, %arg0) : (i32, i32) -> i32
// CHECK-NEXT: %18 = llvm.intr.smax(%arg0, %arg0) : (i32, i32) -> i32
// CHECK-NEXT: %19 = llvm.intr.umin(%arg0, %arg0) : (i32, i32) -> i32
// CHECK-NEXT: %20 = llvm.intr.umax(%arg0, %arg0) : (i32, i32) -> i32
// CHECK-NEXT: return
// CHECK-NEXT: }
func.func @integers(%n: i32, %v: vector<4xi8>, %p: !llvm.ptr, %c: i1) {
  llvm.add %n, %n : i32
  llvm.sub %n, %n overflow<nsw> : i32
  llvm.mul %v, %v overflow<nuw, nsw> : vector<4xi8>
  llvm.shl %n, %n overflow<none> {a.note} : i32
  llvm.udiv exact %n, %n : i32
  llvm.sdiv %n, %n : i32
  llvm.urem %n, %n : i32
  llvm.srem %n, %n : i32
  llvm.lshr exact %n, %n : i32
  llvm.ashr %n, %n : i32
  llvm.and %n, %n : i32
  llvm.or disjoint %n, %n : i32
  llvm.xor %n, %n : i32
  llvm.icmp "slt" %v, %v : vector<4xi8>
  llvm.icmp "ne" %p, %p {a.note} : !llvm.ptr
  llvm.select %c, %p, %p : i1, !llvm.ptr
  llvm.freeze %n : i32
  llvm.intr.smin(%n, %n) : (i32, i32) -> i32
  llvm.intr.smax(%n, %n) : (i32, i32) -> i32
  llvm.intr.umin(%n, %n) : (i32, i32) -> i32
  llvm.intr.umax(%n, %n) : (i32, i32) -> i32
  return
}

// -----

// CHECK:      func.func @floats(%arg0: f32) {
// CHECK-NEXT: %0 = llvm.fadd %arg0, %arg0 : f32
// CHECK-NEXT: %1 = llvm.fsub %arg0, %arg0 {fastmathFlags = #llvm.fastmath<nnan, reassoc>} : f32
// CHECK-NEXT: %2 = llvm.fmul %arg0, %arg0 {fastmathFlags = #llvm.fastmath<fast>} : f32
// CHECK-NEXT: %3 = llvm.fdiv %arg0, %arg0 : f32
// CHECK-NEXT: %4 = llvm.frem %arg0, %arg0 : f32
// CHECK-NEXT: %5 = llvm.fneg %arg0 : f32
// CHECK-NEXT: %6 = llvm.fcmp "_true" %arg0, %arg0 : f32
// CHECK-NEXT: %7 = llvm.fcmp "olt" %arg0, %arg0 {fastmathFlags = #llvm.fastmath<nnan>} : f32
// CHECK-NEXT: %8 = llvm.intr.fabs(%arg0) : (f32) -> f32
// CHECK-NEXT: %9 = llvm.intr.sqrt(%arg0) {fastmathFlags = #llvm.fastmath<afn>} : (f32) -> f32
// CHECK-NEXT: %10 = llvm.intr.exp(%arg0) : (f32) -> f32
// CHECK-NEXT: %11 = llvm.intr.exp2(%arg0) : (f32) -> f32
// CHECK-NEXT: %12 = llvm.intr.log(%arg0) : (f32) -> f32
// CHECK-NEXT: %13 = llvm.intr.log2(%arg0) : (f32) -> f32
// CHECK-NEXT: %14 = llvm.intr.log10(%arg0) : (f32) -> f32
// CHECK-NEXT: %15 = llvm.intr.sin(%arg0) : (f32) -> f32
// CHECK-NEXT: %16 = llvm.intr.cos(%arg0) : (f32) -> f32
// CHECK-NEXT: %17 = llvm.intr.floor(%arg0) : (f32) -> f32
// CHECK-NEXT: %18 = llvm.intr.ceil(%arg0) : (f32) -> f32
// CHECK-NEXT: %19 = llvm.intr.pow(%arg0, %arg0) : (f32, f32) -> f32
// CHECK-NEXT: %20 = llvm.intr.copysign(%arg0, %arg0) : (f32, f32) -> f32
// CHECK-NEXT: %21 = llvm.intr.minnum(%arg0, %arg0) : (f32, f32) -> f32
// CHECK-NEXT: %22 = llvm.intr.maxnum(%arg0, %arg0) : (f32, f32) -> f32
// CHECK-NEXT: %23 = llvm.intr.minimum(%arg0, %arg0) : (f32, f32) -> f32
// CHECK-NEXT: %24 = llvm.intr.maximum(%arg0, %arg0) : (f32, f32) -> f32
// CHECK-NEXT: %25 = llvm.intr.fma(%arg0, %arg0, %arg0) : (f32, f32, f32) -> f32
// CHECK-NEXT: %26 = llvm.intr.fmuladd(%arg0, %arg0, %arg0) : (f32, f32, f32) -> f32
// CHECK-NEXT: return
// CHECK-NEXT: }
func.func @floats(%x: f32) {
  llvm.fadd %x, %x : f32
  llvm.fsub %x, %x {fastmathFlags = #llvm.fastmath<reassoc, nnan>} : f32
  llvm.fmul %x, %x {fastmathFlags = #llvm.fastmath<fast>} : f32
  llvm.fdiv %x, %x {fastmathFlags = #llvm.fastmath<none>} : f32
  llvm.frem %x, %x : f32
  llvm.fneg %x : f32
  llvm.fcmp "_true" %x, %x : f32
  llvm.fcmp "olt" %x, %x {fastmathFlags = #llvm.fastmath<nnan>} : f32
  llvm.intr.fabs(%x) : (f32) -> f32
  llvm.intr.sqrt(%x) {fastmathFlags = #llvm.fastmath<afn>} : (f32) -> f32
  llvm.intr.exp(%x) : (f32) -> f32
  llvm.intr.exp2(%x) : (f32) -> f32
  llvm.intr.log(%x) : (f32) -> f32
  llvm.intr.log2(%x) : (f32) -> f32
  llvm.intr.log10(%x) : (f32) -> f32
  llvm.intr.sin(%x) : (f32) -> f32
  llvm.intr.cos(%x) : (f32) -> f32
  llvm.intr.floor(%x) : (f32) -> f32
  llvm.intr.ceil(%x) : (f32) -> f32
  llvm.intr.pow(%x, %x) : (f32, f32) -> f32
  llvm.intr.copysign(%x, %x) : (f32, f32) -> f32
  llvm.intr.minnum(%x, %x) : (f32, f32) -> f32
  llvm.intr.maxnum(%x, %x) : (f32, f32) -> f32
  llvm.intr.minimum(%x, %x) : (f32, f32) -> f32
  llvm.intr.maximum(%x, %x) : (f32, f32) -> f32
  llvm.intr.fma(%x, %x, %x) : (f32, f32, f32) -> f32
  llvm.intr.fmuladd(%x, %x, %x) : (f32, f32, f32) -> f32
  return
}

// -----

// CHECK:      func.func @casts(%arg0: i32, %arg1: f32, %arg2: !llvm.ptr) {
// CHECK-NEXT: %0 = llvm.bitcast %arg0 : i32 to f32
// CHECK-NEXT: %1 = llvm.addrspacecast %arg2 : !llvm.ptr to !llvm.ptr<3>
// CHECK-NEXT: %2 = llvm.inttoptr %arg0 : i32 to !llvm.ptr
// CHECK-NEXT: %3 = llvm.inttoptr %arg0 dereferenceable<bytes = 4, mayBeNull = true> : i32 to !llvm.ptr
// CHECK-NEXT: %4 = llvm.ptrtoint %arg2 : !llvm.ptr to i64
// CHECK-NEXT: %5 = llvm.sext %arg0 : i32 to i64
// CHECK-NEXT: %6 = llvm.zext nneg %arg0 : i32 to i64
// CHECK-NEXT: %7 = llvm.trunc %arg0 overflow<nuw> : i32 to i8
// CHECK-NEXT: %8 = llvm.sitofp %arg0 : i32 to f32
// CHECK-NEXT: %9 = llvm.uitofp %arg0 : i32 to f32
// CHECK-NEXT: %10 = llvm.fptosi %arg1 : f32 to i32
// CHECK-NEXT: %11 = llvm.fptoui %arg1 : f32 to i32
// CHECK-NEXT: %12 = llvm.fpext %arg1 : f32 to f64
// CHECK-NEXT: %13 = llvm.fptrunc %arg1 : f32 to f16
// CHECK-NEXT: return
// CHECK-NEXT: }
func.func @casts(%n: i32, %x: f32, %p: !llvm.ptr<0>) {
  llvm.bitcast %n : i32 to f32
  llvm.addrspacecast %p : !llvm.ptr to !llvm.ptr<3>
  llvm.inttoptr %n : i32 to !llvm.ptr
  llvm.inttoptr %n dereferenceable<bytes = 4, mayBeNull = true> : i32 to !llvm.ptr
  llvm.ptrtoint %p : !llvm.ptr to i64
  llvm.sext %n : i32 to i64
  llvm.zext nneg %n : i32 to i64
  llvm.trunc %n overflow<nuw> : i32 to i8
  llvm.sitofp %n : i32 to f32
  llvm.uitofp %n : i32 to f32
  llvm.fptosi %x : f32 to i32
  llvm.fptoui %x : f32 to i32
  llvm.fpext %x : f32 to f64
  llvm.fptrunc %x : f32 to f16
  return
}

// -----

// CHECK:      func.func @aggregates(%arg0: i64, %arg1: vector<4xi64>, %arg2: !llvm.struct<"pair", packed (i8, struct<"hidden", opaque>)>, %arg3: !llvm.struct<()>, %arg4: !llvm.array<1 x target<"a.b", i32, 1>>) {
// CHECK-NEXT: %0 = llvm.mlir.constant(1 : index) : i64
// CHECK-NEXT: %1 = llvm.mlir.constant(1 : i64) : i64
// CHECK-NEXT: %2 = llvm.mlir.constant(dense<1.000000e+00> : vector<4xf32>) {a.note} : vector<4xf32>
// CHECK-NEXT: %3 = llvm.mlir.constant("ab") : !llvm.array<2 x i8>
// CHECK-NEXT: %4 = llvm.mlir.zero : !llvm.ptr
// CHECK-NEXT: %5 = llvm.mlir.poison : i8
// CHECK-NEXT: %6 = llvm.mlir.none : !llvm.token
// CHECK-NEXT: %7 = llvm.mlir.undef : !llvm.struct<(ptr, ptr<1>, array<2 x i64>)>
// CHECK-NEXT: %8 = llvm.insertvalue %arg0, %7[2, 1] : !llvm.struct<(ptr, ptr<1>, array<2 x i64>)>
// CHECK-NEXT: %9 = llvm.extractvalue %8[2] : !llvm.struct<(ptr, ptr<1>, array<2 x i64>)>
// CHECK-NEXT: %10 = llvm.extractelement %arg1[%arg0 : i64] : vector<4xi64>
// CHECK-NEXT: %11 = llvm.insertelement %arg0, %arg1[%arg0 : i64] : vector<4xi64>
// CHECK-NEXT: %12 = llvm.shufflevector %arg1, %arg1 [0, 7, -1] : vector<4xi64>
// CHECK-NEXT: return
// CHECK-NEXT: }
!descriptor = !llvm.struct<(!llvm.ptr, ptr<1>, array<2 x i64>)>
func.func @aggregates(%n: i64, %v: vector<4xi64>, %named: !llvm.struct<"pair", packed (i8, struct<"hidden", opaque>)>,
    %empty: !llvm.struct<()>, %other: !llvm.array<1 x target<"a.b", i32, 1>>) {
  llvm.mlir.constant(1 : index) : i64
  llvm.mlir.constant(1) : i64
  llvm.mlir.constant(dense<1.0> : vector<4xf32>) {a.note} : vector<4xf32>
  llvm.mlir.constant("ab") : !llvm.array<2 x i8>
  llvm.mlir.zero : !llvm.ptr
  llvm.mlir.poison : i8
  llvm.mlir.none : !llvm.token
  %empty_descriptor = llvm.mlir.undef : !descriptor
  %filled = llvm.insertvalue %n, %empty_descriptor[2, 1] : !descriptor
  llvm.extractvalue %filled[2] : !descriptor
  llvm.extractelement %v[%n : i64] : vector<4xi64>
  llvm.insertelement %n, %v[%n : i64] : vector<4xi64>
  llvm.shufflevector %v, %v [0, 7, -1] : vector<4xi64>
  return
}

// -----

// CHECK:      func.func @memory(%arg0: i64, %arg1: f32) {
// CHECK-NEXT: %0 = llvm.alloca %arg0 x f32 : (i64) -> !llvm.ptr
// CHECK-NEXT: %1 = llvm.alloca inalloca %arg0 x !llvm.array<4 x i8> {alignment = 8 : i64} : (i64) -> !llvm.ptr<5>
// CHECK-NEXT: %2 = llvm.getelementptr %0[%arg0] : (!llvm.ptr, i64) -> !llvm.ptr, f32
// CHECK-NEXT: %3 = llvm.getelementptr inbounds %0[-1, 1, %arg0] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.struct<(i8, array<4 x f32>)>
// CHECK-NEXT: %4 = llvm.getelementptr inbounds|nuw %0[0] : (!llvm.ptr) -> !llvm.ptr, f32
// CHECK-NEXT: %5 = llvm.getelementptr nusw|nuw %0[0] {a.note} : (!llvm.ptr) -> !llvm.ptr, f32
// CHECK-NEXT: %6 = llvm.load %0 : !llvm.ptr -> f32
// CHECK-NEXT: %7 = llvm.load volatile %0 atomic syncscope("agent") acquire invariant invariant_group {alignment = 4 : i64, nontemporal} : !llvm.ptr -> f32
// CHECK-NEXT: %8 = llvm.load %0 dereferenceable<bytes = 8> : !llvm.ptr -> !llvm.ptr
// CHECK-NEXT: llvm.store %arg1, %0 : f32, !llvm.ptr
// CHECK-NEXT: llvm.store volatile %arg1, %0 atomic seq_cst invariant_group {alignment = 4 : i64} : f32, !llvm.ptr
// CHECK-NEXT: return
// CHECK-NEXT: }
func.func @memory(%n: i64, %x: f32) {
  %p = llvm.alloca %n x f32 : (i64) -> !llvm.ptr
  llvm.alloca inalloca %n x !llvm.array<4 x i8> {alignment = 8 : i64} : (i64) -> !llvm.ptr<5>
  llvm.getelementptr %p[%n] : (!llvm.ptr, i64) -> !llvm.ptr, f32
  llvm.getelementptr inbounds %p[-1, 1, %n] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.struct<(i8, array<4 x f32>)>
  llvm.getelementptr inbounds|nuw %p[0] : (!llvm.ptr) -> !llvm.ptr, f32
  llvm.getelementptr nuw | nusw %p[0] {a.note} : (!llvm.ptr) -> !llvm.ptr, f32
  llvm.load %p : !llvm.ptr -> f32
  llvm.load volatile %p atomic syncscope("agent") acquire invariant invariant_group {alignment = 4 : i64, nontemporal}
      : !llvm.ptr -> f32
  llvm.load %p dereferenceable<bytes = 8> : !llvm.ptr -> !llvm.ptr
  llvm.store %x, %p : f32, !llvm.ptr
  llvm.store volatile %x, %p atomic seq_cst invariant_group {alignment = 4 : i64} : f32, !llvm.ptr
  return
}

// -----

// CHECK:      llvm.mlir.global external @plain() {addr_space = 0 : i32} : i32
// CHECK-NEXT: llvm.mlir.global private constant @text("%d\0A\00") {addr_space = 0 : i32}
// CHECK-NEXT: llvm.mlir.global internal hidden thread_local unnamed_addr @number(1.500000e+00 : f32) {addr_space = 3 : i32, alignment = 8 : i64} : f32
// CHECK-NEXT: llvm.mlir.global external local_unnamed_addr constant @pointer() {addr_space = 0 : i32, dso_local} : !llvm.ptr {
// CHECK-NEXT: %0 = llvm.mlir.addressof @text : !llvm.ptr
// CHECK-NEXT: llvm.return %0 : !llvm.ptr
// CHECK-NEXT: }
// CHECK-NEXT: llvm.mlir.global internal @typed("ab") {addr_space = 0 : i32}
// CHECK-NEXT: llvm.func @printf(!llvm.ptr {llvm.noalias}, ...) -> i32
// CHECK-NEXT: llvm.func @anything(...)
// CHECK-NEXT: llvm.func internal protected unnamed_addr fastcc @helper(%arg0: i32 {llvm.signext}) -> (i32 {llvm.signext}) attributes {no_inline, passthrough = ["cold"], sym_visibility = "private"} {
// CHECK-NEXT: llvm.return %arg0 : i32
// CHECK-NEXT: }
// CHECK-NEXT: llvm.func @sized() vscale_range(1, 16) attributes {frame_pointer = #llvm.framePointerKind<all>}
// CHECK-NEXT: llvm.func @main(%arg0: i32, %arg1: i1, ...) {
// CHECK-NEXT: %0 = llvm.mlir.addressof @text : !llvm.ptr
// CHECK-NEXT: %1 = llvm.mlir.addressof @helper : !llvm.ptr
// CHECK-NEXT: %2 = llvm.call @printf(%0, %arg0) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32) -> i32
// CHECK-NEXT: llvm.call @anything() vararg(!llvm.func<void (...)>) : () -> ()
// CHECK-NEXT: %3 = llvm.call fastcc tail @helper(%arg0) {fastmathFlags = #llvm.fastmath<nnan>, no_unwind} : (i32 {llvm.signext}) -> (i32 {llvm.signext})
// CHECK-NEXT: %4 = llvm.call %1(%arg0) : !llvm.ptr, (i32) -> i32
// CHECK-NEXT: llvm.call @sized() ["align"(%0, %arg0 : !llvm.ptr, i32), "cold"()] : () -> ()
// CHECK-NEXT: llvm.cond_br %arg1 weights([1, 9]), ^bb1(%arg0 : i32), ^bb3
// CHECK-NEXT: ^bb1(%5: i32):
// CHECK-NEXT: llvm.cond_br %arg1, ^bb1(%5 : i32), ^bb2 {a.note}
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: llvm.br ^bb4(%5 : i32)
// CHECK-NEXT: ^bb3:
// CHECK-NEXT: llvm.unreachable
// CHECK-NEXT: ^bb4(%6: i32):
// CHECK-NEXT: llvm.return
// CHECK-NEXT: }
llvm.mlir.global @plain() : i32
llvm.mlir.global private constant @text("%d\0A\00")
llvm.mlir.global internal hidden thread_local unnamed_addr @number(1.5 : f32) {addr_space = 3 : i32, alignment = 8 : i64} : f32
llvm.mlir.global external local_unnamed_addr constant @pointer() {dso_local} : !llvm.ptr {
  %text = llvm.mlir.addressof @text : !llvm.ptr
  llvm.return %text : !llvm.ptr
}
llvm.mlir.global internal @typed("ab") : !llvm.array<2 x i8>
llvm.func @printf(!llvm.ptr {llvm.noalias}, ...) -> i32
llvm.func @anything(...)
llvm.func internal protected unnamed_addr fastcc @helper(%x: i32 {llvm.signext}) -> (i32 {llvm.signext})
    attributes {no_inline, sym_visibility = "private", passthrough = ["cold"]} {
  llvm.return %x : i32
}
llvm.func @sized() vscale_range(1, 16) attributes {frame_pointer = #llvm.framePointerKind<all>}
llvm.func @main(%n: i32, %c: i1, ...) {
  %text = llvm.mlir.addressof @text : !llvm.ptr
  %helper = llvm.mlir.addressof @helper : !llvm.ptr
  llvm.call @printf(%text, %n) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32) -> i32
  llvm.call @anything() vararg(!llvm.func<void (...)>) : () -> ()
  llvm.call fastcc tail @helper(%n) {no_unwind, fastmathFlags = #llvm.fastmath<nnan>}
      : (i32 {llvm.signext}) -> (i32 {llvm.signext})
  llvm.call %helper(%n) : !llvm.ptr, (i32) -> i32
  llvm.call @sized() ["align"(%text, %n : !llvm.ptr, i32), "cold"()] : () -> ()
  llvm.cond_br %c weights([1, 9]), ^again(%n : i32), ^never
^again(%m: i32):
  llvm.cond_br %c, ^again(%m : i32), ^last {a.note}
^last:
  llvm.br ^done(%m : i32)
^never:
  llvm.unreachable
^done(%k: i32):
  llvm.return
}
