// Each rule of the dialect refuses an op that breaks it, and says why.
// RUN: pyopt %s --split-input-file --verify-diagnostics=only-expected

// expected-error @+1 {{needs an initial value, since it is not mutable}}
ml_program.global private @g : i32

// -----

func.func @f() {
  // expected-error @+1 {{refers to @g, which is not defined}}
  ml_program.global_load @g : i32
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{refers to @f, which is not an ml_program.global}}
  ml_program.global_load @f : i32
  return
}

// -----

ml_program.global private @g(1 : i32) : i32
func.func @f(%x: i32) {
  // expected-error @+1 {{stores to @g, which is not mutable}}
  ml_program.global_store @g = %x : i32
  return
}

// -----

ml_program.global private mutable @g(1 : i32) : i32
func.func @f(%x: i32) {
  // expected-error @+1 {{takes @g for a constant, but it is mutable}}
  ml_program.global_load_const @g : i32
  return
}

// -----

ml_program.global private @g(1 : i32) : i32
func.func @f(%x: i32) {
  // expected-error @+1 {{uses @g as i64, but its type is i32}}
  ml_program.global_load @g : i64
  return
}

// -----

ml_program.func @f() -> i32 {
  // expected-error @+1 {{gives (), but @f returns (i32)}}
  ml_program.return
}
