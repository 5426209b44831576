"""The irregular custom syntax of the vector dialect. It needs no grammar rules of its own."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects.vector import shapes
from pyopt.dialects.vector.attributes import ITERATOR_TYPE
from pyopt.dialects.vector.views import Contraction, Mask, Transfer
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import FALSE, ArrayAttr, Attribute, DictAttr, StringAttr
from pyopt.ir.builder import Builder
from pyopt.ir.core import Operation, Region
from pyopt.ir.diagnostics import Invalid, counted
from pyopt.ir.locations import Location
from pyopt.ir.traits import Trait
from pyopt.ir.types import MemRefType, TensorType, Type, VectorType
from pyopt.syntax.common_directives import Attributes, Operands, RegionBody
from pyopt.syntax.directive import Directive
from pyopt.syntax.draft import Draft
from pyopt.syntax.printer import Printer


class Accumulator(Operands):
    """mlir-opt takes the comma before it even where it is left out, as in `%v, fastmath<reassoc>`."""

    def require_one(self) -> None:
        pass


class ContractionLoops(Directive):
    """`{indexing_maps = [...], iterator_types = ["parallel", "reduction"], kind = #vector.kind<add>}`, or an alias."""

    rule = "ATTRIBUTE"

    def read(self, draft: Draft, parsed: Attribute) -> None:
        if not isinstance(parsed, DictAttr):
            raise Invalid(f"starts with a dictionary of its indexing_maps and iterator_types, not with {parsed}")
        draft.attributes.update(parsed.entries)
        iterators = parsed.get("iterator_types")
        if isinstance(iterators, ArrayAttr):
            draft.attributes["iterator_types"] = ArrayAttr([_iterator_type(item) for item in iterators.items])

    def write(self, op: Contraction, printer: Printer) -> str:
        iterators = ArrayAttr([StringAttr(name) for name in op.iterator_types])
        return printer.show(op.properties.updated({"iterator_types": iterators}))


def _iterator_type(written: Attribute) -> Attribute:
    if not isinstance(written, StringAttr) or written.value not in ITERATOR_TYPE.cases:
        raise Invalid(f'takes "parallel" and "reduction" as iterator types, not {written}')
    return ITERATOR_TYPE[written.value]


class OuterProductAttributes(Attributes):
    """The kind is shown even at its default, but only where there is an accumulator to combine with."""

    def write(self, op: Operation, printer: Printer) -> str:
        if op.operand_group("acc"):
            return printer.dictionary({**op.properties.entries, **op.attributes.entries})
        return super().write(op, printer)


class OuterProductTypes(Directive):
    """`vector<4xf32>, vector<8xf32>`: the types of the two factors, from which the others follow."""

    rule = "some_types"

    def read(self, draft: Draft, parsed: list[Type]) -> None:
        lhs, rhs = _two_types(parsed)
        draft.types.update(lhs=[lhs], rhs=[rhs], result=[shapes.outer_product(lhs, rhs)])

    def write(self, op: Operation, printer: Printer) -> str:
        return printer.types_of(op.operands[:2])


def has_unimplied_product_type(op: Operation) -> bool:
    return op.result.type is not shapes.outer_product(op.operands[0].type, op.operands[1].type)


class TransferAttributes(Attributes):
    """Leaves out what `TransferTypes` fills in."""

    def write(self, op: Transfer, printer: Printer) -> str:  # type: ignore[override]
        entries, permutation = dict(op.attributes.entries), op.permutation_map
        counts = permutation.dim_count, len(permutation.results)
        if counts[0] < counts[1] or permutation is not shapes.minor_identity(*counts):
            entries["permutation_map"] = permutation
        if any(op.in_bounds):
            entries["in_bounds"] = op.properties["in_bounds"]
        return printer.dictionary(entries)


class TransferTypes(Directive):
    """The types of the base and the vector, in the order of its arguments. They imply the rest of a transfer."""

    rule = "some_types"

    def read(self, draft: Draft, parsed: list[Type]) -> None:
        written = dict(zip(self.names, _two_types(parsed), strict=True))
        draft.types.update({name: [type_] for name, type_ in written.items()})
        base = written.pop("base")
        [vector] = written.values()
        if not isinstance(base, MemRefType | TensorType):
            raise Invalid(f"needs a ranked memref or tensor, not {base}")
        if not isinstance(vector, VectorType):
            raise Invalid(f"transfers a vector, not {vector}")
        permutation = draft.attributes.get("permutation_map") or shapes.default_permutation(base, vector)
        if not isinstance(permutation, AffineMap):
            raise Invalid(f"needs 'permutation_map' to be an affine map, but it is {permutation}")
        draft.attributes["permutation_map"] = permutation
        draft.attributes.setdefault("in_bounds", ArrayAttr([FALSE] * len(permutation.results)))
        if draft.operands.get("mask"):
            draft.types["mask"] = [shapes.transfer_mask(vector, permutation)]
        if "padding" in self.definition.operands:
            draft.types["padding"] = [base.element]
        elif isinstance(base, TensorType):
            draft.types["result"] = [base]

    def write(self, op: Transfer, printer: Printer) -> str:
        return printer.types_of([op.base if name == "base" else op.vector for name in self.names])


def _two_types(types: Sequence[Type]) -> Sequence[Type]:
    if len(types) != 2:
        raise Invalid(f"needs 2 types after its colon, but gives {counted(len(types), 'type')}")
    return types


class MaskedOp(RegionBody):
    """`{ vector.reduction ... }` on one line, without the names of its results or the yield of them."""

    def read(self, draft: Draft, parsed: Region) -> None:
        super().read(draft, parsed)
        last = parsed.blocks[-1].last if parsed.blocks else None
        if last is not None and not last.has(Trait.TERMINATOR):
            assert self.definition.dialect is not None
            builder = Builder.after(last, Location(draft.source, draft.offset))
            builder.build(self.definition.dialect["yield"], operands=last.results)

    def write(self, op: Operation, printer: Printer) -> str:
        assert isinstance(op, Mask)
        return f"{{ {printer.operation(op.masked or op.body.terminator)} }}"


def has_unspellable_yield(op: Mask) -> bool:
    """mlir-opt leaves out the parentheses that it needs to read several result types."""
    return len(op.results) > 1 or (op.masked is not None and bool(op.body.terminator.attributes.entries))
