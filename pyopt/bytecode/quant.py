"""The quant dialect's types, which quantized models are full of. They are decoded to the text that pyopt keeps."""

from __future__ import annotations

from collections.abc import Callable
from enum import IntEnum

from pyopt.bytecode.stream import Corrupt, Cursor
from pyopt.ir.interning import Type
from pyopt.ir.types import F64, IntegerType


class _Code(IntEnum):
    ANY = 1
    ANY_EXPRESSED = 2
    CALIBRATED = 3
    UNIFORM = 4
    PER_AXIS = 5


def text_of_type(cursor: Cursor, read_type: Callable[[], Type]) -> str | None:
    """None for a kind that is not known."""

    def real() -> str:
        return F64.format.spell(cursor.signed() % 2**64)

    code = cursor.number()
    if code == _Code.CALIBRATED:
        return f"!quant.calibrated<{read_type()}<{real()}:{real()}>>"
    if not _Code.ANY <= code <= _Code.PER_AXIS:
        return None
    is_signed, stored = bool(cursor.number() & 1), read_type()
    expressed = "" if code == _Code.ANY else f":{read_type()}"
    if code in (_Code.ANY, _Code.ANY_EXPRESSED):
        return f"!quant.any<{_storage(cursor, stored, is_signed)}{expressed}>"
    if code == _Code.UNIFORM:
        mapping = _mapping(real(), cursor.signed())
        return f"!quant.uniform<{_storage(cursor, stored, is_signed)}{expressed}, {mapping}>"
    axis, storage = cursor.number(), _storage(cursor, stored, is_signed)
    mappings = ",".join(map(_mapping, cursor.listed(real), cursor.listed(cursor.signed)))
    return f"!quant.uniform<{storage}{expressed}:{axis}, {{{mappings}}}>"


def _storage(cursor: Cursor, stored: Type, is_signed: bool) -> str:
    """The range is left out where it is that of the type."""
    if not isinstance(stored, IntegerType) or not 0 < stored.width <= 64:
        raise Corrupt("a quantized type is not stored as an integer")
    least, most = cursor.signed(), cursor.signed()
    lowest = -(2 ** (stored.width - 1)) if is_signed else 0
    limits = "" if (least, most) == (lowest, lowest + 2**stored.width - 1) else f"<{least}:{most}>"
    return f"{'i' if is_signed else 'u'}{stored.width}{limits}"


def _mapping(scale: str, zero_point: int) -> str:
    return f"{scale}:{zero_point}" if zero_point else scale
