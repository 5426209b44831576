// Each rule of the dialect refuses an op that breaks it, and says why.
// RUN: pyopt %s --split-input-file --verify-diagnostics=only-expected

func.func @f(%i: index) {
  // expected-error @+1 {{needs operand 'lhs' to be a signless integer, or a vector of that, but it is index}}
  llvm.add %i, %i : index
  return
}

// -----

func.func @f(%n: i32) {
  // expected-error @+1 {{has no flag 'exact'}}
  llvm.add %n, %n overflow<exact> : i32
  return
}

// -----

func.func @f(%n: i32) {
  // expected-error @+1 {{has no predicate 'olt'}}
  llvm.icmp "olt" %n, %n : i32
  return
}

// -----

func.func @f(%n: i32) {
  // expected-error @+1 {{needs i8 to be wider than i32}}
  llvm.sext %n : i32 to i8
  return
}

// -----

func.func @f(%s: !llvm.struct<(i8, ptr)>) {
  // expected-error @+1 {{has the index 2, which is outside of !llvm.struct<(i8, ptr)>}}
  llvm.extractvalue %s[2] : !llvm.struct<(i8, ptr)>
  return
}

// -----

func.func @f(%s: !llvm.struct<(i8, ptr)>) {
  // expected-error @+1 {{cannot index into !llvm.ptr}}
  llvm.extractvalue %s[1, 0] : !llvm.struct<(i8, ptr)>
  return
}

// -----

func.func @f(%p: !llvm.ptr) {
  // expected-error @+1 {{which does not fit in 32 bits}}
  llvm.getelementptr %p[4294967296] : (!llvm.ptr) -> !llvm.ptr, i8
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{expected an integer, but found 'f32'}}
  llvm.mlir.zero : !llvm.ptr<f32>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{an opaque struct needs a name}}
  llvm.mlir.undef : !llvm.struct<opaque>
  return
}

// -----

// expected-error @+1 {{takes '...' only after the last argument}}
llvm.func @f(..., i32)

// -----

// expected-error @+1 {{can have one result at most}}
llvm.func @f() -> (i32, i32)

// -----

// expected-error @+1 {{has no keyword 'intrenal'; did you mean 'internal'}}
llvm.func intrenal @f()

// -----

llvm.func @f() -> i32 {
  // expected-error @+1 {{gives (), but @f returns (i32)}}
  llvm.return
}

// -----

func.func @f() {
  // expected-error @+1 {{calls @f, which is not an llvm.func}}
  llvm.call @f() : () -> ()
  return
}

// -----

llvm.func @g(i32, ...)
llvm.func @f() {
  // expected-error @+1 {{uses @g as () -> (), but its type is !llvm.func<void (i32, ...)>}}
  llvm.call @g() vararg(!llvm.func<void (i32, ...)>) : () -> ()
  llvm.return
}

// -----

func.func @f() {
  // expected-error @+1 {{refers to @g, which is not defined}}
  llvm.mlir.addressof @g : !llvm.ptr
  return
}

// -----

// expected-error @+1 {{holds a string, so its type must be !llvm.array<2 x i8>}}
llvm.mlir.global @g("ab") : i32

// -----

// expected-error @+1 {{needs its region to return i64}}
llvm.mlir.global @g() : i64 {
  %zero = llvm.mlir.zero : i32
  llvm.return %zero : i32
}
