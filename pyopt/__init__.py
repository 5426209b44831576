"""pyopt: an MLIR optimizer in Python.

The names in `__all__` are the public interface; see docs/python-api.md. Everything else is internal. They are imported
on first use, so that the command line does not pay for them.
"""

from typing import TYPE_CHECKING

from pyopt.version import __version__

if TYPE_CHECKING:
    from pyopt.api import Module, op_definition, parse, parse_attribute, parse_type
    from pyopt.ir import constraints, properties
    from pyopt.ir.attributes import FloatAttr, IntegerAttr, StringAttr
    from pyopt.ir.builder import Builder
    from pyopt.ir.core import Block, Operation, Region, Value
    from pyopt.ir.diagnostics import Diagnostic, DiagnosticError, Invalid
    from pyopt.ir.dialect import Dialect
    from pyopt.ir.interfaces import DestinationStyle, constant_of
    from pyopt.ir.interning import Attribute, Type
    from pyopt.ir.traits import Trait
    from pyopt.pipeline.manager import PassFault
    from pyopt.pipeline.passes import NoOptions, Pass, PipelineError
    from pyopt.schedule import Refused, Schedule
    from pyopt.transforms.remarks import Refusal, Remark, Remarks
    from pyopt.transforms.tiling.declared import Tiling

__all__ = [
    "Attribute",
    "Block",
    "Builder",
    "DestinationStyle",
    "Diagnostic",
    "DiagnosticError",
    "Dialect",
    "FloatAttr",
    "IntegerAttr",
    "Invalid",
    "Module",
    "NoOptions",
    "Operation",
    "Pass",
    "PassFault",
    "PipelineError",
    "Refusal",
    "Refused",
    "Region",
    "Remark",
    "Remarks",
    "Schedule",
    "StringAttr",
    "Tiling",
    "Trait",
    "Type",
    "Value",
    "__version__",
    "constant_of",
    "constraints",
    "op_definition",
    "parse",
    "parse_attribute",
    "parse_type",
    "properties",
]

_HOMES = {
    "api": ("Module", "op_definition", "parse", "parse_attribute", "parse_type"),
    "ir": ("constraints", "properties"),
    "ir.attributes": ("FloatAttr", "IntegerAttr", "StringAttr"),
    "ir.builder": ("Builder",),
    "ir.core": ("Block", "Operation", "Region", "Value"),
    "ir.diagnostics": ("Diagnostic", "DiagnosticError", "Invalid"),
    "ir.dialect": ("Dialect",),
    "ir.interfaces": ("DestinationStyle", "constant_of"),
    "ir.interning": ("Attribute", "Type"),
    "ir.traits": ("Trait",),
    "pipeline.manager": ("PassFault",),
    "pipeline.passes": ("NoOptions", "Pass", "PipelineError"),
    "schedule": ("Refused", "Schedule"),
    "transforms.remarks": ("Refusal", "Remark", "Remarks"),
    "transforms.tiling.declared": ("Tiling",),
}

if not TYPE_CHECKING:  # A type checker that saw it would accept any name.

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                value = globals()[name] = getattr(__import__(f"{__name__}.{home}", fromlist=[name]), name)
                return value
        raise AttributeError(f"module '{__name__}' has no attribute '{name}'")

    def __dir__() -> list[str]:
        return list(__all__)
