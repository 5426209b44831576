"""OpDef: the one statement of what an op is.

Its grammar rule, printer, builder and structural checks are all derived from this, on first use.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import accumulate
from typing import TYPE_CHECKING, Any, Final, NamedTuple

from pyopt.ir.attributes import Attribute, DenseArrayAttr, DictAttr
from pyopt.ir.constraints import TypeConstraint
from pyopt.ir.core import SEGMENT_SIZES, Operation, Value
from pyopt.ir.effects import Effects, any_effects, no_effects
from pyopt.ir.properties import INT32S, Property
from pyopt.ir.traits import Trait
from pyopt.ir.types import Type

if TYPE_CHECKING:
    from pyopt.ir.dialect import Dialect
    from pyopt.ir.interfaces import Access, Subset
    from pyopt.ir.symbols import Symbols

Check = Callable[[Any], None]
"""Takes the op, as its definition's view, and raises Invalid if something is wrong."""


class RegionShape(NamedTuple):
    fewest_blocks: int
    most_blocks: int | None
    repeated: bool = False
    """Whether this, the last named region, stands for any number of them."""


ANY_BLOCKS: Final = RegionShape(0, None)
SOME_BLOCKS: Final = RegionShape(1, None)
ONE_BLOCK: Final = RegionShape(1, 1)
MAYBE_ONE_BLOCK: Final = RegionShape(0, 1)


class Derived:
    """A type that follows from other fields of the op: `Derived(element_of, "memref")`.

    `compute` gets a Type for a single operand or result, a list for a group, and an Attribute or None for a property,
    each of which already meets its constraint. It returns a Type or a list of them, and may raise Invalid.
    """

    __slots__ = ("compute", "sources")

    def __init__(self, compute: Callable[..., Type | Sequence[Type]], *sources: str) -> None:
        self.compute = compute
        self.sources = sources


def always(op: Operation) -> bool:
    return True


def never(op: Operation) -> bool:
    return False


_NOTHING: Final[Mapping[str, Any]] = {}


class OpDef:
    def __init__(
        self,
        name: str,
        syntax: str | None = None,
        *,
        operands: Mapping[str, TypeConstraint] = _NOTHING,
        results: Mapping[str, TypeConstraint] = _NOTHING,
        properties: Mapping[str, Property] = _NOTHING,
        regions: Mapping[str, RegionShape] = _NOTHING,
        successors: Sequence[str] = (),
        repeats_successor: bool = False,
        equal_groups: bool = False,
        same_type: Sequence[str] = (),
        derived: Mapping[str, Derived] = _NOTHING,
        traits: int = 0,
        parents: Sequence[str] = (),
        terminator: str | None = None,
        view: type[Operation] = Operation,
        effects: Effects | None = None,
        may_trap: Callable[[Any], bool] | None = None,
        footprint: Callable[[Any], Access | None] | None = None,
        subset: Subset | None = None,
        index_value: Callable[[Value, Any], Any] | None = None,
        result_size: Callable[[Value, int, Any], Any] | None = None,
        fold: Callable[[Any], Value | Attribute | Sequence[Value | Attribute] | None] | None = None,
        tiling: Callable[[Any, Any], Any] | None = None,
        evaluate: Callable[..., Any] | None = None,
        check: Check | None = None,
        check_context: Check | None = None,
        check_regions: Check | None = None,
        check_symbols: Callable[[Any, Symbols], None] | None = None,
        check_origins: Callable[[Any, dict[object, Any]], None] | None = None,
        finish: Callable[[Any], None] | None = None,
        needs_generic_form: Callable[[Any], bool] | None = None,
        generic_attributes: Callable[[Any], DictAttr] | None = None,
        result_names: Sequence[str] | Callable[[Any], Sequence[str]] = (),
        argument_names: Callable[[Any], Sequence[str]] | None = None,
        default_dialect: str = "",
    ) -> None:
        self.name = name
        self.dialect: Dialect | None = None
        self.syntax = syntax
        """What follows the name in custom form; see `pyopt.syntax.format`. None leaves only the generic form."""

        self.operands = operands
        self.results = results
        self.regions = regions
        self.successors = successors
        self.repeats_successor = repeats_successor
        """Whether the last named successor stands for any number of them."""
        self.has_segments = not equal_groups and sum(group.arity != "one" for group in operands.values()) > 1
        """Several operand groups of varying size are told apart by a property, unless they are `equal_groups`."""
        self.properties = {**properties, SEGMENT_SIZES: INT32S} if self.has_segments else properties
        self.same_type = same_type
        """Operands and results that all have one type."""
        self.derived = derived

        self.traits = traits
        self.parents = parents
        """The ops that it may stand directly in. Empty means any."""
        self.terminator = terminator
        """The op that ends each of its blocks. Custom form may leave it out where it has no operands."""
        self.view = view
        self.effects: Effects = effects or (no_effects if traits & Trait.PURE else any_effects)
        self.may_trap = may_trap or (never if traits & Trait.PURE else always)
        """Whether the op itself could trap, be undefined or never end, if it ran where it would not have."""

        # What the passes ask of an op. A function or class here may be `Deferred`.
        self.footprint = footprint
        """Which elements of a tensor or memref the op touches. The function gives None where that is not known."""
        self.subset = subset
        self.index_value = index_value
        """An integer result as an index expression. `pyopt.analysis.index_rules` has the standard ops' rules."""
        self.result_size = result_size
        """Likewise, a dynamic size of a result."""
        self.fold = fold
        """Names values or constants that already equal the results, or gives None. It only reads. A standard dialect
        has its many folders and patterns in its `folds` module."""
        self.tiling = tiling
        """A subclass of `pyopt.transforms.tiling.tilable.Tilable`, which says what a tile of the op is."""
        self.evaluate = evaluate
        """What the op computes, for the interpreter: `evaluate(op, *operands)` takes NumPy arrays and scalars, and
        returns the result or a tuple of them."""

        self.check = check
        """May read only types, properties and attributes: it runs once for all ops that agree in those."""
        self.check_context = check_context
        """Runs on every op before its regions are verified: for parents, block arguments and operands' origins."""
        self.check_regions = check_regions
        """Runs on every op after its regions are verified."""
        self.check_symbols = check_symbols
        """Runs once the enclosing symbol table is verified."""
        self.check_origins = check_origins
        """Runs once all ops are verified, so it may follow operands back through other ops. It also gets a memo that
        lasts for one verification, so that many ops need not each walk the same chain."""

        self.finish = finish
        """Adds what custom form implies, such as a named Linalg op's body, to an op that was read or built bare."""
        self.needs_generic_form = needs_generic_form
        """Whether custom form cannot express this op, or would not be read back as the same."""
        self.generic_attributes = generic_attributes
        """Its attributes in generic form, where mlir-opt shows more than were written, such as a cache."""
        self.result_names = result_names
        """Name hints in custom form, one for each result. An empty one continues the group before it."""
        self.argument_names = argument_names
        """Name hints for the entry block of its first region."""
        self.default_dialect = default_dialect
        """The dialect whose prefix may be left out directly inside it."""

        self.defaults: dict[str, Attribute] = {
            key: kind.default for key, kind in properties.items() if kind.required and kind.default is not None
        }
        self.groups = {**operands, **results}
        self._operand_spans: dict[object, dict[str, slice]] = {}
        self._result_spans: dict[int, dict[str, slice]] = {}

    def __repr__(self) -> str:
        return f"<OpDef {self.name}>"

    def operand_span(self, op: Operation, name: str) -> slice:
        layout = op.properties.entries[SEGMENT_SIZES] if self.has_segments else len(op.operands)
        spans = self._operand_spans.get(layout)
        if spans is None:
            sizes = (
                layout.values if isinstance(layout, DenseArrayAttr) else group_sizes(self.operands, len(op.operands))
            )
            spans = self._operand_spans[layout] = _spans(self.operands, sizes)
        return spans[name]

    def result_span(self, op: Operation, name: str) -> slice:
        count = len(op.results)
        if count not in self._result_spans:
            self._result_spans[count] = _spans(self.results, group_sizes(self.results, count))
        return self._result_spans[count][name]


def group_sizes(groups: Mapping[str, TypeConstraint], total: int) -> list[int]:
    """How `total` values divide among `groups`, where all that vary have one size."""
    if total == len(groups):
        return [1] * total
    varies = [group.arity != "one" for group in groups.values()]
    varying = sum(varies)
    if not varying:
        return [1] * len(varies)
    size = max(total - len(varies) + varying, 0) // varying
    return [size if flag else 1 for flag in varies]


def _spans(groups: Iterable[str], sizes: Sequence[int]) -> dict[str, slice]:
    ends = zip(groups, sizes, accumulate(sizes), strict=True)
    return {group: slice(end - size, end) for group, size, end in ends}
