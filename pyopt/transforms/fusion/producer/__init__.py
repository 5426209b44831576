"""Producer fusion: computes a slice of an op's result inside the loop that extracts it.

    %e = exp %a                                  for %i iter_args(%o = %c) {
    %z = fill 0 outs(%c)                           %e = exp (extract_slice %a[%i])
    for %i iter_args(%o = %z) {            =>      %z = fill 0 outs(extract_slice %o[%i])
      ... extract_slice %e[%i] ...                 ... %e ...
      ... extract_slice %o[%i] ...                 ... %z ...
    }                                            }

`planning` decides for one op, reading only. It asks `sliced` about the slices of the op's results, and `carried` about
the loops that start from one. `rewriting` makes the copies.
"""
