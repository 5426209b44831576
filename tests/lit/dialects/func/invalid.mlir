// Each rule that the func dialect's verifiers hold ops to.
// RUN: pyopt %s --split-input-file --verify-diagnostics

// expected-error @below {{has no body, so it must be declared private}}
func.func @f()

// -----

// expected-error @below {{must name all of its arguments or none of them}}
func.func private @f(%a: i1, i1)

// -----

// expected-error @below {{which 'plain' lacks}}
func.func private @f(i1 {plain})

// -----

// expected-error @below {{but its entry block takes ()}}
"func.func"() <{function_type = (i1) -> (), sym_name = "f"}> ({ func.return }) : () -> ()

// -----

// expected-note @below {{the function is declared here}}
func.func @f(%x: i32) -> i64 {
// expected-error @below {{gives (i32), but @f returns (i64)}}
  return %x : i32
}

// -----

func.func @f(%x: i32) {
  // expected-error @below {{the block ends with 'arith.addi', which is not a terminator}}
  %y = arith.addi %x, %x : i32
}

// -----

func.func private @helper()
func.func @f(%x: i32) {
  // expected-error @below {{refers to @helpr, which is not defined; did you mean '@helper'?}}
  call @helpr() : () -> ()
  return
}

// -----

// expected-note @below {{it is declared here}}
func.func private @g()
func.func @f(%x: i32) {
  // expected-error @below {{uses @g as (i32) -> (), but its type is () -> ()}}
  call @g(%x) : (i32) -> ()
  return
}

// -----

// expected-note @below {{it is defined here}}
%outer = arith.constant 1 : i32
func.func @f(%x: i32) {
  // expected-error @below {{from outside func.func, whose body is isolated}}
  %y = arith.addi %outer, %x : i32
  return
}

// -----

// expected-error @below {{takes 'sym_visibility' from its header}}
func.func @hidden() attributes {sym_visibility = "private"}

// -----

// expected-error @below {{has an empty body; end it with 'return'}}
func.func private @hollow() {}
