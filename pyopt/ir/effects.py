"""What running an op does besides computing its results. Each definition states its op's own effects."""

from __future__ import annotations

import enum
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from pyopt.ir.core import Operation, Value
from pyopt.ir.traits import Trait
from pyopt.ir.types import MemRefType, UnrankedMemRefType


class EffectKind(enum.Enum):
    READ = enum.auto()
    WRITE = enum.auto()
    ALLOCATE = enum.auto()
    FREE = enum.auto()
    OBSERVABLE = enum.auto()
    """Printing, a failed assertion, a prefetch: touches no buffer, but may not be dropped, repeated or reordered."""


class Effect(NamedTuple):
    kind: EffectKind
    buffer: Value | None = None
    """None is any memory that code elsewhere can reach."""


Effects = Callable[[Operation], Sequence[Effect]]

_EVERYTHING = tuple(Effect(kind) for kind in EffectKind)


def no_effects(op: Operation) -> Sequence[Effect]:
    return ()


def any_effects(op: Operation) -> Sequence[Effect]:
    """For calls and unknown ops."""
    return _EVERYTHING


def observable(op: Operation) -> Sequence[Effect]:
    return (Effect(EffectKind.OBSERVABLE),)


def on_any_memory(*kinds: EffectKind) -> Effects:
    """For an op that reaches memory by other means than a memref, such as a pointer or a global's name."""
    found = tuple(Effect(kind) for kind in kinds)
    return lambda op: found


def touches(*, reads: str = "", writes: str = "", frees: str = "", allocates: str = "") -> Effects:
    """Effects on the memrefs among the named operands (results, for `allocates`). Names are separated by spaces."""
    on_operands = [
        (kind, name)
        for kind, names in ((EffectKind.READ, reads), (EffectKind.WRITE, writes), (EffectKind.FREE, frees))
        for name in names.split()
    ]

    def effects(op: Operation) -> Sequence[Effect]:
        found = [
            Effect(kind, value) for kind, name in on_operands for value in op.operand_group(name) if is_buffer(value)
        ]
        if allocates:
            found += [Effect(EffectKind.ALLOCATE, value) for value in op.result_group(allocates)]
        return found

    return effects


def is_buffer(value: Value) -> bool:
    return isinstance(value.type, (MemRefType, UnrankedMemRefType))


def _executed_with(op: Operation) -> Iterator[Operation]:
    """The op and those nested in it. Defining a function does not run its body."""
    return iter((op,)) if not op.regions or op.has(Trait.ISOLATED) else op.walk()


def effects_within(op: Operation) -> Iterator[Effect]:
    """The effects of `op` and of everything nested in it."""
    for nested in _executed_with(op):
        yield from nested.definition.effects(nested)


def is_effect_free(op: Operation) -> bool:
    return next(effects_within(op), None) is None


def may_trap_within(op: Operation) -> bool:
    """Whether running `op` where it would not have run could trap, be undefined, or never end."""
    return any(nested.definition.may_trap(nested) for nested in _executed_with(op))


def is_removable(op: Operation) -> bool:
    """Whether `op` can be erased once its results are unused."""
    if op.has(Trait.TERMINATOR | Trait.SYMBOL):
        return False
    # An op in a terminator, as in scf.forall.in_parallel, is part of what that terminator hands on.
    if (parent := op.parent_op) is not None and parent.has(Trait.TERMINATOR) and not op.results:
        return False
    allocated: set[Value | None] = set()
    for effect in effects_within(op):
        if effect.kind is EffectKind.ALLOCATE and effect.buffer is not None:
            allocated.add(effect.buffer)
        elif effect.kind is not EffectKind.READ and effect.buffer not in allocated:
            return False
    return True
