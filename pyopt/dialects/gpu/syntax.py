"""The irregular syntax of gpu. Its rules are in grammar/gpu.lark."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pyopt.dialects.func.syntax import read_signature, set_attribute_list, spell_signature
from pyopt.dialects.func.views import listed_attributes
from pyopt.dialects.gpu.types import TOKEN
from pyopt.dialects.gpu.views import BLOCK, CLUSTER, GRID, KERNEL, WORKGROUP_COUNT, DeviceFunction, Kernel, Launch
from pyopt.ir.attributes import UNIT, IntegerAttr, StringAttr, TypeAttr
from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import Invalid
from pyopt.ir.interning import name_or_quoted
from pyopt.ir.types import INDEX, Type
from pyopt.syntax.directive import Directive
from pyopt.syntax.draft import Argument, Draft
from pyopt.syntax.printer import Printer


class Async(Directive):
    """`async [%token]`. The keyword gives the op a token as its result. `@async(spaced)` puts a space before it."""

    rule = "gpu_async"

    def read(self, draft: Draft, parsed: list[Any]) -> None:
        keyword, dependencies = parsed
        draft.types["asyncToken"] = [TOKEN()] if keyword else []
        draft.operands["asyncDependencies"] = dependencies or []

    def write(self, op: Operation, printer: Printer) -> str:
        dependencies = printer.values(op.operand_group("asyncDependencies"))
        parts = ["async"] * len(op.result_group("asyncToken")) + ([f"[{dependencies}]"] if dependencies else [])
        return " ".join(["", *parts] if self.names else parts)


class Grid(Directive):
    """`blocks(%x, %y, %z) in (%size_x = %n, ...) threads(...) in (...)`, perhaps after the same for clusters."""

    rule = "gpu_grid"

    def read(self, draft: Draft, parsed: list[Any]) -> None:
        clusters, blocks, threads = parsed
        for groups, level in ((CLUSTER, clusters), (GRID, blocks), (BLOCK, threads)):
            for group, (_, size) in zip(groups, level[3:] if level else (), strict=False):
                draft.operands[group] = [size]
        names = [*blocks[:3], *threads[:3], *[name for name, _ in blocks[3:] + threads[3:]]]
        names += [*clusters[:3], *[name for name, _ in clusters[3:]]] if clusters else []
        draft.entry_arguments = [Argument(name, INDEX) for name in names]

    def write(self, op: Launch, printer: Printer) -> str:
        arguments = op.regions[0].entry.arguments

        def level(keyword: str, groups: list[str], ids: int, sizes: int) -> str:
            pairs = zip(arguments[sizes : sizes + 3], map(op.operand, groups), strict=True)
            given = ", ".join([f"{printer.value(name)} = {printer.value(size)}" for name, size in pairs])
            return f"{keyword}({printer.values(arguments[ids : ids + 3])}) in ({given})"

        clusters = [level("clusters", CLUSTER, 12, 15)] if op.operand_group(CLUSTER[0]) else []
        return " ".join([*clusters, level("blocks", GRID, 0, 6), level("threads", BLOCK, 3, 9)])


class Attributions(Directive):
    """` workgroup(%a : memref<4xf32, 3>) private(%b : memref<1xf32, 5>)`. Only a function's may have attributes."""

    rule = "gpu_attributions"

    def spelled_properties(self) -> Sequence[str]:
        return (WORKGROUP_COUNT, "workgroup_attrib_attrs", "private_attrib_attrs")

    def read(self, draft: Draft, parsed: list[Any]) -> None:
        workgroup, private = (buffers or [] for buffers in parsed)
        draft.attributes[WORKGROUP_COUNT] = IntegerAttr(len(workgroup))
        added = [Argument(name, type_, location) for name, type_, _, location in workgroup + private]
        draft.entry_arguments = [*draft.entry_arguments, *added]
        for name, buffers in (("workgroup_attrib_attrs", workgroup), ("private_attrib_attrs", private)):
            set_attribute_list(draft, name, [buffer[2] for buffer in buffers])
            if name in draft.attributes and name not in self.definition.properties:
                raise Invalid("takes no attributes on its buffers")

    def write(self, op: Kernel, printer: Printer) -> str:
        text = ""
        for keyword, buffers in op.attributions.items():
            parts = [
                f"{printer.value(buffer)} : {printer.show(buffer.type)}"
                + printer.dictionary(listed_attributes(op, f"{keyword}_attrib_attrs", at).entries)
                for at, buffer in enumerate(buffers)
            ]
            text += f" {keyword}({', '.join(parts)})" if parts else ""
        return text


class FunctionHeader(Directive):
    """`@f(%a: i32) -> i32`"""

    rule = "gpu_func_header"

    def spelled_properties(self) -> Sequence[str]:
        return ("sym_name", "function_type", "arg_attrs", "res_attrs")

    def read(self, draft: Draft, parsed: list[Any]) -> None:
        name, parameters, results = parsed
        draft.attributes["sym_name"] = StringAttr(name)
        draft.attributes["function_type"] = TypeAttr(read_signature(draft, parameters, results))
        if parameters and not draft.entry_arguments:
            raise Invalid("must name its arguments")

    def write(self, op: DeviceFunction, printer: Printer) -> str:
        return f"@{name_or_quoted(op.symbol)}{spell_signature(op, printer)}"


class KernelKeyword(Directive):
    rule = "gpu_kernel"

    def spelled_properties(self) -> Sequence[str]:
        return (KERNEL,)

    def read(self, draft: Draft, parsed: str | None) -> None:
        if parsed:
            draft.attributes[KERNEL] = UNIT

    def write(self, op: Operation, printer: Printer) -> str:
        return " kernel" if KERNEL in op.attributes else ""


class SizeType(Directive):
    """`: i32`, the type of the sizes of a launch where that is not index."""

    rule = "gpu_size_type"

    def read(self, draft: Draft, parsed: Type | None) -> None:
        draft.types[GRID[0]] = [parsed or INDEX]

    def write(self, op: Operation, printer: Printer) -> str:
        type_ = op.operand(GRID[0]).type
        return "" if type_ is INDEX else f": {printer.show(type_)}"


class KernelOperands(Directive):
    """`args(%a : f32, %b : i32)`"""

    rule = "gpu_kernel_operands"

    def read(self, draft: Draft, parsed: list[list[Any]]) -> None:
        draft.operands["kernelOperands"] = [name for name, _ in parsed]
        draft.types["kernelOperands"] = [type_ for _, type_ in parsed]

    def write(self, op: Operation, printer: Printer) -> str:
        parts = [f"{printer.value(value)} : {printer.show(value.type)}" for value in op.operand_group("kernelOperands")]
        return f"args({', '.join(parts)})" if parts else ""
