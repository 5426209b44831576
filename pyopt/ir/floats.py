"""Binary floating-point formats: bit patterns to and from numbers, and the text MLIR prints for them."""

from __future__ import annotations

import math
import struct
from typing import NamedTuple

_NATIVE = {"f16": ("<e", "<H"), "f32": ("<f", "<I"), "f64": ("<d", "<Q")}


class FloatFormat(NamedTuple):
    name: str
    exponent_bits: int
    fraction_bits: int
    bias: int
    specials: str = "ieee"
    """Which patterns are not finite: "ieee"; "all-ones" or "negative-zero" for a lone NaN; or "none"."""
    signed: bool = True
    explicit_leading_bit: bool = False

    @property
    def width(self) -> int:
        return self.signed + self.exponent_bits + self._stored_bits

    @property
    def _stored_bits(self) -> int:
        return self.fraction_bits + self.explicit_leading_bit

    @property
    def _sign_mask(self) -> int:
        return self.signed << (self.exponent_bits + self._stored_bits)

    def encode(self, value: float) -> int:
        """The bit pattern nearest to `value`, ties to even."""
        native = _NATIVE.get(self.name)
        if native:
            try:
                return int(struct.unpack(native[1], struct.pack(native[0], value))[0])
            except OverflowError:
                return self._overflow(value < 0)
        if math.isnan(value):
            return self._nan()
        if math.isinf(value):
            return self._overflow(value < 0)
        return self._round(math.copysign(1, value) < 0, *abs(value).as_integer_ratio())

    def decode(self, bits: int) -> float:
        """The nearest Python float: exact for every format of at most 64 bits."""
        native = _NATIVE.get(self.name)
        if native:
            return float(struct.unpack(native[0], struct.pack(native[1], bits))[0])
        if not self.is_finite(bits):
            is_infinite = self.specials == "ieee" and not bits & ((1 << self.fraction_bits) - 1)
            magnitude = math.inf if is_infinite else math.nan
        else:
            significand, exponent = self._split(bits)
            try:
                magnitude = math.ldexp(significand, exponent)
            except OverflowError:
                magnitude = math.inf
        return -magnitude if bits & self._sign_mask else magnitude

    def is_finite(self, bits: int) -> bool:
        magnitude = bits & ~self._sign_mask
        match self.specials:
            case "ieee":
                return magnitude >> self._stored_bits != (1 << self.exponent_bits) - 1
            case "all-ones":
                return magnitude != self._nan()
            case "negative-zero":
                return bits != self._sign_mask
        return True

    def spell(self, bits: int) -> str:
        """Six digits where they identify the value, else as many as the format needs, else hexadecimal."""
        if self.is_finite(bits):
            negative = bool(bits & self._sign_mask)
            sign = "-" if negative else ""
            significand, exponent = self._split(bits)
            if significand == 0:
                return f"{sign}0.000000e+00"
            digits, power = _decimal(significand, exponent, 6)
            if self._round(negative, int(digits) * 10 ** max(power, 0), 10 ** max(-power, 0)) == bits:
                return f"{sign}{digits[0]}.{digits[1:]:0<6}e{power + len(digits) - 1:+03d}"
            precision = 2 + (self.fraction_bits + 1) * 59 // 196
            text = _long_form(*_decimal(significand, exponent, precision), precision)
            if "." in text:
                return sign + text
        return f"0x{bits:X}"

    def _split(self, bits: int) -> tuple[int, int]:
        """The magnitude as significand * 2**exponent."""
        field = (bits & ~self._sign_mask) >> self._stored_bits
        fraction = bits & ((1 << self.fraction_bits) - 1)
        if field == 0 and self.fraction_bits:
            return fraction, 1 - self.bias - self.fraction_bits
        return fraction | 1 << self.fraction_bits, field - self.bias - self.fraction_bits

    def _round(self, negative: bool, numerator: int, denominator: int) -> int:
        sign = self._sign_mask if negative else 0
        if numerator == 0:
            return 0 if self.specials == "negative-zero" else sign
        leading = numerator.bit_length() - denominator.bit_length()
        if numerator << max(-leading, 0) < denominator << max(leading, 0):
            leading -= 1
        leading = max(leading, bool(self.fraction_bits) - self.bias)
        shift = self.fraction_bits - leading
        divisor = denominator << max(-shift, 0)
        significand, rest = divmod(numerator << max(shift, 0), divisor)
        if 2 * rest > divisor or (2 * rest == divisor and significand & 1):
            significand += 1
        # Adding, not or-ing, lets a significand that rounded up carry into the exponent.
        magnitude = max(((leading + self.bias - 1) << self.fraction_bits) + significand, 0)
        if magnitude == 0:
            return self._round(negative, 0, 1)
        if self.explicit_leading_bit:
            field, fraction = divmod(magnitude, 1 << self.fraction_bits)
            magnitude = field << self._stored_bits | bool(field) << self.fraction_bits | fraction
        if magnitude >> (self.exponent_bits + self._stored_bits) or not self.is_finite(magnitude):
            return self._overflow(negative)
        return sign | magnitude

    def _infinity(self) -> int:
        return ((1 << self.exponent_bits) - 1) << self._stored_bits | self.explicit_leading_bit << self.fraction_bits

    def _nan(self) -> int:
        match self.specials:
            case "ieee":
                return self._infinity() | 1 << (self.fraction_bits - 1)
            case "negative-zero":
                return self._sign_mask
        return (1 << (self.exponent_bits + self._stored_bits)) - 1

    def _overflow(self, negative: bool) -> int:
        return (self._infinity() if self.specials == "ieee" else self._nan()) | (self._sign_mask if negative else 0)


def _decimal(significand: int, exponent: int, precision: int) -> tuple[str, int]:
    """At most `precision` digits and a power of ten for significand * 2**exponent.

    MLIR first drops the digits that a bit count shows to be spare, and only then rounds half up. The two steps can
    differ from correct rounding in the last digit, so both are reproduced.
    """
    zeros = (significand & -significand).bit_length() - 1
    significand, exponent = significand >> zeros, exponent + zeros
    whole, power = (significand << exponent, 0) if exponent >= 0 else (significand * 5**-exponent, exponent)
    spare = max(whole.bit_length() - (precision * 196 + 58) // 59, 0) * 59 // 196
    digits, power = str(whole // 10**spare), power + spare
    if len(digits) > precision:
        digits, power = str(int(digits[:precision]) + (digits[precision] >= "5")), power + len(digits) - precision
    trimmed = digits.rstrip("0")
    return trimmed, power + len(digits) - len(trimmed)


def _long_form(digits: str, power: int, precision: int) -> str:
    """Positional notation while it needs at most three zeros of padding, else scientific."""
    leading = power + len(digits) - 1
    if power > 3 or leading < -3 or (power >= 0 and leading >= precision):
        return f"{digits[0]}.{digits[1:] or '0'}E{leading:+d}"
    if power >= 0:
        return digits + "0" * power
    if leading >= 0:
        return f"{digits[: leading + 1]}.{digits[leading + 1 :]}"
    return f"0.{'0' * (-leading - 1)}{digits}"


FLOAT_FORMATS = {
    entry.name: entry
    for entry in (
        FloatFormat("f16", 5, 10, 15),
        FloatFormat("bf16", 8, 7, 127),
        FloatFormat("tf32", 8, 10, 127),
        FloatFormat("f32", 8, 23, 127),
        FloatFormat("f64", 11, 52, 1023),
        FloatFormat("f80", 15, 63, 16383, explicit_leading_bit=True),
        FloatFormat("f128", 15, 112, 16383),
        FloatFormat("f8E5M2", 5, 2, 15),
        FloatFormat("f8E4M3", 4, 3, 7),
        FloatFormat("f8E3M4", 3, 4, 3),
        FloatFormat("f8E4M3FN", 4, 3, 7, "all-ones"),
        FloatFormat("f8E8M0FNU", 8, 0, 127, "all-ones", signed=False),
        FloatFormat("f8E5M2FNUZ", 5, 2, 16, "negative-zero"),
        FloatFormat("f8E4M3FNUZ", 4, 3, 8, "negative-zero"),
        FloatFormat("f8E4M3B11FNUZ", 4, 3, 11, "negative-zero"),
        FloatFormat("f6E2M3FN", 2, 3, 1, "none"),
        FloatFormat("f6E3M2FN", 3, 2, 3, "none"),
        FloatFormat("f4E2M1FN", 2, 1, 1, "none"),
    )
}
