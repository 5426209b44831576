"""Which values may be the dimensions and symbols of affine ops.

A symbol is fixed for the whole of its affine scope, which is usually a function's body. A dimension is a symbol, the
induction variable of an affine loop, or an affine function of dimensions.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Final

from pyopt.ir.core import Block, Operation, Region, Value
from pyopt.ir.effects import is_effect_free
from pyopt.ir.interfaces import AffineLoop, constant_integer
from pyopt.ir.traits import Trait
from pyopt.ir.types import DYNAMIC, INDEX, MemRefType

_Answer = bool | Sequence[Value]
"""Yes, no, or "yes if these values all are"."""

_AFFINE_FUNCTIONS: Final = frozenset({"affine.apply", "affine.delinearize_index", "affine.linearize_index"})
_SIZE_QUERIES: Final = frozenset({"memref.dim", "tensor.dim"})
_SIZE_GROUPS: Final = {"memref.alloc": 0, "memref.view": 2, "memref.subview": 2}
"""The ops whose sizes count as symbols, with the place of their dynamic sizes among their groups of operands."""

# MLIR derives no symbol from an op that it would not speculate. It is bolder than `may_trap`, so these are listed.
_CHECKED_DIVISIONS: Final = frozenset({"arith.divsi", "arith.divui", "arith.ceildivsi", "arith.ceildivui"})
_UNCHECKED_DIVISIONS: Final = frozenset(
    f"index.{name}" for name in ("divs", "divu", "ceildivs", "ceildivu", "floordivs", "rems", "remu")
)
_SPECULATED_CONTROL_FLOW: Final = frozenset({"affine.for", "affine.if", "affine.parallel", "scf.for"})


def is_valid_dim(value: Value, user: Operation) -> bool:
    """Whether `value` may be a dimension of an affine op that stands where `user` does."""
    return Validity().scope_of(user.parent).is_dim(value)


def is_valid_symbol(value: Value, user: Operation) -> bool:
    """Whether `value` may be a symbol of an affine op that stands where `user` does."""
    return Validity().scope_of(user.parent).is_symbol(value)


class Validity:
    """Remembers its answers, so that any number of questions take linear time. They hold until an op moves.

    It says yes only where MLIR is sure to. A `trusting` one says no only where MLIR is sure to: an op of another
    dialect may be an affine scope, and its results may be symbols.
    """

    def __init__(self, trusting: bool = False) -> None:
        self.trusting = trusting
        self.scope_traits = Trait.AFFINE_SCOPE | Trait.OPAQUE if trusting else Trait.AFFINE_SCOPE
        self._scopes: dict[Block | None, Scope] = {None: Scope(self, None)}

    def scope_of(self, block: Block | None) -> Scope:
        scopes = self._scopes
        passed = []
        while block not in scopes:
            assert block is not None
            region, owner = block.parent, block.parent_op
            if region is not None and owner is not None and owner.has(self.scope_traits):
                scopes[block] = scopes.setdefault(region.entry, Scope(self, region))
            else:
                passed.append(block)
                block = None if owner is None else owner.parent
        for inner in passed:
            scopes[inner] = scopes[block]
        return scopes[block]


class Scope:
    """The answers for the ops in one affine scope, about values that are visible to them."""

    def __init__(self, validity: Validity, region: Region | None) -> None:
        self._validity = validity
        self._region = region
        self._dims: dict[Value, bool] = {}
        self._symbols: dict[Value, bool] = {}

    def is_dim(self, value: Value) -> bool:
        known = self._dims.get(value)
        return _settle(value, self._dims, self._dim_rule) if known is None else known

    def is_symbol(self, value: Value) -> bool:
        known = self._symbols.get(value)
        return _settle(value, self._symbols, self._symbol_rule) if known is None else known

    def _dim_rule(self, value: Value) -> _Answer:
        if value.argument_of is not None and _is_induction_variable(value, value.argument_of):
            return True
        if self.is_symbol(value):
            return True
        return value.op.operands if value.op is not None and value.op.name in _AFFINE_FUNCTIONS else False

    def _symbol_rule(self, value: Value) -> _Answer:
        if value.type is not INDEX:
            return False
        block, op = value.block, value.op
        if block is not None and (block.parent is self._region or self._validity.scope_of(block) is not self):
            return True
        if op is None:
            return False
        if op.has(Trait.OPAQUE):
            return self._validity.trusting
        if op.regions:
            return self._validity.trusting and _may_be_speculated_whole(op) and op.operands
        if op.name in _SIZE_QUERIES:
            return self._size_rule(*op.operands)
        return _is_speculated(op) and op.operands

    def _size_rule(self, shaped: Value, position: Value) -> _Answer:
        owner = None if shaped.block is None else shaped.block.parent_op
        if owner is not None and owner.has(self._validity.scope_traits):
            return True
        op, at = shaped.op, constant_integer(position)
        seen = set()  # Dominance is verified later, so casts may still form a cycle.
        while op is not None and op.name == "memref.cast" and op not in seen:
            seen.add(op)
            op = op.operands[0].op if isinstance(op.operands[0].type, MemRefType) else None
        if op is None or at is None or op.name not in _SIZE_GROUPS:
            return False
        shape = op.result.type_as(MemRefType).shape
        if not 0 <= at < len(shape):
            return False
        if shape[at] != DYNAMIC:
            return True
        sizes = op.operand_group(list(op.definition.operands)[_SIZE_GROUPS[op.name]])
        return sizes[shape[:at].count(DYNAMIC) :][:1] or False


def _is_induction_variable(argument: Value, block: Block) -> bool:
    loop = block.parent_op
    return isinstance(loop, AffineLoop) and (argument.index == 0 or loop.is_parallel)


def _is_speculated(op: Operation) -> bool:
    if not op.has(Trait.PURE) or op.name in _UNCHECKED_DIVISIONS:
        return False
    return not (op.name in _CHECKED_DIVISIONS and op.definition.may_trap(op))


def _may_be_speculated_whole(op: Operation) -> bool:
    return op.name in _SPECULATED_CONTROL_FLOW and not op.definition.may_trap(op) and is_effect_free(op)


def _settle(root: Value, answers: dict[Value, bool], rule: Callable[[Value], _Answer]) -> bool:
    """Answer for `root` and what it depends on, each once and without recursion. A cycle is answered with no."""
    pending: list[tuple[Value, Sequence[Value] | None]] = [(root, None)]
    while pending:
        value, conditions = pending.pop()
        if conditions is not None:
            answers[value] = all(answers[condition] for condition in conditions)
        elif value not in answers:
            answer = rule(value)
            answers[value] = answer is True
            if not isinstance(answer, bool):
                pending.append((value, answer))
                pending += [(condition, None) for condition in answer]
    return answers[root]
