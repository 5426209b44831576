"""Loop-invariant code motion: what is the same in every iteration is done once, before the loop.

    affine.for %j = 0 to 64 {                        %a = affine.load %A[%i]
      %a = affine.load %A[%i]                        %s = arith.mulf %alpha, %a
      %s = arith.mulf %alpha, %a              =>     affine.for %j = 0 to 64 {
      affine.store %s, %C[%i, %j]                      affine.store %s, %C[%i, %j]
    }                                                }

Start with `planner`, which finds how far out each op may go, by the rules in `memory`, `safety` and `scratch`. `moves`
carries its plan out. When nothing more can move, `promotion` keeps accumulators in iter_args, and a nest whose
buffers may overlap is copied by `transforms.versioning`. `hoist` is the primitive that takes one nest through these
steps, and `passes` calls it for four flags, which differ only in their `policy`.
"""
