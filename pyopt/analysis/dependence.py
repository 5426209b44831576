"""Whether two memory accesses in a loop can touch one element, in the same iteration or in different ones.

Accesses are grouped by buffer, and those through subviews join the buffer that is viewed. Different buffers are
compared by their roots alone. The accesses to one buffer are sorted into a tree whose nodes bound the subscripts below
them, so that a question looks at few of them.
"""

from __future__ import annotations

import sys
from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterator, Sequence
from math import gcd, inf
from operator import attrgetter
from typing import Final, NamedTuple

from pyopt.analysis.aliasing import Aliasing, Roots
from pyopt.analysis.boxes import Box, Range
from pyopt.analysis.facts import Facts, System
from pyopt.analysis.feasibility import Linear, at_least, at_most, equal
from pyopt.analysis.footprints import footprint, is_in_bounds
from pyopt.analysis.index_expr import Atom, Expr, bounds, from_terms, of_atom, terms_of, values_in
from pyopt.analysis.windows import Window, has_separate_elements, window_of
from pyopt.dialects.memref import ops as memref
from pyopt.dialects.vector.views import Transfer
from pyopt.ir.core import Block, Operation, Value
from pyopt.ir.interfaces import DestinationStyle

MAX_WORK: Final = 2000
"""How much one question may cost before the answer is "they may overlap". Comparing two intervals costs 1."""
PROOF_COST: Final = 50
_FEW: Final = 8
_POSITION: Final = attrgetter("position")


class Access(NamedTuple):
    op: Operation
    buffer: Value | None
    roots: Roots
    position: int
    """Its place in the loop's text. The accesses of one op share it."""


class Span(NamedTuple):
    """The subscripts `fixed + moving + c`, for c from `first` to `last + more` by `stride`, in one dimension.

    `fixed` is the same throughout the loop, and `moving + c` lies between `low` and `high`.
    """

    fixed: Expr
    moving: Expr
    more: Expr
    first: int
    last: int
    stride: int
    low: float
    high: float


class Node(NamedTuple):
    """One access, or the hull of two nodes."""

    spans: Sequence[Span] | None
    """None is the whole buffer."""
    block: Block | None
    """Where its accesses stand. None if they differ in more than constants, so that only intervals describe them."""
    earliest: Access
    latest: int
    parts: tuple[Node, ...] = ()
    limits: Box = ()
    """For one access through a subview, the elements of that view. It touches no others."""


class Distance(NamedTuple):
    """The iterations of two accesses: `at_second - at_first` lies from `least` to `most`. None is no limit."""

    at_first: Expr
    at_second: Expr
    least: int | None = None
    most: int | None = None


class Dependence:
    """Compares accesses within one run of a loop. Values that `varies` denies are shared by all its iterations."""

    def __init__(self, aliasing: Aliasing, facts: Facts, varies: Callable[[Value], bool]) -> None:
        self.aliasing = aliasing
        self._facts = facts
        self._varies = varies
        self._windows: dict[Value, Window] = {}

    def base(self, access: Access) -> Value | None:
        """The buffer in whose subscripts the access is described."""
        return None if access.buffer is None else self._window(access.buffer).base

    def _window(self, buffer: Value) -> Window:
        if buffer not in self._windows:
            self._windows[buffer] = window_of(buffer, self._facts, self.aliasing)
        return self._windows[buffer]

    def leaf(self, access: Access) -> Node:
        op, window = access.op, None if access.buffer is None else self._window(access.buffer)
        box = None
        if window is not None and not self._varies(window.base) and has_separate_elements(window.base):
            box = self._box(access, window)
        if window is None or box is None:
            return Node(None, op.parent, access, access.position)
        return Node([*map(self._span, box)], op.parent, access, access.position, limits=window.box or ())

    def _box(self, access: Access, window: Window) -> Box | None:
        """The elements of the window's base that the access may touch."""
        op = access.op
        found = footprint(op, self._facts)
        if found is None or found.whole is not access.buffer:
            stays_in_view = isinstance(op, DestinationStyle | Transfer) or op.definition is memref.COPY
            return window.box if stays_in_view else None
        # A vector that hangs over the end of a row or a view goes on beyond it, unless its op clips it.
        has_neighbours = len(found.box) > 1 or window.box is not None
        may_spill = has_neighbours and not isinstance(op, Transfer) and any(part.size != 1 for part in found.box)
        if may_spill and not is_in_bounds(found, self._facts.known(op.parent), self._facts):
            return None
        box = window.in_base(found.box)
        return box if all(isinstance(part.stride, int) and part.stride > 0 for part in box) else None

    def _span(self, positions: Range) -> Span:
        offset, size, stride = positions
        assert isinstance(stride, int)
        terms = terms_of(offset)
        first = terms.get((), 0)
        moving = from_terms({product: terms[product] for product in terms if any(map(self._atom_varies, product))})
        low, high = bounds(moving)
        length = (size - 1) * stride
        last, more = (first + length, 0) if isinstance(length, int) else (first, length)
        high += last + max(bounds(more)[1], 0)
        return Span(offset - moving - first, moving, more, first, last, 0 if size == 1 else stride, low + first, high)

    def _atom_varies(self, atom: Atom) -> bool:
        return any(map(self._varies, values_in(of_atom(atom))))

    def may_meet(self, first: Node, second: Node, distances: Sequence[Distance] = ()) -> bool:
        """Whether two leaves with one base may touch one element, in iterations that lie at those distances."""
        if _evidently_apart(first, second):
            return False
        return not ((distances or _is_worth_a_proof(first, second)) and self.proves_apart(first, second, distances))

    def proves_apart(self, first: Node, second: Node, distances: Sequence[Distance] = ()) -> bool:
        """The full test, with bounds, steps and conditions."""
        system = System(self._facts, self._atom_varies)
        for at_first, at_second, shortest, longest in distances:
            distance = system.linear(at_second, 1) - system.linear(at_first, 0)
            system.require([] if shortest is None else [at_least(distance, shortest)])
            system.require([] if longest is None else [at_most(distance, longest)])
        for dim, pair in enumerate(zip(first.spans or (), second.spans or (), strict=False)):
            subscripts = []
            for moment, (node, span) in enumerate(zip((first, second), pair, strict=True)):
                steps = Linear.of((dim, moment))
                subscripts.append(system.linear(span.fixed + span.moving, moment) + steps * span.stride + span.first)
                length = system.linear(span.more + span.last - span.first, moment)
                system.require([at_least(steps, 0), at_most(steps * span.stride, length)])
                for offset, size, stride in node.limits[dim : dim + 1]:
                    least, most = (system.linear(end, moment) for end in (offset, offset + (size - 1) * stride))
                    system.require([at_least(subscripts[-1], least), at_most(subscripts[-1], most)])
            system.require([equal(*subscripts)])
        for moment, node in enumerate((first, second)):
            system.assume(self._facts.known(node.block), moment)
        return system.is_contradictory()


class _Sought(NamedTuple):
    """Which members of an `AccessSet` a question is about."""

    within: range
    ignored: range
    counts: Callable[[Access], bool]

    def rules_out(self, first: int, last: int) -> bool:
        """Whether it is about none of the positions from `first` to `last`."""
        is_outside = last < self.within.start or first >= self.within.stop
        return is_outside or (first in self.ignored and last in self.ignored)


class AccessSet:
    """Some of a loop's accesses, such as its writes, arranged for finding those that overlap a given one."""

    def __init__(self, accesses: Sequence[Access], dependence: Dependence) -> None:
        self._dependence = dependence
        self._groups: dict[Hashable, list[Access]] = {}
        self._trees: dict[Value, Node] = {}
        for access in accesses:
            self._groups.setdefault(dependence.base(access) or access.roots, []).append(access)
        self._by_label: dict[Hashable, list[list[Access]]] = {}
        for group in self._groups.values():
            for label in {label: None for root in group[0].roots for label in (root.identity, root.origin)}:
                self._by_label.setdefault(label, []).append(group)

    def overlapping(self, access: Access, ignored: range, counts: Callable[[Access], bool]) -> Access | None:
        """A member that may overlap `access`, for which `counts` holds, and whose position is not in `ignored`."""
        return self._find(access, _Sought(range(sys.maxsize), ignored, counts))

    def overlapping_within(self, access: Access, positions: range) -> Access | None:
        """A member that may overlap `access`, and stands at one of those positions."""
        return self._find(access, _Sought(positions, range(0), lambda other: True)) if positions else None

    def _find(self, access: Access, sought: _Sought) -> Access | None:
        work, base = 0, self._dependence.base(access)
        for group in self._rivals(access):
            work += 1
            if sought.rules_out(group[0].position, group[-1].position) and work < MAX_WORK:
                continue
            if base is not None and self._dependence.base(group[0]) is base:
                found = self._search_group(base, access, sought)
            elif self._dependence.aliasing.may_overlap(access.roots, group[0].roots) or work >= MAX_WORK:
                found = _first_counted(group, sought) if work < MAX_WORK else group[0]
            else:
                continue
            if found is not None:
                return found
        return None

    def _rivals(self, access: Access) -> Iterator[list[Access]]:
        """The groups whose buffer could be that of `access`."""
        aliasing, by_label = self._dependence.aliasing, self._by_label
        found = [
            by_label[label]
            for root in access.roots
            for label in (root.identity, *aliasing.rival_origins(root))
            if label in by_label
        ]
        # Roots are a set, whose order must not decide which blocker is named.
        for groups in sorted(found, key=lambda groups: groups[0][0].position):
            yield from groups

    def _search_group(self, buffer: Value, access: Access, sought: _Sought) -> Access | None:
        leaf, group = self._dependence.leaf, self._groups[buffer]
        wanted = leaf(access)
        # In a deep nest each loop is asked little, and the answer tends to stand right before or after the next loop.
        ends = _hull(leaf(group[0]), leaf(group[-1])) if len(group) > _FEW and buffer not in self._trees else None
        return (ends and self._search(ends, wanted, sought)) or self._search(self._tree(buffer), wanted, sought)

    def _tree(self, buffer: Value) -> Node:
        if buffer not in self._trees:
            kinds: dict[Hashable, int] = {}

            def order(leaf: Node) -> tuple[int, list[int]]:
                spans = leaf.spans or ()
                kind = leaf.block, *[span[:3] for span in spans]
                return kinds.setdefault(kind, len(kinds)), [span.first for span in spans]

            nodes = sorted(map(self._dependence.leaf, self._groups[buffer]), key=order)
            while len(nodes) > 1:
                odd = nodes[-1:] if len(nodes) % 2 else []
                nodes = [*map(_hull, nodes[::2], nodes[1::2]), *odd]
            self._trees[buffer] = nodes[0]
        return self._trees[buffer]

    def _search(self, tree: Node, wanted: Node, sought: _Sought) -> Access | None:
        # Most searches end at their first leaf. Proofs about whole subtrees pay only once a leaf was a false alarm.
        proves_hulls = False
        work, pending = 0, [tree]
        while pending:
            node = pending.pop()
            work += 1
            if sought.rules_out(node.earliest.position, node.latest) or _evidently_apart(wanted, node):
                continue
            if work > MAX_WORK:
                return node.earliest
            if not node.parts and not sought.counts(node.earliest):
                continue
            if (proves_hulls or not node.parts) and _is_worth_a_proof(wanted, node):
                work += PROOF_COST
                if self._dependence.proves_apart(wanted, node):
                    proves_hulls = True
                    continue
            if not node.parts:
                return node.earliest
            pending += reversed(node.parts)
        return None


def _first_counted(group: list[Access], sought: _Sought) -> Access | None:
    """Looks from both ends, since what is ignored lies in one piece."""
    start, stop = (bisect_left(group, end, key=_POSITION) for end in (sought.within.start, sought.within.stop))
    for places in (range(start, stop), range(stop - 1, start - 1, -1)):
        for work, member in enumerate(map(group.__getitem__, places)):
            if member.position in sought.ignored:
                break
            if work > MAX_WORK or sought.counts(member):
                return member
        else:
            return None
    return None


def _hull(first: Node, second: Node) -> Node:
    earliest = min(first.earliest, second.earliest, key=lambda access: access.position)
    latest = max(first.latest, second.latest)
    if first.spans is None or second.spans is None:
        return Node(None, None, earliest, latest, (first, second))
    pairs = list(zip(first.spans, second.spans, strict=True))
    is_uniform = first.block is second.block and all(a[:3] == b[:3] for a, b in pairs)
    spans = [_joined(a, b) for a, b in pairs]
    return Node(spans, first.block if is_uniform else None, earliest, latest, (first, second))


def _joined(a: Span, b: Span) -> Span:
    low, high = (min(a.low, b.low), max(a.high, b.high)) if a.fixed == b.fixed else (-inf, inf)
    stride = gcd(a.stride, b.stride, a.first - b.first)
    return Span(a.fixed, a.moving, a.more, min(a.first, b.first), max(a.last, b.last), stride, low, high)


def _evidently_apart(first: Node, second: Node) -> bool:
    for a, b in zip(first.spans or (), second.spans or (), strict=False):
        least, most = (0, 0) if a.fixed == b.fixed else bounds(a.fixed - b.fixed)
        if least + a.low > b.high or most + a.high < b.low:
            return True
    return False


def _is_worth_a_proof(first: Node, second: Node) -> bool:
    """Intervals are exact for two fixed boxes under the same conditions."""
    if first.spans is None or second.spans is None or second.block is None:
        return False
    pairs = zip(first.spans, second.spans, strict=True)
    is_exact = all(a.moving == b.moving == a.more == b.more == 0 and a.fixed == b.fixed for a, b in pairs)
    return first.block is not second.block or not is_exact or first.limits != second.limits
