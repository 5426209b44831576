"""The irregular pieces of affine's custom syntax. Their rules are in grammar/affine.lark."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeVar

from pyopt.dialects.affine.views import Dma, For, If, Linearize, MapOp, Parallel, Subscripted
from pyopt.dialects.atomic_kinds import ATOMIC_KINDS
from pyopt.dialects.control_flow import CarriedValues, InductionVariables
from pyopt.ir.affine_expr import AffineExpr, Constant, Dim, Symbol
from pyopt.ir.affine_map import AffineMap, IntegerSet
from pyopt.ir.attributes import UNIT, ArrayAttr, IntegerAttr
from pyopt.ir.core import Value
from pyopt.ir.diagnostics import Invalid, counted, did_you_mean
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.interfaces import AppliedMap
from pyopt.ir.interning import quoted
from pyopt.ir.types import I32, INDEX, TensorType, Type
from pyopt.syntax.affine_text import Binder, Written, spell_applied
from pyopt.syntax.directive import Directive
from pyopt.syntax.draft import Argument, Draft, Name
from pyopt.syntax.printer import Printer

_F = TypeVar("_F", AffineMap, IntegerSet)

_KEYWORDS = {"lower": "max", "upper": "min"}
_ONE_SYMBOL = AffineMap(0, 1, [Symbol(0)])

# Maps and sets with their operands: #map(%i)[%n]


def _read_applied(parsed: list[Any], kind: type[_F], checks_split: bool = True) -> tuple[_F, list[Name]]:
    function = parsed[0]
    dims: list[Name] = parsed[1]
    symbols: list[Name] = parsed[2] or []
    if not isinstance(function, kind):
        raise Invalid(f"needs {'an affine map' if kind is AffineMap else 'an integer set'} here, not {function}")
    if checks_split and (len(dims), len(symbols)) != (function.dim_count, function.symbol_count):
        raise Invalid(
            f"gives {counted(len(dims), 'dimension')} and {counted(len(symbols), 'symbol')} to {function}, "
            f"which takes {function.dim_count} and {function.symbol_count}"
        )
    return function, [*dims, *symbols]


def _spell_applied(function: AffineMap | IntegerSet, operands: Sequence[Value], printer: Printer) -> str:
    dims, symbols = operands[: function.dim_count], operands[function.dim_count :]
    text = f"{printer.show(function)}({printer.values(dims)})"
    return f"{text}[{printer.values(symbols)}]" if symbols else text


class MapWithOperands(Directive):
    rule = "affine_applied"

    def read(self, draft: Draft, parsed: list[Any]) -> None:
        # For affine.min and affine.max, mlir-opt minds only the total number of operands.
        checks_split = self.definition.name == "affine.apply"
        draft.attributes["map"], draft.operands["mapOperands"] = _read_applied(parsed, AffineMap, checks_split)

    def write(self, op: MapOp, printer: Printer) -> str:
        return _spell_applied(op.map, op.operands, printer)


class SetWithOperands(Directive):
    rule = "affine_applied"

    def read(self, draft: Draft, parsed: list[Any]) -> None:
        draft.attributes["condition"], draft.operands["operands"] = _read_applied(parsed, IntegerSet)

    def write(self, op: If, printer: Printer) -> str:
        return _spell_applied(op.condition, op.operands, printer)


# Loops


class Range(Directive):
    """`%i = max #map(%j) to %n step 2`"""

    rule = "affine_range"

    def read(self, draft: Draft, parsed: list[Any]) -> None:
        (name, location), lower, upper, step = parsed
        draft.entry_arguments = [Argument(name, INDEX, location)]
        for side, (keyword, bound) in (("lower", lower), ("upper", upper)):
            map_, draft.operands[f"{side}BoundOperands"] = _read_bound(bound)
            if keyword != _KEYWORDS[side] and (keyword or len(map_.results) > 1):
                raise Invalid(f"needs '{_KEYWORDS[side]}' before its {side} bound")
            draft.attributes[f"{side}BoundMap"] = map_
        if step is not None and step < 0:
            raise Invalid(f"needs a positive step, but it is {step}")
        draft.attributes["step"] = IntegerAttr(1 if step is None else _in_range(step), INDEX)

    def write(self, op: For, printer: Printer) -> str:
        # Unlike other loops, this one shows the location of its variable, though not the type.
        variable = printer.argument(op.induction_variable).replace(": index", "", 1)
        lower, upper = _spell_bound(op.lower_bound, "max", printer), _spell_bound(op.upper_bound, "min", printer)
        step = "" if op.step == 1 else f" step {op.step}"
        return f"{variable} = {lower} to {upper}{step}"


def _read_bound(bound: Name | int | list[Any]) -> tuple[AffineMap, list[Name]]:
    if isinstance(bound, Name):
        return _ONE_SYMBOL, [bound]
    if isinstance(bound, int):
        return AffineMap(0, 0, [_in_range(bound)]), []
    return _read_applied(bound, AffineMap)


def _in_range(number: int) -> int:
    if not -(2**63) <= number < 2**63:
        raise Invalid(f"has the number {number}, which does not fit in an index")
    return number


def _spell_bound(bound: AppliedMap, keyword: str, printer: Printer) -> str:
    map_, operands = bound
    if map_ is _ONE_SYMBOL:
        return printer.value(operands[0])
    if not operands and (constant := map_.single_constant()) is not None:
        return str(constant)
    text = _spell_applied(map_, operands, printer)
    return text if len(map_.results) == 1 else f"{keyword} {text}"


class BoundGroups(Directive):
    """`(0, max(%i, 4))`, for the "lower" or "upper" side of affine.parallel."""

    rule = "affine_bound_groups"

    def spelled_properties(self) -> Sequence[str]:
        return [f"{self.names[0]}BoundsMap", f"{self.names[0]}BoundsGroups"]

    def read(self, draft: Draft, parsed: list[list[Any]]) -> None:
        # Each group binds names by itself, so one value may be a dimension in one group and a symbol in another.
        side = self.names[0]
        dims: dict[str, tuple[int, Name]] = {}
        symbols: dict[str, tuple[int, Name]] = {}
        results: list[AffineExpr] = []
        sizes = []
        for group in parsed:
            if len(group) == 2 and group[0] != _KEYWORDS[side]:
                raise Invalid(f"takes '{_KEYWORDS[side]}' in its {side} bounds, not '{group[0]}'")
            binder = Binder(draft.source)
            bound = binder.map_of(group[1] if len(group) == 2 else group).results
            new_dims = [Dim(dims.setdefault(name.text, (len(dims), name))[0]) for name in binder.dims]
            new_symbols = [Symbol(symbols.setdefault(name.text, (len(symbols), name))[0]) for name in binder.symbols]
            results += [result.replace(new_dims, new_symbols) for result in bound]
            sizes.append(len(bound))
        names = [name for _, name in (*dims.values(), *symbols.values())]
        draft.operands["mapOperands"] = [*draft.operands.get("mapOperands", ()), *names]
        draft.attributes[f"{side}BoundsMap"] = AffineMap(len(dims), len(symbols), results)
        draft.attributes[f"{side}BoundsGroups"] = DenseElementsAttr.of_bits(TensorType([len(sizes)], I32), sizes)

    def write(self, op: Parallel, printer: Printer) -> str:
        side = self.names[0]
        groups = [(spell_applied(bound, printer), len(bound.map.results)) for bound in op.bounds(side)]
        return f"({', '.join([text if size == 1 else f'{_KEYWORDS[side]}({text})' for text, size in groups])})"


class Steps(Directive):
    """` step (2, 1)`, or nothing if all are 1."""

    rule = "affine_steps"

    def read(self, draft: Draft, parsed: list[Written] | None) -> None:
        written = [1] * len(draft.entry_arguments) if parsed is None else parsed
        steps = Binder(draft.source).map_of(written).results
        numbers = [IntegerAttr(step.value) for step in steps if isinstance(step, Constant)]
        if len(numbers) != len(steps):
            raise Invalid("needs its steps to be constants")
        draft.attributes["steps"] = ArrayAttr(numbers)

    def write(self, op: Parallel, printer: Printer) -> str:
        return "" if all(step == 1 for step in op.steps) else f" step ({printer.indices(op.steps)})"


class Reductions(Directive):
    """` reduce ("addf", "maxs")`, or nothing."""

    rule = "affine_reductions"

    def read(self, draft: Draft, parsed: list[str]) -> None:
        for kind in parsed:
            if kind not in ATOMIC_KINDS:
                raise Invalid(f"has no reduction {quoted(kind)}{did_you_mean(kind, ATOMIC_KINDS)}")
        draft.attributes["reductions"] = ArrayAttr([IntegerAttr(ATOMIC_KINDS.index(kind)) for kind in parsed])

    def write(self, op: Parallel, printer: Printer) -> str:
        return f" reduce ({', '.join(map(quoted, op.reductions))})" if op.results else ""


# Memory accesses


def _read_subscripts(draft: Draft, written: list[Written]) -> tuple[AffineMap, list[Name]]:
    binder = Binder(draft.source)
    return binder.map_of(written), binder.dims + binder.symbols


class Subscripts(Directive):
    """`%i + 1, symbol(%n)`"""

    rule = "affine_exprs"

    def read(self, draft: Draft, parsed: list[Written]) -> None:
        draft.attributes["map"], draft.operands["indices"] = _read_subscripts(draft, parsed)

    def write(self, op: Subscripted, printer: Printer) -> str:
        return spell_applied(op.subscripts, printer)


class DmaOperands(Directive):
    """`%tag[%i], %count : memref<1xi32>`, with three memrefs for affine.dma_start."""

    rule = "affine_dma_operands"

    def read(self, draft: Draft, parsed: list[Any]) -> None:
        view = self.definition.view
        assert issubclass(view, Dma)
        *items, memref_types = parsed
        elements, sizes = items[: len(view.MAPS)], items[len(view.MAPS) :]
        is_subscripted = [subscripts is not None for _, subscripts in items]
        if len(sizes) not in view.SIZE_COUNTS or is_subscripted != [True] * len(elements) + [False] * len(sizes):
            counts = " or ".join(map(str, view.SIZE_COUNTS))
            raise Invalid(f"needs {counted(len(view.MAPS), 'subscripted memref')} and then {counts} plain operands")
        if len(memref_types) != len(elements):
            raise Invalid(f"has {counted(len(elements), 'memref')}, but gives {counted(len(memref_types), 'type')}")
        operands: list[Name] = []
        types: list[Type] = []
        for name, (memref, subscripts), type_ in zip(view.MAPS, elements, memref_types, strict=True):
            draft.attributes[name], indices = _read_subscripts(draft, subscripts)
            operands += [memref, *indices]
            types += [type_] + [INDEX] * len(indices)
        draft.operands["operands"] = operands + [size for size, _ in sizes]
        draft.types["operands"] = types + [INDEX] * len(sizes)

    def write(self, op: Dma, printer: Printer) -> str:
        elements = [f"{printer.value(memref)}[{spell_applied(at, printer)}]" for memref, at in op.elements]
        types = printer.types_of([element.memref for element in op.elements])
        return f"{', '.join(elements)}, {printer.values(op.sizes)} : {types}"


class Disjoint(Directive):
    """Stands for its optional group. Unlike other flags, this one is `disjoint = false` when it is not set."""

    rule = ""

    def read(self, draft: Draft, parsed: None) -> None:
        draft.attributes["disjoint"] = UNIT

    def write(self, op: Linearize, printer: Printer) -> str:
        return ""

    def is_present(self, op: Linearize) -> bool:
        return op.is_disjoint


DIRECTIVES: dict[str, type[Directive]] = {
    "map": MapWithOperands,
    "set": SetWithOperands,
    "range": Range,
    "carried": CarriedValues,
    "induction_variables": InductionVariables,
    "bounds": BoundGroups,
    "steps": Steps,
    "reductions": Reductions,
    "subscripts": Subscripts,
    "dma_operands": DmaOperands,
    "disjoint": Disjoint,
}
