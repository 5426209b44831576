"""Which memrefs may share memory, and which effects may therefore conflict.

Each memref is traced to its roots through views, selects, branch results and iter_args. Whole buffers are compared
here; comparing the elements of one buffer belongs to `dependence`.
"""

from __future__ import annotations

import copy
import enum
from collections.abc import Hashable, Iterable, Sequence
from typing import Final, NamedTuple

from pyopt.dialects.arith import ops as arith
from pyopt.dialects.func import ops as func
from pyopt.dialects.func.views import Function
from pyopt.dialects.memref import ops as memref
from pyopt.dialects.memref.views import DistinctObjects, GetGlobal, Global, ReinterpretCast
from pyopt.dialects.scf.views import While
from pyopt.ir.core import Block, Operation, Value
from pyopt.ir.effects import Effect, EffectKind, is_buffer
from pyopt.ir.interfaces import Branch, LoopLike, Scope, ViewLike, YieldingLoop
from pyopt.ir.symbols import Symbols
from pyopt.ir.traits import Trait
from pyopt.ir.types import TensorType, UnrankedTensorType

MAX_ROOTS: Final = 32
"""A memref with more roots counts as any memory at all, which keeps long chains of selects linear."""

NOALIAS: Final = "pyopt.noalias"
"""On a scope: what is written through one of its results is not touched through another, as with C's `restrict`."""

_SHAPE_QUERIES: Final = (memref.DIALECT["dim"], memref.DIALECT["rank"])


class Origin(enum.IntEnum):
    ALLOCATION = enum.auto()
    NOALIAS_ARGUMENT = enum.auto()
    ARGUMENT = enum.auto()
    GLOBAL = enum.auto()
    CONSTANT_GLOBAL = enum.auto()
    UNKNOWN = enum.auto()
    """Any memory that code elsewhere can reach: a call's result, say."""
    ANYTHING = enum.auto()
    """That, and the local buffers too."""


class Promise(NamedTuple):
    """Two buffers do not overlap if one maker has promised that of both, under different numbers."""

    maker: Operation
    number: int


class Root(NamedTuple):
    origin: Origin
    identity: Hashable = None
    """The allocated value, the argument, or the global's symbol."""
    promises: frozenset[Promise] = frozenset()
    """One for each memref.distinct_objects, or scope marked NOALIAS, that it came through."""


Roots = frozenset[Root]
ELSEWHERE: Final[Roots] = frozenset({Root(Origin.UNKNOWN)})
ANYWHERE: Final[Roots] = frozenset({Root(Origin.ANYTHING)})

_GLOBALS: Final = (Origin.GLOBAL, Origin.CONSTANT_GLOBAL)
_UNTRACED: Final = (Origin.UNKNOWN, Origin.ANYTHING)


class Aliasing:
    """Remembers its answers. They stay true while ops only move, or are wrapped in branches."""

    def __init__(self, noalias_args: bool = False) -> None:
        """`noalias_args` declares that no two arguments of a function overlap. They may still be globals."""
        self.noalias_args = noalias_args
        self._roots: dict[Value, Roots] = {}
        self._escapes: dict[Value, bool] = {}
        self._unknown_owners: dict[Block | None, Operation | None] = {None: None}
        self._symbols = Symbols()

    def assuming_apart(self, buffers: Sequence[Value], user: Operation) -> Aliasing:
        """The analysis as it would be for the ops in `user`, if these buffers were promised not to overlap."""
        other = copy.copy(self)
        other._roots = {
            buffer: _promised(self.roots(buffer), Promise(user, number)) for number, buffer in enumerate(buffers)
        }
        return other

    def forget(self, ops: Iterable[Operation]) -> None:
        """Call this when the operands of `ops` have become other names for the same buffers."""
        for op in ops:
            arguments = [argument for region in op.regions for block in region.blocks for argument in block.arguments]
            for value in op.results + arguments:
                self._roots.pop(value, None)

    # Questions

    def may_alias(self, first: Value | None, second: Value | None) -> bool:
        """None stands for what a call or an unknown op can reach, as it does in an Effect."""
        return self.may_overlap(self.roots(first), self.roots(second))

    def conflict(self, first: Iterable[Effect], second: Iterable[Effect]) -> bool:
        """Whether it could matter which of the two comes first."""
        others = set(second)
        return any(self._effects_conflict(effect, other) for effect in set(first) for other in others)

    def may_overlap(self, first: Roots, second: Roots) -> bool:
        return any(self._roots_overlap(root, other) for root in first for other in second)

    def roots(self, buffer: Value | None) -> Roots:
        if buffer is None:
            return ELSEWHERE
        if buffer not in self._roots:
            if _sources(buffer):
                self._trace(buffer)
            else:
                self._roots[buffer] = frozenset({self._own_root(buffer)})
        return self._roots[buffer]

    def rival_origins(self, root: Root) -> Sequence[Origin]:
        """Only roots of these origins can overlap `root` without having its identity."""
        if root.origin is Origin.ARGUMENT:
            return (*_GLOBALS, *_UNTRACED) if self.noalias_args else (Origin.ARGUMENT, *_GLOBALS, *_UNTRACED)
        if root.origin in _GLOBALS:
            return (Origin.ARGUMENT, *_UNTRACED)
        return tuple(Origin) if root.origin in _UNTRACED else _UNTRACED

    def escapes(self, buffer: Value) -> bool:
        """Whether it, or a view of it, reaches code or memory that this analysis does not follow."""
        if buffer not in self._escapes:
            self._escapes[buffer] = self._find_escape(buffer)
        return self._escapes[buffer]

    # Comparing

    def _effects_conflict(self, first: Effect, second: Effect) -> bool:
        kinds = {first.kind, second.kind}
        if EffectKind.ALLOCATE in kinds or kinds == {EffectKind.READ}:
            return False
        if EffectKind.OBSERVABLE in kinds:
            # If the program stops there, a write has to have happened exactly when it stood before.
            return EffectKind.READ not in kinds
        return self.may_alias(first.buffer, second.buffer)

    def _roots_overlap(self, first: Root, second: Root) -> bool:
        if any(one.maker is other.maker and one != other for one in first.promises for other in second.promises):
            return False
        for local, other in ((first, second), (second, first)):
            if local.origin is Origin.ALLOCATION and other.origin is Origin.UNKNOWN:
                assert isinstance(local.identity, Value)
                return self.escapes(local.identity)
        return first.identity == second.identity or second.origin in self.rival_origins(first)

    # Tracing back to the roots

    def _trace(self, buffer: Value) -> None:
        """Find all that flows into `buffer`, and push the roots forward along those flows until nothing grows."""
        found: dict[Value, Roots] = {}
        flows_to: dict[Value, list[Value]] = {}
        pending = [buffer]
        while pending:
            value = pending.pop()
            if value in found:
                continue
            sources = () if value in self._roots else _sources(value)
            found[value] = frozenset() if sources else self._roots.get(value) or frozenset({self._own_root(value)})
            for source in sources:
                flows_to.setdefault(source, []).append(value)
            pending += sources
        pending = [value for value, roots in found.items() if roots]
        while pending:
            source = pending.pop()
            for value in flows_to.get(source, ()):
                grown = found[value] | _as_seen_by(value, found[source])
                grown = ANYWHERE if len(grown) > MAX_ROOTS or grown >= ANYWHERE else grown
                if grown != found[value]:
                    found[value] = grown
                    pending.append(value)
        # Only a cycle in a graph region can have no root.
        self._roots.update({value: roots or ANYWHERE for value, roots in found.items()})

    def _own_root(self, buffer: Value) -> Root:
        op, block = buffer.op, buffer.argument_of
        if block is not None:
            function = block.parent_op
            if isinstance(function, Function) and block is function.body.entry:
                is_marked = "llvm.noalias" in function.argument_attributes(buffer.index)
                return Root(Origin.NOALIAS_ARGUMENT if is_marked else Origin.ARGUMENT, buffer)
        elif isinstance(op, GetGlobal):
            declared = self._symbols.lookup(op, op.reference)
            is_constant = isinstance(declared, Global) and declared.is_constant
            return Root(Origin.CONSTANT_GLOBAL if is_constant else Origin.GLOBAL, op.symbol)
        elif op is not None and Effect(EffectKind.ALLOCATE, buffer) in op.definition.effects(op):
            return Root(Origin.ALLOCATION, buffer)
        return Root(Origin.UNKNOWN)

    # Following forward to the uses

    def _find_escape(self, buffer: Value) -> bool:
        home = self._unknown_owner(buffer.block)
        seen, pending = {buffer}, [buffer]
        while pending:
            value = pending.pop()
            for user in value.uses:
                # An unknown op may run its region later, or on another thread.
                if self._unknown_owner(user.parent) is not home:
                    return True
                receivers = _receivers(value, user)
                if not receivers and not _only_accesses(user, value):
                    return True
                pending += [receiver for receiver in receivers if receiver not in seen]
                seen.update(receivers)
        return False

    def _unknown_owner(self, block: Block | None) -> Operation | None:
        """The nearest unknown op around `block`."""
        owners, passed = self._unknown_owners, []
        while block not in owners:
            assert block is not None
            owner = block.parent_op
            if owner is None or owner.has(Trait.OPAQUE):
                owners[block] = owner
            else:
                passed.append(block)
                block = owner.parent
        owners.update(dict.fromkeys(passed, owners[block]))
        return owners[block]


def _sources(buffer: Value) -> Sequence[Value]:
    """The memrefs that `buffer` is one of, or a view of one of. Empty for a root."""
    op = _maker(buffer)
    if isinstance(op, YieldingLoop):
        index = buffer.index if buffer.op else buffer.index - len(op.induction_variables)
        return op.inits[index], op.yielded[index]
    if isinstance(op, While):
        if buffer.argument_of is op.before:
            return op.inits[buffer.index], op.after.terminator.operands[buffer.index]
        return (op.before.terminator.operands[1 + buffer.index],)
    if op is None or buffer.op is None:
        return ()
    if isinstance(op, ViewLike) and buffer.index == 0:
        return (op.viewed,)
    if isinstance(op, Branch):
        return op.alternatives(buffer)
    if isinstance(op, Scope) and (passed := op.passed_on(buffer)) is not None:
        return (passed,)
    if op.definition is arith.SELECT:
        return op.operands[1:]
    return (op.viewed_by(buffer),) if isinstance(op, DistinctObjects) else ()


def _maker(value: Value) -> Operation | None:
    """The op that has `value` as a result, or as an argument of one of its blocks."""
    return value.op if value.argument_of is None else value.argument_of.parent_op


def _as_seen_by(buffer: Value, roots: Roots) -> Roots:
    """The roots of a source of `buffer`, with the promises that hold for `buffer` itself."""
    op = _maker(buffer)
    if isinstance(op, DistinctObjects) or (isinstance(op, Scope) and NOALIAS in op.attributes):
        return _promised(roots, Promise(op, buffer.index))
    if op is None or not any(root.promises for root in roots):
        return roots
    if isinstance(op, ReinterpretCast) or op.definition is memref.EXTRACT_STRIDED_METADATA:
        # Such a view can reach the whole allocation, and a promise is only about the elements of one memref.
        return frozenset([root._replace(promises=frozenset()) for root in roots])
    if isinstance(op, LoopLike | Branch):
        # A promise made in one iteration or arm says nothing about what happens outside it.
        return frozenset(
            root._replace(promises=frozenset(p for p in root.promises if p.maker is op or not op.encloses(p.maker)))
            for root in roots
        )
    return roots


def _promised(roots: Roots, promise: Promise) -> Roots:
    return frozenset([root._replace(promises=root.promises | {promise}) for root in roots])


def _receivers(buffer: Value, user: Operation) -> list[Value]:
    """The memrefs that `user` makes of `buffer`, or passes it on as."""
    owner = user.parent_op if user.has(Trait.TERMINATOR) else user
    if owner is None:
        return []
    arguments = [argument for region in owner.regions for block in region.blocks for argument in block.arguments]
    return [value for value in owner.results + arguments if is_buffer(value) and buffer in _sources(value)]


def _only_accesses(user: Operation, buffer: Value) -> bool:
    """Whether nothing keeps hold of `buffer` once `user` has run, at least for the rest of this function."""
    if user.definition in _SHAPE_QUERIES or user.definition is func.RETURN:
        return True
    effects = user.definition.effects(user)
    if any(effect.kind is EffectKind.OBSERVABLE for effect in effects):
        return len(effects) == 1  # A prefetch. A call or a DMA transfer does more.
    if any(isinstance(result.type, TensorType | UnrankedTensorType) for result in user.results):
        return False  # The tensor may be turned back into the same buffer.
    return any(effect.buffer is buffer for effect in effects)
