"""--affine-loop-fusion: merges affine loops on buffers, and then shrinks the buffers between them.

    %t = memref.alloc() : memref<64xf32>            %t = memref.alloc() : memref<2xf32>
    affine.for %i = 0 to 64 {                       affine.for %i = 0 to 64 {
      %t[%i] = ...                                    %t[%i mod 2] = ...
    }                                       =>        affine.if %i >= 1 {
    affine.for %j = 0 to 63 {                           ... = %t[(%i - 1) mod 2] + %t[%i mod 2]
      ... = %t[%j] + %t[%j + 1]                       }
    }                                               }

Loops are merged one level at a time. Once two loops are one, the loops inside them stand side by side and get their
turn, so a pair of nests ends merged as deeply as its dependences allow. No iteration is ever computed twice.

`behaviour` says what an op does, `planning` decides whether two loops can be one, and `merging` makes them so.
`contraction` shrinks a buffer, and `driver` picks the pairs.
"""
