"""Dialects, and the registry that finds an op's definition by name."""

from __future__ import annotations

import functools
import importlib
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from pyopt.ir.attributes import Attribute, Enum
from pyopt.ir.definition import OpDef
from pyopt.ir.traits import Trait

if TYPE_CHECKING:
    from pyopt.ir.parametric import AttributeDef, ParametricDef, TypeDef


UPSTREAM_DIALECTS = frozenset(
    """
    acc affine amdgpu amx arith arm_neon arm_sme arm_sve async bufferization builtin cf complex dlti emitc func gpu
    index irdl linalg llvm math memref ml_program mpi nvgpu nvvm omp pdl pdl_interp ptr quant rocdl scf shape shard smt
    sparse_tensor spirv tensor tosa transform ub vector wasmssa x86vector xegpu xevm
    """.split()  # noqa: SIM905
)
"""Those that mlir-opt knows."""


class Dialect:
    def __init__(self, name: str, *, is_open: bool = False) -> None:
        self.name = name
        self.is_open = is_open
        """Whether an op, type or attribute that it does not define is kept as opaque, and is no mistake."""
        self.ops: dict[str, OpDef] = {}
        """By full name."""
        self.types: dict[str, TypeDef] = {}
        self.attributes: dict[str, AttributeDef] = {}
        """These and the enums are by mnemonic."""
        self.enums: dict[str, Enum] = {}
        self.constants: dict[str, Attribute] = {}
        """Its attributes that have no parameters, by mnemonic, such as `poison` for `#ub.poison`."""
        self.directives: dict[str, Any] = {}
        """The irregular pieces of syntax that its formats call as `@name(...)`; see `pyopt.syntax.directive`."""

    def op(self, mnemonic: str, syntax: str | None = None, **fields: Any) -> OpDef:
        """Define `dialect.mnemonic`. The fields are OpDef's."""
        definition = OpDef(f"{self.name}.{mnemonic}", syntax, **fields)
        definition.dialect = self
        self.ops[definition.name] = definition
        return definition

    def type(self, mnemonic: str, syntax: str = "", **fields: Any) -> TypeDef:
        """Define `!dialect.mnemonic`. The fields are `parameters` and `check`; see `pyopt.ir.parametric`."""
        from pyopt.ir.parametric import TypeDef  # The core dialects have no need of it.

        self.types[mnemonic] = TypeDef(self, mnemonic, syntax, **fields)
        return self.types[mnemonic]

    def attribute(self, mnemonic: str, syntax: str = "", **fields: Any) -> AttributeDef:
        """Define `#dialect.mnemonic`, as `type` does a type. It may also have an `implied_type` and an `alias`."""
        from pyopt.ir.parametric import AttributeDef

        self.attributes[mnemonic] = AttributeDef(self, mnemonic, syntax, **fields)
        return self.attributes[mnemonic]

    @property
    def types_and_attributes(self) -> list[ParametricDef[Any]]:
        return [*self.types.values(), *self.attributes.values()]

    def enum(self, mnemonic: str, cases: str, **options: Any) -> Enum:
        """Define the attribute `#dialect.mnemonic<case>`, with cases separated by spaces. The options are Enum's."""
        self.enums[mnemonic] = Enum(f"{self.name}.{mnemonic}", cases.split(), **options)
        return self.enums[mnemonic]

    def __getitem__(self, mnemonic: str) -> OpDef:
        return self.ops[f"{self.name}.{mnemonic}"]


class Registry:
    """The dialects that a parser knows. A built-in one is imported when its name is first met."""

    def __init__(self, modules: Mapping[str, str], core: Sequence[str] = (), added: Iterable[Dialect] = ()) -> None:
        """`modules` maps a dialect's name to the module whose `DIALECT` it is. `added` are those of plugins."""
        self.modules = modules
        self.core = tuple(core)
        """Those that share one parser table. Each other dialect has its own."""
        self.added = tuple(added)
        self._loaded = {dialect.name: dialect for dialect in self.added}

    def extended(self, dialects: Iterable[Dialect]) -> Registry:
        return Registry(self.modules, self.core, (*self.added, *dialects))

    @property
    def on_demand(self) -> list[str]:
        """The built-in dialects outside the core. A plugin may take one of their names, and then stands in for it."""
        taken = {*self.core, *(dialect.name for dialect in self.added)}
        return [name for name in self.modules if name not in taken]

    @functools.cached_property
    def without_on_demand(self) -> Registry:
        return Registry({name: self.modules[name] for name in self.core}, self.core, self.added)

    @property
    def names(self) -> list[str]:
        return sorted({*self.modules, *self._loaded})

    def dialect(self, name: str) -> Dialect | None:
        found = self._loaded.get(name)
        if found is None and name in self.modules:
            found = self._loaded[name] = importlib.import_module(self.modules[name]).DIALECT
        return found

    def find(self, op_name: str) -> OpDef | None:
        dialect = self.dialect(op_name.partition(".")[0])
        return None if dialect is None else dialect.ops.get(op_name)

    def all_ops(self) -> list[OpDef]:
        dialects = [self.dialect(name) for name in self.names]
        return [definition for dialect in dialects if dialect for definition in dialect.ops.values()]


_opaque_definitions: dict[str, OpDef] = {}


def opaque_definition(name: str) -> OpDef:
    """Stands for an op that no dialect here defines: it may have any operands, regions and effects."""
    return _opaque_definitions.get(name) or _opaque_definitions.setdefault(name, OpDef(name, traits=Trait.OPAQUE))
