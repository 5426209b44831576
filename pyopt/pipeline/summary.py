"""`--explain=summary`: the remarks counted by reason, and the largest tensors that fusion has not removed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Final

from pyopt.analysis.index_values import IndexValues
from pyopt.analysis.loop_writes import Insertion
from pyopt.ir.core import Operation, Value
from pyopt.ir.diagnostics import counted
from pyopt.ir.elements import byte_size
from pyopt.ir.interfaces import CarryingLoop, DestinationStyle
from pyopt.ir.traits import Trait
from pyopt.ir.types import DYNAMIC, TensorType
from pyopt.pipeline.manager import Instrument
from pyopt.pipeline.passes import Step
from pyopt.transforms.fusion.loops import as_tiled_loop, tiling_loops
from pyopt.transforms.fusion.uses import Use, uses_of
from pyopt.transforms.remarks import Remark
from pyopt.transforms.scheduling.context import is_plumbing
from pyopt.transforms.tiling.reshapes import as_reshape

TENSORS_SHOWN: Final = 5


class Summary(Instrument):
    """Adds up over all parts of the input."""

    def __init__(self) -> None:
        self._counts: Counter[tuple[str, str]] = Counter()
        """By pass and code."""
        self._examples: dict[tuple[str, str], Remark] = {}
        self._roots: list[Operation] = []

    def watch(self, root: Operation) -> None:
        """`root` is about to go through the pipeline."""
        self._roots.append(root)

    def failed(self, step: Step, ops: Sequence[Operation]) -> None:
        self._roots.pop()  # A pass that fails may leave IR that cannot be analysed.

    def add(self, step: Step, remark: Remark) -> None:
        key = step.name, remark.code
        self._counts[key] += 1
        if key not in self._examples or (remark.remedy and not self._examples[key].remedy):
            self._examples[key] = remark

    def lines(self) -> list[str]:
        return [*self._reasons(), "", *self._tensors()]

    def _reasons(self) -> list[str]:
        passes = list(dict.fromkeys(name for name, _ in self._counts))
        rows = [("count", "pass", "reason", "for example", "remedy")]
        for key in sorted(
            self._counts, key=lambda k: (passes.index(k[0]), not self._examples[k].applied, -self._counts[k])
        ):
            remark = self._examples[key]
            remedy = "" if remark.applied else remark.remedy or f"none: {remark.detail}"
            rows.append((str(self._counts[key]), *key, str(remark.location), remedy))
        return _table(rows) if passes else ["No pass had anything to explain."]

    def _tensors(self) -> list[str]:
        left = sorted([value for root in self._roots for value in _intermediates(root)], key=_least_size, reverse=True)
        if not left:
            return ["No intermediate tensor is left."]
        rows = [("bytes", "type", "made by", "at")]
        for value in left[:TENSORS_SHOWN]:
            assert value.op is not None
            size = f"{_least_size(value):,}{'' if value.type_as(TensorType).is_static else ' x ?'}"
            rows.append((size, str(value.type), value.op.name, str(value.location)))
        return [f"{counted(len(left), 'intermediate tensor')} left, the largest first:", *_table(rows)]


def _intermediates(root: Operation) -> Iterator[Value]:
    """The tensors that one op computes and another reads, apart from those in a tiled loop, which are only tiles."""
    values, pending = IndexValues(), [root]
    while pending:
        op = pending.pop()
        tensors = [result for result in op.results if isinstance(result.type, TensorType)]
        if tensors and not (is_plumbing(op) or as_reshape(op)):
            read = {use.of.result for use in uses_of(op, values).reads if _is_read(use)}
            yield from [tensor for tensor in tensors if tensor in read]
        if as_tiled_loop(op) is None or op not in tiling_loops(op, values):
            pending += reversed([inner for region in op.regions for block in region.blocks for inner in block])


def _is_read(use: Use) -> bool:
    """Updating a tensor in place, or handing it on, needs no further buffer."""
    user, value = use.user, use.of.value
    if user.has(Trait.TERMINATOR) or isinstance(user, Insertion):
        return False
    return not isinstance(user, DestinationStyle | CarryingLoop) or user.inits.count(value) < value.uses[user]


def _least_size(value: Value) -> int:
    """In bytes, with 1 for each dynamic size."""
    type_ = value.type_as(TensorType)
    return byte_size(type_.with_shape([1 if size == DYNAMIC else size for size in type_.shape]))


def _table(rows: Sequence[Sequence[str]]) -> list[str]:
    """The first column holds numbers, and is set to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join([row[0].rjust(widths[0]), *map(str.ljust, row[1:], widths[1:])]).rstrip() for row in rows]
