"""Merges two loops with equal ranges into one.

    %a = forall %i { insert A(%i) at [%i] }                %b = forall %i {
    %b = forall %i { insert B(%a[%i]) at [%i] }      =>      insert B(A(%i)) at [%i]
                                                           }

The later loop's body moves to the end of the earlier one's. `planning` decides, reading only: with `passed_tensors`
for what the later loop reads of the earlier one's results, and `shared_memory` for their effects. `rewriting` applies
the plan. `primitive` merges two given loops, and `driver` is --fuse-loops.
"""
