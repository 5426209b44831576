"""--linalg-vectorize: turns structured ops into vector ops, with accumulators in registers across reduction loops.

    %z = fill 0 outs(%t)                          %c = for %k iter_args(%acc = dense<0.0> : vector<6x16xf32>) {
    %c = matmul ins(%a, %b) outs(%z)      =>        yield %acc + broadcast(%a[0:6, %k]) * transfer_read %b[%k, 0:16]
    %r = tanh ins(%c) outs(%o)                    }
                                                  %r = transfer_write (tanh %c), %o

`nest` decides whether an op can run on vectors, and `register_tile` which of its loops the vectors run along. `loops`
then writes the op out: `vectors` moves the elements of a tile, and `body` computes with them.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import Final, NamedTuple

from pyopt.dialects.tensor.views import Pad
from pyopt.ir.core import Operation, Value
from pyopt.transforms.remarks import Refusal, Remarks
from pyopt.transforms.scheduling.context import Context
from pyopt.transforms.structured import fill_value, linalg_ops
from pyopt.transforms.target import TargetOptions
from pyopt.transforms.unused import erase_unused
from pyopt.transforms.vectorize.body import runs_lane_by_lane
from pyopt.transforms.vectorize.loops import Held, Plan, replace_with_vectors
from pyopt.transforms.vectorize.nest import Nest, read_nest
from pyopt.transforms.vectorize.pads import vectorize_pad
from pyopt.transforms.vectorize.register_tile import choose_register_tile

_MOST_SINGLE_LANES: Final = 1024


class Vectorized(NamedTuple):
    ops: list[Operation]
    """Those that stand in its place."""


def run(root: Operation, options: TargetOptions, remarks: Remarks) -> bool:
    context, target = Context(remarks), options.processor()
    ops = linalg_ops(root.walk())
    held: dict[Value, Held] = {}
    changed = False
    # Fills come last: most are not needed once their users start from the scalar.
    for op in sorted(ops, key=lambda op: bool(op.results and fill_value(op.results[0]))):
        if changed and op.results and op.is_unused and fill_value(op.results[0]):
            continue
        nest = read_nest(context, op)
        if isinstance(nest, Refusal):
            remarks.missed("vectorized", op, nest)
            continue
        tile = choose_register_tile(nest, target, options.reassociate)
        remarks.applied("vectorized", op, f"as {tile.describe()}")
        replace_with_vectors(context, Plan(nest, tile.sizes), held)
        changed = True
    if changed:
        erase_unused(root)
    return changed


def vectorize(context: Context, op: Operation, vector_sizes: Sequence[int] | None = None) -> Vectorized | Refusal:
    """Make the whole op one tile, without loops. A size that is larger than its loop is masked.

    The terms of a reduction meet in a vector.multi_reduction, so their order may change.
    """
    assert op.parent is not None
    previous, following, block = op.previous, op.next, op.parent
    if isinstance(op, Pad):
        refusal = vectorize_pad(context, op, vector_sizes)
    else:
        refusal = _as_one_tile(context, op, vector_sizes)
    if refusal:
        return refusal
    made, new = [], previous.next if previous else block.first
    while new is not None and new is not following:
        made.append(new)
        new = new.next
    context.finish_edit()
    return Vectorized([new for new in made if new.parent is not None])


def _as_one_tile(context: Context, op: Operation, vector_sizes: Sequence[int] | None) -> Refusal | None:
    nest = read_nest(context, op)
    if isinstance(nest, Refusal):
        return nest
    sizes = _whole_sizes(nest, vector_sizes)
    if isinstance(sizes, Refusal):
        return sizes
    replace_with_vectors(context, Plan(nest, sizes, is_one_tile=True), {})
    return None


def _whole_sizes(nest: Nest, given: Sequence[int] | None) -> dict[int, int] | Refusal:
    extents = nest.extents
    if given and len(given) != len(extents):
        return Refusal("bad-size", f"it has {len(extents)} loops, but {len(given)} vector sizes are given")
    sizes = {}
    for loop, extent in enumerate(extents):
        if not given and not isinstance(extent, int):
            return Refusal("dynamic-size", f"its loop d{loop} has no constant extent", remedy="give vector sizes")
        size = given[loop] if given else int(nest.most(loop))
        if nest.most(loop) > size:
            reason = f"its loop d{loop} may have more than {size} iterations, and the others would be left out"
            return Refusal("vector-too-short", reason, remedy=f"tile d{loop} by {size} first")
        if extent != 1 or size != 1:
            sizes[loop] = size
    is_plain = all(access.indexing.is_projected_permutation and access.is_transferable for access in nest.reads)
    if any(extents[loop] != size for loop, size in sizes.items()) and not (nest.may_mask and is_plain):
        return Refusal("cannot-mask", "it could go wrong in the lanes that lie beyond its loops", remedy="peel first")
    if any(loop in sizes for loop in nest.accumulating) and not nest.combiners:
        reason = "its body is no plain sum, product, minimum, maximum or bitwise reduction"
        return Refusal("reduction-order", reason, remedy="tile its reduction loops by 1 first")
    is_bulky = not is_plain or any(map(runs_lane_by_lane, nest.op.body))
    if is_bulky and prod(sizes.values()) > _MOST_SINGLE_LANES:
        return Refusal("too-many-lanes", "some of its work would be written out lane by lane", remedy="tile it first")
    return sizes
