"""The names that printed values and blocks get. They match mlir-opt's, since users' CHECK lines may spell them."""

from __future__ import annotations

import functools
import re
from collections.abc import Sequence

from pyopt.ir.core import Block, Operation, Region, Value
from pyopt.syntax.spelling import PrintOptions

_UNFIT_FOR_A_NAME = re.compile(r"[^A-Za-z0-9$._-]")


class Names:
    """Names everything in `root`.

    Regions are numbered last in, first out. In generic form the counters run on, so every name is unique. In custom
    form each region starts again from its parent's final counters, and ops may hint at names.
    """

    def __init__(self, root: Operation, options: PrintOptions) -> None:
        self.values: dict[Value, str] = {}
        self.blocks: dict[Block, str] = {}
        self.result_lists: dict[Operation, str] = {}
        """What stands before the `=` of each op that has several results."""
        self._custom = not options.generic
        self._restarts = not (options.generic or options.unique_names)
        self._from_locations = options.names_from_locations
        self._next_value = self._next_argument = self._next_suffix = 0
        self._taken: dict[str, None] = {}
        self._name_results(root)
        pending = [(region, self._counters()) for region in root.regions]
        while pending:
            region, counters = pending.pop()
            self._restore(counters)
            nested = self._name_region(region)
            if nested:
                counters = self._counters()
                pending += [(inner, counters) for inner in nested]

    def _counters(self) -> tuple[int, int, int, int]:
        return self._next_value, self._next_argument, self._next_suffix, len(self._taken)

    def _restore(self, counters: tuple[int, int, int, int]) -> None:
        if self._restarts:
            self._next_value, self._next_argument, self._next_suffix, _ = counters
        for _ in range(len(self._taken) - counters[-1]):
            self._taken.popitem()

    def _name_region(self, region: Region) -> list[Region]:
        """Name what stands directly in `region`, and return the regions nested in it."""
        values, custom, from_locations = self.values, self._custom, self._from_locations
        nested: list[Region] = []
        for number, block in enumerate(region.blocks):
            self.blocks[block] = f"^bb{number}"
            if number == 0:
                self._name_entry_arguments(region)
            else:
                values.update((argument, self._name(argument, "")) for argument in block.arguments)
            op = block.first
            while op is not None:
                results = op.results
                if len(results) != 1 or from_locations:
                    if results:
                        self._name_results(op)
                elif custom and (hinted := op.definition.result_names):
                    hints = hinted(op) if callable(hinted) else hinted
                    values[results[0]] = self._unique(_sanitised(hints[0])) if hints and hints[0] else self._number()
                else:
                    values[results[0]] = f"%{self._next_value}"
                    self._next_value += 1
                if op.regions:
                    nested += op.regions
                op = op.next
        return nested

    def _name_entry_arguments(self, region: Region) -> None:
        owner, arguments = region.parent, region.entry.arguments
        hinted = owner.definition.argument_names if owner is not None and self._custom else None
        hints = hinted(owner) if hinted else ()
        for argument, hint in zip(arguments, hints, strict=False):
            self.values[argument] = self._name(argument, hint)
        for argument in arguments[len(hints) :]:
            self.values[argument] = self._name(argument, f"arg{self._next_argument}")
            self._next_argument += 1

    def _name_results(self, op: Operation) -> None:
        hinted = op.definition.result_names if self._custom else ()
        hints: Sequence[str] = hinted(op) if callable(hinted) else hinted
        groups: list[tuple[str, list[Value]]] = []
        for index, result in enumerate(op.results):
            hint = hints[index] if index < len(hints) else ""
            if hint or not groups:
                groups.append((self._name(result, hint and _sanitised(hint)), []))
            groups[-1][1].append(result)
        for name, members in groups:
            for index, member in enumerate(members):
                self.values[member] = name if len(members) == 1 else f"{name}#{index}"
        if len(op.results) > 1:
            spelled = [name if len(members) == 1 else f"{name}:{len(members)}" for name, members in groups]
            self.result_lists[op] = ", ".join(spelled)

    def _name(self, value: Value, hint: str) -> str:
        if self._from_locations and (name := value.location.as_attribute().first_name()) is not None:
            hint = name and _sanitised(name)
        return self._unique(hint) if hint else self._number()

    def _number(self) -> str:
        self._next_value += 1
        return f"%{self._next_value - 1}"

    def _unique(self, hint: str) -> str:
        name = hint
        while name in self._taken:
            name = f"{hint}_{self._next_suffix}"
            self._next_suffix += 1
        self._taken[name] = None
        return f"%{name}"


@functools.lru_cache(maxsize=1024)
def _sanitised(hint: str) -> str:
    name = _UNFIT_FOR_A_NAME.sub(_in_place_of, hint)
    return f"_{name}" if hint[0].isdigit() or _UNFIT_FOR_A_NAME.match(hint) else name


def _in_place_of(unfit: re.Match[str]) -> str:
    return "_" if unfit[0] == " " else "".join([f"{byte:X}" for byte in unfit[0].encode("utf-8", "surrogateescape")])
