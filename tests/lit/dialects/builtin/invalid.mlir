// Each rule that the builtin dialect's verifiers hold ops to.
// RUN: pyopt %s --split-input-file --verify-diagnostics

// expected-error @below {{which 'plain' lacks}}
module attributes {plain} {}

// -----

// expected-error @below {{takes no block arguments}}
module {
^bb0(%x: i1):
}

// -----

// expected-note @below {{it was first defined here}}
func.func private @f()
// expected-error @below {{symbol '@f' is defined twice}}
func.func private @f()

// -----

// expected-error @below {{needs at least one result}}
"builtin.unrealized_conversion_cast"() : () -> ()
