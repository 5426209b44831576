"""Chooses the part of a loop nest that is computed at once, in vector registers.

A reduction keeps its accumulators in registers while it runs, so its tile decides how many loads feed each
multiplication. The candidates are compared by a rough count of cycles on a core that does two loads and two vector
operations in each cycle.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from itertools import product
from math import ceil, prod
from typing import Final, NamedTuple

from pyopt.ir.elements import element_bytes
from pyopt.transforms.structured import work_of
from pyopt.transforms.target import Target
from pyopt.transforms.vectorize.nest import Access, Nest

ASSUMED_EXTENT: Final = 192
"""What a dynamic extent is taken to be, when costs are compared."""
WIDEST_SHUFFLED_STEP: Final = 4
"""Lanes that lie this far apart in a row are still read as one vector, from which they are then picked."""

# In cycles.
_LOAD: Final = 0.5
_OPERATION: Final = 0.5
_LATENCY: Final = 5
"""That of a multiply-add is 4, but a loop that is so close to it stalls at every hiccup."""
_LANE_MOVE: Final = 1.0
_PACKED_ELEMENT: Final = 0.7
_HORIZONTAL_REDUCTION: Final = 6

_MOST_ROWS: Final = 8
"""Each row needs an address register of its own."""
LEAST_REUSE: Final = 8
"""With fewer uses of each element than this, an operand is read where it is rather than packed."""


class RegisterTile(NamedTuple):
    sizes: Mapping[int, int]
    """For each loop that the vectors run along. The last runs along the lanes of a register."""
    packed: Access | None = None
    """An input that must first be copied so that the lanes lie side by side."""

    @property
    def lanes(self) -> int | None:
        return next(reversed(list(self.sizes)), None)

    def describe(self) -> str:
        sizes = "x".join(map(str, self.sizes.values()))
        return f"{sizes} along {', '.join([f'd{loop}' for loop in self.sizes])}" if sizes else "single elements"


def likely_extent(nest: Nest, loop: int) -> int:
    extent = nest.extents[loop]
    return extent if isinstance(extent, int) else max(int(min(nest.most(loop), ASSUMED_EXTENT)), 1)


def may_be_short(nest: Nest, loop: int) -> bool:
    """Whether it is dynamic, as a batch of 1 may be, while a static loop over the same operands could serve instead."""

    def operands_along(each: int) -> list[bool]:
        return [each in access.strides for access in nest.reads]

    static = [
        each for each in nest.parallel if isinstance(nest.extents[each], int) and nest.most(each) >= _MOST_ROWS // 2
    ]
    return not isinstance(nest.extents[loop], int) and operands_along(loop) in map(operands_along, static)


def carried_width(width: int) -> int:
    """The next power of two. LLVM breaks a vector of any other length into scalars when a loop carries it."""
    return 1 << (width - 1).bit_length()


def is_contraction(nest: Nest) -> bool:
    """Whether it sums terms that come from two operands, as a matmul or a convolution does."""
    return sum(any(loop in access.strides for loop in nest.accumulating) for access in nest.reads) > 1


def reuse_of(nest: Nest, access: Access) -> int:
    """How often the parallel loops come back to each element of an input."""
    return prod([likely_extent(nest, loop) for loop in nest.parallel if loop not in access.strides])


def choose_register_tile(
    nest: Nest, target: Target, reassociate: bool, may_pack: bool = False, constants: Collection[Access] = ()
) -> RegisterTile:
    """Packing costs nothing for the inputs in `constants`."""
    widest = max([access.element for access in (*nest.reads, *nest.writes)], key=element_bytes)
    model = _Model(nest, target.lanes(widest), target.registers, constants)
    if not any(nest.most(loop) > 1 for loop in nest.accumulating):
        return model.elementwise()
    candidates = list(model.along_parallel_loops(may_pack))
    if nest.may_reorder(reassociate):
        candidates += model.along_a_reduction()
    # A nest that was cut to the size of a tile is taken whole, so that its neighbours find its result in registers.
    whole = [tile for tile in candidates if model.covers(tile) and not may_pack]
    return min(whole or candidates, key=model.cycles, default=RegisterTile({}))


class _Model:
    def __init__(self, nest: Nest, lanes: int, registers: int, constants: Collection[Access]) -> None:
        self.constants = constants
        self.nest = nest
        self.lanes = lanes
        self.registers = registers
        self.extents = [likely_extent(nest, loop) for loop in range(len(nest.extents))]
        self.parallel = [loop for loop in nest.parallel if nest.most(loop) > 1]
        self.work = max(len(work_of(nest.op)) - (len(nest.reads) > 1), 1)  # A product and its sum are one operation.

    def covers(self, tile: RegisterTile) -> bool:
        return all(tile.sizes.get(loop, 1) >= self.nest.most(loop) for loop in self.parallel)

    def elementwise(self) -> RegisterTile:
        nest, loops = self.nest, self.parallel
        if not loops:
            return RegisterTile({})
        if nest.may_mask and prod([nest.most(loop) for loop in loops]) <= 2 * self.lanes * self.registers:
            return RegisterTile({loop: self.extents[loop] for loop in loops})
        last = loops[-1]
        for access in nest.reads:
            across = [loop for loop in loops[:-1] if access.step_in_memory(loop) == 1]
            if across and last in access.strides and nest.may_mask:  # It is transposed, a square at a time.
                return RegisterTile({loop: min(self.extents[loop], self.lanes, 8) for loop in (across[0], last)})
        return RegisterTile({last: min(self.extents[last], 2 * self.lanes)})

    def vectors(self, width: int) -> int:
        """How many registers a row of accumulators takes."""
        return ceil(carried_width(width) / self.lanes)

    def widths(self, loop: int) -> set[int]:
        is_exact = loop in self.parallel and isinstance(self.nest.extents[loop], int)
        most = self.extents[loop] if is_exact else carried_width(self.extents[loop])
        return {min(vectors * self.lanes, most) for vectors in (1, 2, 4, 8)}

    def heights(self, loops: list[int], width: int) -> Iterator[dict[int, int]]:
        """The sizes for `loops` with which the accumulators, one row of operands and a temporary fit the registers."""
        vectors = self.vectors(width)
        most = max((self.registers - vectors - 1) // (vectors * len(self.nest.writes)), 1)
        for sizes in product(*[range(1, min(self.extents[loop], _MOST_ROWS) + 1) for loop in loops]):
            if prod(sizes) <= most:
                yield {loop: size for loop, size in zip(loops, sizes, strict=True) if size > 1}

    def along_parallel_loops(self, may_pack: bool) -> Iterator[RegisterTile]:
        loops = [loop for loop in reversed(self.parallel) if not may_be_short(self.nest, loop)]
        for lanes in loops:
            packed = self.worth_packing(lanes) if may_pack else None
            for width in sorted(self.widths(lanes), reverse=True):
                for rows in [[loop] for loop in loops if loop != lanes] or [[]]:
                    for heights in self.heights(rows, width):
                        yield RegisterTile({**heights, lanes: width}, packed)

    def along_a_reduction(self) -> Iterator[RegisterTile]:
        nest = self.nest
        if all(reuse_of(nest, access) >= 2 * LEAST_REUSE for access in nest.reads):
            return  # What follows the reduction would have too few results at a time to fill a vector.
        for lanes in nest.accumulating:
            extent = nest.extents[lanes]
            for width in sorted(self.widths(lanes), reverse=True):
                if width > 1 and (nest.may_mask or (isinstance(extent, int) and extent % width == 0)):
                    for heights in self.heights(self.parallel[-2:], width):
                        yield RegisterTile({**heights, lanes: width})

    def worth_packing(self, lanes: int) -> Access | None:
        """The input that the lanes run along, if it is used often enough to pay for a copy."""
        found = [access for access in self.nest.reads if lanes in access.strides]
        found = [access for access in found if any(loop in access.strides for loop in self.nest.accumulating)]
        if len(found) != 1 or not found[0].indexing.is_projected_permutation or not found[0].is_transferable:
            return None
        [access] = found
        if access.step_in_memory(lanes) == 1 and access not in self.constants:
            return access if reuse_of(self.nest, access) >= LEAST_REUSE else None
        return access if is_contraction(self.nest) else None

    def cycles(self, tile: RegisterTile) -> float:
        """For the whole nest. Where a size does not divide its loop, the remainder is a smaller tile."""
        total = 0.0
        cuts = [self.pieces(loop, size) for loop, size in tile.sizes.items()]
        for pieces in product(*cuts):
            sizes = dict(zip(tile.sizes, [size for size, _ in pieces], strict=True))
            total += prod([count for _, count in pieces]) * self.tile_cycles(sizes, tile.packed)
        total *= prod([self.extents[loop] for loop in self.parallel if loop not in tile.sizes])
        if tile.packed and tile.packed not in self.constants and tile.lanes is not None:
            elements = prod([self.extents[loop] for loop in tile.packed.strides])
            is_in_rows = tile.packed.step_in_memory(tile.lanes) == 1
            total += elements * (1 / self.lanes if is_in_rows else _PACKED_ELEMENT)
        return total

    def pieces(self, loop: int, size: int) -> list[tuple[int, int]]:
        """The size of each kind of tile along a loop, and how many there are of it."""
        if loop in self.nest.accumulating:
            return [(size, 1)]
        count, rest = divmod(self.extents[loop], size)
        return [(size, count), (rest, 1)] if rest else [(size, count)]

    def tile_cycles(self, sizes: dict[int, int], packed: Access | None) -> float:
        *rows, lanes = sizes
        height = prod([sizes[loop] for loop in rows])
        accumulators = height * self.vectors(sizes[lanes])
        loads = sum([self.access_cycles(access, sizes, access is packed) for access in self.nest.reads])
        arithmetic = accumulators * self.work * _OPERATION
        # Loads and arithmetic overlap, but never perfectly.
        step = max(arithmetic, loads, _LATENCY) + loads / 8
        steps = prod([ceil(self.extents[loop] / sizes.get(loop, 1)) for loop in self.nest.accumulating])
        if lanes in self.nest.accumulating:
            return steps * step + height * _HORIZONTAL_REDUCTION + accumulators
        return steps * step + 2 * self.access_cycles(self.nest.writes[0], sizes, False)

    def access_cycles(self, access: Access, sizes: dict[int, int], is_packed: bool) -> float:
        *rows, lanes = sizes
        height = prod([sizes[loop] for loop in rows if loop in access.strides])
        if lanes not in access.strides:
            return height * _LOAD
        step = 1 if is_packed else access.step_in_memory(lanes)
        if step is None or step > WIDEST_SHUFFLED_STEP:
            return height * sizes[lanes] * _LANE_MOVE
        return height * ceil(sizes[lanes] / self.lanes) * (_LOAD if step == 1 else step * _LANE_MOVE)
