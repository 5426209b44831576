"""Scalar replacement: a value that is at hand is not fetched from memory, and one that nobody fetches is not stored.

    affine.store %x, %A[%i]
    %a = affine.load %A[%i]                 %y = arith.mulf %x, %x
    %y = arith.mulf %a, %a           =>     affine.store %y, %A[%i]
    affine.store %y, %A[%i]

`redundancy` finds the loads and stores that can go, and `driver` removes them. An accumulator that one iteration hands
to the next is the job of `licm.promotion`.
"""
