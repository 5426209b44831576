"""pyopt as a library: parse a module, transform it, print it, and run it. `pyopt` exports these names."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Iterator
from typing import Any

from pyopt.ir.attributes import Attribute, TypeAttr
from pyopt.ir.core import Operation
from pyopt.ir.definition import OpDef
from pyopt.ir.diagnostics import DiagnosticError, did_you_mean
from pyopt.ir.dialect import Dialect, Registry
from pyopt.ir.limits import room_to_recurse
from pyopt.ir.locations import Location, Source, source_of
from pyopt.ir.types import Type
from pyopt.ir.verifier import verify
from pyopt.pipeline.manager import run_pipeline
from pyopt.pipeline.passes import Pass
from pyopt.pipeline.plugins import Catalog, load_catalog
from pyopt.pipeline.reading import read_attribute, read_verified
from pyopt.pipeline.text import parse_pipeline
from pyopt.syntax.printer import PrintOptions, print_text
from pyopt.syntax.resources import ExternalResources
from pyopt.transforms.remarks import Remark, Remarks


class Module:
    """A whole MLIR file. `op` is its top-level op, which may be edited in place."""

    def __init__(self, op: Operation, external_resources: ExternalResources | None = None) -> None:
        self.op = op
        self._external_resources = external_resources

    def __str__(self) -> str:
        return self.to_text()

    def to_text(self, *, generic: bool = False, local_scope: bool = False, debug_info: bool = False) -> str:
        """Custom form needs IR that verifies. Generic form does not."""
        options = PrintOptions(generic=generic, local_scope=local_scope, debug_info=debug_info)
        with room_to_recurse():
            if not generic:
                verify(self.op)
            return print_text(self.op, options, self._external_resources)

    def to_bytecode(self) -> bytes:
        """What `--emit-bytecode` writes."""
        from pyopt.bytecode.writer import write_bytecode

        self.verify()
        return b"".join(write_bytecode(self.op, self._external_resources))

    def verify(self) -> None:
        """Raise DiagnosticError at the first fault."""
        with room_to_recurse():
            verify(self.op)

    def walk(self, name: str | None = None) -> Iterator[Operation]:
        """Every op, or those called `name`, each before the ops in it.

        The loop may edit the IR: ops that it adds are not visited, nor are those that it has erased.
        """
        for op in [op for op in self.op.walk() if name in (None, op.name)]:
            if self.op.encloses(op):
                yield op

    def clone(self) -> Module:
        with room_to_recurse():
            return Module(self.op.clone(), self._external_resources)

    def run(self, pipeline: str, *, passes: Iterable[Pass] = (), explain: bool = True) -> list[Remark]:
        """Run a pipeline in place, such as "fuse-consumer{reorder=false},licm", and return its remarks.

        The text may name `passes` besides the built-in and installed ones. Without `explain` no remarks are made.
        """
        catalog = _installed().extended(passes, (), "the argument 'passes'")
        steps = parse_pipeline(pipeline, catalog.passes)
        remarks = Remarks(enabled=explain)
        with room_to_recurse():
            verify(self.op)
            run_pipeline(steps, self.op, remarks, catalog)
        return remarks.collected

    def execute(self, function: str, *arguments: Any) -> list[Any]:
        """Call a function on NumPy arrays and Python numbers. A memref argument is updated in place."""
        from pyopt.pipeline.checking import run_function

        self.verify()
        return run_function(self.op, function.removeprefix("@"), arguments)


def parse(
    text: str | bytes, name: str = "<string>", *, dialects: Iterable[Dialect] = (), allow_unknown_ops: bool = False
) -> Module:
    """Read and verify MLIR text, or the bytes of a file of text or bytecode, or raise DiagnosticError.

    `name` stands for the file in locations.
    """
    registry = _registry_with(tuple(dialects))
    source = Source(name, text.removeprefix("\N{BYTE ORDER MARK}")) if isinstance(text, str) else source_of(name, text)
    return Module(*read_verified(source, registry, allow_unknown_ops=allow_unknown_ops))


def parse_attribute(text: str) -> Attribute:
    """Such as "1.0 : f32" or "affine_map<(i) -> (i + 1)>"."""
    return read_attribute(text, _installed().dialects)


def parse_type(text: str) -> Type:
    """Such as "tensor<4x?xf32>"."""
    found = parse_attribute(text)
    if not isinstance(found, TypeAttr):
        raise DiagnosticError(Location(Source("<string>", text), 0), "expected a type, but found an attribute")
    return found.value


def op_definition(name: str) -> OpDef:
    """What `Builder.build` takes to make an op such as "arith.addi"."""
    registry = _installed().dialects
    found = registry.find(name)
    if found is None:
        raise LookupError(f"there is no op '{name}'{did_you_mean(name, [op.name for op in registry.all_ops()])}")
    return found


@functools.cache
def _installed() -> Catalog:
    return load_catalog()


@functools.cache
def _registry_with(dialects: tuple[Dialect, ...]) -> Registry:
    """The parser keeps a table for each registry, so the same dialects must give the same one."""
    return _installed().extended((), dialects, "the argument 'dialects'").dialects
