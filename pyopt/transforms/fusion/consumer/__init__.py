"""Consumer fusion: computes the users of a tiled loop's results inside the loop, tile by tile.

    %r = for %i iter_args(%o = %e) {              %s = for %i iter_args(%o = %e) {
      %tile = matmul ...                            %tile = matmul ...
      yield insert_slice %tile into %o[%i]    =>    %sum = add %tile, extract_slice %b[%i]
    }                                               yield insert_slice %sum into %o[%i]
    %s = add %r, %b                               }

It works one loop at a time, from the outside in. `planning` decides for all of a loop's consumers, reading only, and
`rewriting` moves them. A consumer that has entered a loop may then follow an inner loop, and is planned again there.
"""
