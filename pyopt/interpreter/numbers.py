"""How each element type is held in NumPy, so that integers wrap and floats round at their own width.

Every function here takes NumPy scalars and arrays alike.
"""

from __future__ import annotations

import functools
from typing import Any

import numpy as np

from pyopt.interpreter.errors import CannotRun
from pyopt.ir.types import ComplexType, FloatType, IndexType, IntegerType, Type, element_of

Array = Any
"""A NumPy array or scalar. The two mix freely, which NumPy's own types cannot say."""


class Numbers:
    """One element type. `is_native` means that NumPy's arithmetic on `dtype` needs no correction."""

    type: Type
    width: int
    dtype: np.dtype[Any]
    is_native: bool

    def fit(self, x: Array) -> Array:
        """Wrap or round to this type."""
        raise NotImplementedError

    def from_bits(self, bits: Array) -> Array:
        raise NotImplementedError

    def to_bits(self, x: Array) -> Array:
        """The bit patterns, as unsigned integers."""
        raise NotImplementedError

    def to_numpy(self, x: Array) -> Array:
        """As a user expects them: booleans for `i1`, and unsigned for `uiN`."""
        return x


class Integers(Numbers):
    """Held sign-extended in the narrowest dtype that fits. That includes `i1`, whose true is -1."""

    def __init__(self, type_: IntegerType | IndexType) -> None:
        self.type, self.width = type_, type_.width
        self._is_unsigned = type_.signedness == "u"
        size = next(size for size in (1, 2, 4, 8) if 8 * size >= self.width)
        self.dtype, self._unsigned = np.dtype(f"i{size}"), np.dtype(f"u{size}")
        self._spare_bits = self.dtype.type(8 * size - self.width)
        self._mask = self._unsigned.type(2**self.width - 1)
        self.is_native = not self._spare_bits
        self.lowest, self.highest = -(2 ** (self.width - 1)), 2 ** (self.width - 1) - 1

    def fit(self, x: Array) -> Array:
        if x.dtype != self.dtype:
            x = x.astype(self.dtype)
        return x if self.is_native else x << self._spare_bits >> self._spare_bits

    def of(self, number: int) -> Array:
        return self.dtype.type((number - self.lowest) % 2**self.width + self.lowest)

    def from_exact(self, exact: Array) -> Array:
        """Wrap Python integers of any size, or an object array of them."""
        return self.fit(np.asarray(exact & (2**64 - 1), np.uint64))

    def from_bits(self, bits: Array) -> Array:
        return self.fit(bits)

    def to_bits(self, x: Array) -> Array:
        return x.astype(self._unsigned) & self._mask

    def to_numpy(self, x: Array) -> Array:
        if self.width == 1:
            return x != 0
        return self.to_bits(x) if self._is_unsigned else x


class Floats(Numbers):
    """Formats that NumPy lacks, such as bf16, are held in float32 and rounded after every op."""

    def __init__(self, type_: FloatType) -> None:
        self.type, self.width, self.format = type_, type_.width, type_.format
        self.is_native = type_.name in ("f16", "f32", "f64")
        self.dtype = np.dtype(f"f{self.width // 8}" if self.is_native else "f4")
        self.epsilon = 2.0**-self.format.fraction_bits
        """The gap between 1 and the next number."""

    def fit(self, x: Array) -> Array:
        if self.is_native:
            return x if x.dtype == self.dtype else x.astype(self.dtype)
        if x.dtype == np.float32 and self.format.name == "bf16":
            bits = x.view(np.uint32)
            nearest_even = (bits + np.uint32(0x7FFF) + (bits >> np.uint32(16) & np.uint32(1))) & np.uint32(0xFFFF0000)
            return np.where(x == x, nearest_even.view(np.float32), np.float32(np.nan))
        wide = _with_sticky_bit(x).astype(np.float64)
        leading = np.maximum(np.frexp(wide)[1] - 1, bool(self.format.fraction_bits) - self.format.bias)
        gap = np.ldexp(self.epsilon, leading)
        rounded = np.rint(wide / gap) * gap
        if self.format.specials != "ieee":
            # Few distinct values are left, and the format knows what becomes of those that it has no room for.
            return self.from_bits(self.to_bits(rounded))
        overflows = np.abs(rounded) >= 2.0 ** (self.format.bias + 1)
        return np.where(overflows, np.copysign(np.inf, rounded), rounded).astype(self.dtype)

    def from_bits(self, bits: Array) -> Array:
        if self.is_native or self.format.name == "bf16":
            raw = bits.astype(f"u{self.dtype.itemsize}")
            return (raw << raw.dtype.type(8 * self.dtype.itemsize - self.width)).view(self.dtype)
        return _for_each_distinct(lambda pattern: self.format.decode(int(pattern)), bits, self.dtype)

    def to_bits(self, x: Array) -> Array:
        if self.is_native or self.format.name == "bf16":
            raw = x.view(f"u{self.dtype.itemsize}")
            return raw >> raw.dtype.type(8 * self.dtype.itemsize - self.width)
        # Told apart by their bits, since np.unique would merge the two zeros.
        patterns = x.astype(np.float64).view(np.uint64)
        return _for_each_distinct(lambda bits: self.format.encode(float(bits.view(np.float64))), patterns, np.uint32)


class Complexes(Floats):
    """Pairs of floats. They round as their parts do, and `width` counts both parts."""

    def __init__(self, type_: ComplexType, part: Floats) -> None:
        self.type, self.width, self.part = type_, 2 * part.width, part
        self.format, self.epsilon = part.format, part.epsilon
        self.dtype = np.dtype(np.complex128 if part.width == 64 else np.complex64)
        self.is_native = part.width >= 32 and part.is_native

    def of_parts(self, real: Array, imaginary: Array) -> Array:
        # `real + 1j * imaginary` would turn an infinite imaginary part into a real NaN.
        whole = np.empty(np.broadcast(real, imaginary).shape, self.dtype)
        whole.real, whole.imag = self.part.fit(real), self.part.fit(imaginary)
        return whole[()]

    def fit(self, x: Array) -> Array:
        return x if self.is_native and x.dtype == self.dtype else self.of_parts(x.real, x.imag)

    def from_bits(self, bits: Array) -> Array:
        """The real part is in the low bits."""
        wide, shift = bits.astype(np.uint64), np.uint64(self.part.width)
        low = wide & np.uint64(2**self.part.width - 1)
        return self.of_parts(self.part.from_bits(low), self.part.from_bits(wide >> shift))

    def to_bits(self, x: Array) -> Array:
        real, imaginary = [self.part.to_bits(self.part.fit(part)).astype(np.uint64) for part in (x.real, x.imag)]
        return real | imaginary << np.uint64(self.part.width)


def _with_sticky_bit(x: Array) -> Array:
    """Shortens 64-bit integers so that a double holds them exactly, and they still round to the same narrow float."""
    if x.dtype.kind not in "iu" or x.dtype.itemsize < 8:
        return x
    low = x & x.dtype.type(2**11 - 1)
    return np.where((low != 0) & (np.abs(x.astype(np.float64)) >= 2.0**53), (x - low) | x.dtype.type(2**11), x)


def _for_each_distinct(function: Any, x: Array, dtype: Any) -> Array:
    distinct, positions = np.unique(x, return_inverse=True)
    return np.array([function(item) for item in distinct], dtype)[positions].reshape(np.shape(x))


@functools.cache
def numbers_of(type_: Type) -> Numbers:
    """For a scalar type, or the elements of a container."""
    element = element_of(type_)
    if isinstance(element, IntegerType | IndexType) and 1 <= element.width <= 64:
        return Integers(element)
    if isinstance(element, FloatType) and element.width <= 64:
        return Floats(element)
    if isinstance(element, ComplexType) and isinstance(element.element, FloatType) and element.element.width <= 64:
        return Complexes(element, Floats(element.element))
    raise CannotRun(f"uses the type {element}, which the interpreter does not support")


def integers_of(type_: Type) -> Integers:
    numbers = numbers_of(type_)
    assert isinstance(numbers, Integers)
    return numbers


def complexes_of(type_: Type) -> Complexes:
    numbers = numbers_of(type_)
    assert isinstance(numbers, Complexes)
    return numbers


def truth(condition: Array) -> Array:
    """Booleans as `i1`."""
    return -condition.astype(np.int8)
