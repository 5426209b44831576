"""A subset that a loop takes out of an iter_arg and puts back in every iteration becomes an iter_arg of its own.

                                                     %s0 = tensor.extract_slice %T[2] [4] [1]
    %r = scf.for ... iter_args(%t = %T) {            %r:2 = scf.for ... iter_args(%t = %T, %s = %s0) {
      %s = tensor.extract_slice %t[2] [4] [1]   =>     %u = update(%s)
      %u = update(%s)                                  scf.yield %t, %u
      %n = tensor.insert_slice %u into %t[2]...      }
      scf.yield %n                                   %n = tensor.insert_slice %r#1 into %r#0[2] [4] [1]
    }

`chain` follows the tensor or vector through the body, and `pairs` decides which extractions and insertions may leave.
`hoist` has the primitive and the pass, which take loops innermost first, so that a pair goes on through a nest.
"""
