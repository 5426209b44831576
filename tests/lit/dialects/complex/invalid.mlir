// Each rule of the dialect refuses an op that breaks it, and says why.
// RUN: pyopt %s --split-input-file --verify-diagnostics=only-expected

func.func @f(%i: complex<i8>) {
  // expected-error @+1 {{needs operand 'lhs' to be a complex number of floats, but it is complex<i8>}}
  complex.add %i, %i : complex<i8>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{needs two numbers of type f32}}
  complex.constant [1.0, 2.0] : complex<f32>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{needs two numbers of type f64}}
  complex.constant [1.0] : complex<f64>
  return
}

// -----

func.func @f(%z: complex<f32>) {
  // expected-error @+1 {{to have the same number of bits}}
  complex.bitcast %z : complex<f32> to i32
  return
}

// -----

func.func @f(%n: i64) {
  // expected-error @+1 {{needs just one of i64 and f64 to be complex}}
  complex.bitcast %n : i64 to f64
  return
}

// -----

func.func @f(%z: complex<f32>) {
  // expected-error @+1 {{casts only integers, floats and complex numbers, not index}}
  complex.bitcast %z : complex<f32> to index
  return
}

// -----

func.func @f(%z: complex<f32>) {
  // expected-error @+1 {{the parts of a complex number must be floats}}
  complex.neg %z {a.b = #complex.number<:i8 1.0, 2.0>} : complex<f32>
  return
}

// -----

func.func @f(%z: complex<f32>) {
  // expected-error @+1 {{need a decimal point}}
  complex.neg %z {a.b = #complex.number<:f32 1, 2.0>} : complex<f32>
  return
}

// -----

func.func @f(%z: complex<f32>) {
  // expected-error @+1 {{has the type complex<f32>, not f32}}
  complex.neg %z {a.b = #complex.number<:f32 1.0, 2.0> : f32} : complex<f32>
  return
}
