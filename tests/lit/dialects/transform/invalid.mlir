// Each rule of the dialect refuses an op that breaks it, and says why.
// RUN: pyopt %s --split-input-file --verify-diagnostics

module attributes {transform.with_named_sequence} {
  transform.named_sequence @main(%h: !transform.any_op) {
    // expected-error @+1 {{needs 3 results: the tiled op and 2 loops, but has 2}}
    %t:2 = transform.structured.tile_using_for %h tile_sizes [2, 0, 4] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @main(%h: !transform.any_op) {
    // expected-error @+1 {{needs 'tile_interchange' to be a permutation, but it is [1, 1]}}
    %t = transform.structured.fuse %h interchange [1, 1] : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @main(%h: !transform.any_op) {
    // expected-error @+1 {{gives 'tile_sizes' twice}}
    %t:2 = transform.structured.fuse %h tile_sizes [1] tile_sizes [2] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @main(%h: !transform.any_op) {
    // expected-error @+1 {{takes no 'num_threads'}}
    %t:2 = transform.structured.fuse %h num_threads [1] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @main(%h: !transform.any_op) {
    // expected-error @+1 {{needs 'num_threads' or 'tile_sizes'}}
    %t:2 = transform.structured.tile_using_forall %h : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @main(%h: !transform.any_op) {
    // expected-error @+1 {{takes no scalable size such as [4]}}
    %t:2 = transform.structured.tile_using_forall %h tile_sizes [[4]] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @main(%h: !transform.any_op) {
    // expected-error @+1 {{has 0 handles for 1 dynamic size in 'vector_sizes'}}
    "transform.structured.vectorize"(%h) <{static_vector_sizes = array<i64: -9223372036854775808>}> : (!transform.any_op) -> ()
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @main(%h: !transform.any_op) {
    // expected-error @+1 {{has 1 multiple for 2 padding dimensions}}
    %t:3 = transform.structured.pad %h pad_to_multiple_of [4] {padding_dimensions = [0, 1]} : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @main(%h: !transform.any_op) {
    // expected-error @+1 {{needs 'copy_back_op' to be one of}}
    %t:3 = transform.structured.pad %h {copy_back_op = "memref.copy"} : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @main(%h: !transform.any_op) {
    // expected-error @+1 {{needs operand 'target' to be !transform.op<"scf.for">}}
    %t:2 = transform.loop.peel %h : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @main(%h: !transform.any_op) {
    // expected-error @+1 {{needs operand 'target' to be a handle to values}}
    %t = transform.get_defining_op %h : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @main(%h: !transform.any_op) {
    // expected-error @+1 {{needs 'propagate' or 'suppress' here, not 'ignore'}}
    transform.include @main failures(ignore) (%h) : (!transform.any_op) -> ()
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @main(%h: !transform.any_op) {
    // expected-error @+1 {{refers to @mian, which is not defined; did you mean '@main'?}}
    transform.include @mian failures(suppress) (%h) : (!transform.any_op) -> ()
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @main(%h: !transform.any_op) {
    // expected-error @+1 {{needs 'overflow_result' to be the index of one of its 1 result}}
    %t = transform.split_handle %h {overflow_result = 1} : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @main(%h: !transform.any_op) {
    // expected-error @+1 {{has the operands (!transform.any_op), but its block takes ()}}
    transform.foreach %h : !transform.any_op {
    }
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @main(%h: !transform.any_op) {
    // expected-error @+1 {{needs its block to take a handle to its root}}
    transform.sequence failures(suppress) {
    }
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @main(%h: !transform.any_op) {
    // expected-error @+1 {{gives the option 'a' twice}}
    %t = transform.apply_registered_pass "cse" with options = {a = 1, "a" = 2} to %h : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  // expected-note @+1 {{it is declared here}}
  transform.named_sequence private @sized(!transform.param<i64>)
  transform.named_sequence @main(%h: !transform.any_op) {
    // expected-error @+1 {{passes (!transform.any_op), but @sized takes (!transform.param<i64>)}}
    transform.include @sized failures(suppress) (%h) : (!transform.any_op) -> ()
    transform.yield
  }
}

// -----

module {
  // expected-error @+1 {{must stand in a `module attributes {transform.with_named_sequence}`}}
  transform.named_sequence private @main()
}
