"""The attributes with which a function tells bufferization about its arguments."""

from __future__ import annotations

from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import Attribute, OpaqueAttr, StridedLayoutAttr, StringAttr
from pyopt.ir.diagnostics import Invalid
from pyopt.ir.properties import BOOLEAN, Property, attribute_of

_ACCESSES = [StringAttr(access) for access in ("none", "read", "write", "read-write")]
_HINTS = {
    "bufferization.writable": BOOLEAN,
    "bufferization.access": Property('"none", "read", "write" or "read-write"', _ACCESSES.__contains__),
    "bufferization.buffer_layout": attribute_of("a memref's layout", AffineMap, StridedLayoutAttr, OpaqueAttr),
}


def check_argument_hint(name: str, value: Attribute, has_body: bool) -> None:
    hint = _HINTS.get(name)
    if hint is None:
        raise Invalid(f"has '{name}' on an argument, which takes only {', '.join(_HINTS)}")
    if not hint.accepts(value):
        raise Invalid(f"needs '{name}' to be {hint.summary}, but it is {value}")
    if name == "bufferization.writable" and not has_body:
        raise Invalid(f"has no body, so its arguments cannot have '{name}'")
