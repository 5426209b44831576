"""Attributes as run-time values."""

from __future__ import annotations

import numpy as np

from pyopt.interpreter.budget import Budget
from pyopt.interpreter.errors import CannotRun
from pyopt.interpreter.numbers import Array, Complexes, integers_of, numbers_of
from pyopt.interpreter.values import splat
from pyopt.ir.attributes import Attribute, FloatAttr, IntegerAttr
from pyopt.ir.elements import DenseElementsAttr, DenseResourceAttr, SparseElementsAttr, element_bytes
from pyopt.ir.types import Type, element_of


def constant_value(attribute: Attribute, budget: Budget) -> Array:
    match attribute:
        case IntegerAttr(value, integer_type):
            return integers_of(integer_type).of(value)
        case FloatAttr(bits, float_type):
            return numbers_of(float_type).from_bits(np.uint64(bits))
        case DenseElementsAttr(type_) if attribute.is_splat:
            return splat(_decode(attribute.data, type_)[0], type_.shape)
        case DenseElementsAttr(type_):
            budget.allocate(type_.shape)
            return _decode(attribute.data, type_).reshape(type_.shape)
        case DenseResourceAttr(type_, resource):
            budget.allocate(type_.shape)
            data = resource.data
            if data is None or len(data) != type_.element_count * element_bytes(type_.element):
                raise CannotRun(f"needs the resource '{resource.name}', which the file does not hold in full")
            return _decode(data, type_).reshape(type_.shape)
        case SparseElementsAttr(type_, indices, DenseElementsAttr() as values):
            budget.allocate(type_.shape)
            dense = np.zeros(type_.shape, numbers_of(type_).dtype)
            if indices.type.element_count:
                positions = constant_value(indices, budget).reshape(-1, type_.rank)
                dense[tuple(positions.T)] = constant_value(values, budget)
            return dense
    raise CannotRun("has a kind of constant that the interpreter does not support")


def _decode(data: bytes, type_: Type) -> Array:
    """Little-endian numbers of any whole number of bytes."""
    numbers, size = numbers_of(type_), element_bytes(element_of(type_))
    if isinstance(numbers, Complexes):
        parts = _decode(data, numbers.part.type)
        return numbers.of_parts(parts[::2], parts[1::2])
    if size in (1, 2, 4, 8):
        return numbers.from_bits(np.frombuffer(data, f"<u{size}"))
    padded = np.pad(np.frombuffer(data, np.uint8).reshape(-1, size), [(0, 0), (0, 8 - size)])
    return numbers.from_bits(padded.view("<u8").ravel())
