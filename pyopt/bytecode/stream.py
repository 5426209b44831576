"""The format's numbers, lists and sections as bytes.

A number takes 1 to 9 bytes, little-endian, and the count of trailing zero bits in the first tells how many follow.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Final, TypeVar

from pyopt.bytecode.layout import IS_ALIGNED, PADDING
from pyopt.ir.diagnostics import Invalid

_T = TypeVar("_T")
_STRETCH: Final = 1 << 20


class Corrupt(Invalid):
    def __init__(self, fault: str) -> None:
        super().__init__(f"the bytecode is corrupt: {fault}")


class Cursor:
    """Reads `data` from `at` to `end`. No count in it is believed before the bytes that it counts are there."""

    __slots__ = ("at", "data", "end")

    def __init__(self, data: memoryview, at: int, end: int) -> None:
        self.data = data
        self.at = at
        self.end = end

    @property
    def is_done(self) -> bool:
        return self.at == self.end

    def take(self, size: int) -> memoryview:
        if size > self.end - self.at:
            if self.at + size > len(self.data):
                raise Invalid(f"the bytecode is cut short or corrupt: it ends after {len(self.data)} bytes")
            raise Corrupt(f"the item at byte {self.at} runs past the end of its section")
        self.at += size
        return self.data[self.at - size : self.at]

    def part(self, size: int) -> Cursor:
        self.take(size)
        return Cursor(self.data, self.at - size, self.at)

    def copy(self) -> Cursor:
        return Cursor(self.data, self.at, self.end)

    def byte(self) -> int:
        return self.take(1)[0]

    def number(self) -> int:
        at = self.at
        if at < self.end and (first := self.data[at]) & 1:
            self.at = at + 1
            return first >> 1
        first = self.byte()
        if not first:
            return int.from_bytes(self.take(8), "little")
        size = (first & -first).bit_length()
        return (int.from_bytes(self.take(size - 1), "little") << 8 | first) >> size

    def signed(self) -> int:
        number = self.number()
        return number >> 1 ^ -(number & 1)

    def flagged(self) -> tuple[int, bool]:
        number = self.number()
        return number >> 1, bool(number & 1)

    def repeat(self, count: int, read: Callable[[], _T]) -> list[_T]:
        """`read` must take at least a byte, so that a false count soon ends in an error."""
        return [read() for _ in range(count)]

    def listed(self, read: Callable[[], _T]) -> list[_T]:
        return self.repeat(self.number(), read)

    def pick(self, table: Sequence[_T], noun: str, index: int | None = None) -> _T:
        index = self.number() if index is None else index
        if index >= len(table):
            raise Corrupt(f"before byte {self.at} it refers to {noun} {index}, of {len(table)}")
        return table[index]

    def align(self, alignment: int) -> None:
        if alignment.bit_count() != 1 or alignment >= 2**32:
            raise Corrupt(f"{alignment} cannot be an alignment")
        self.take(-self.at % alignment)

    def section(self) -> tuple[int, Cursor]:
        kind, size = self.byte(), self.number()
        if kind & IS_ALIGNED:
            self.align(self.number())
        return kind & ~IS_ALIGNED, self.part(size)

    def finish(self, noun: str) -> None:
        if not self.is_done:
            raise Corrupt(f"{noun} that ends at byte {self.end} is longer than its contents")


def text_of(data: memoryview) -> str:
    return str(data, "utf-8", "surrogateescape")


def hex_of(data: memoryview, digits: str = "") -> str:
    """Appends to `digits` a stretch at a time, which CPython does in place, so that weights are copied only once."""
    for at in range(0, len(data), _STRETCH):
        digits += data[at : at + _STRETCH].hex().upper()
    return digits


class Emitter:
    """Collects bytes in pieces, so that a large blob is not copied again for each section around it."""

    def __init__(self) -> None:
        self.pieces: list[bytes | bytearray | memoryview] = []
        self._tail = bytearray()
        self._size_before_tail = 0

    @property
    def size(self) -> int:
        return self._size_before_tail + len(self._tail)

    def raw(self, data: bytes | bytearray | memoryview) -> None:
        if len(data) < _STRETCH:
            self._tail += data
        else:
            self._size_before_tail += len(self._tail) + len(data)
            self.pieces += [self._tail, data]
            self._tail = bytearray()

    def byte(self, byte: int) -> None:
        self._tail.append(byte)

    def number(self, number: int) -> None:
        if number < 128:
            self._tail.append(number << 1 | 1)
        elif (size := -(-number.bit_length() // 7)) <= 8:
            self._tail += ((number << 1 | 1) << size - 1).to_bytes(size, "little")
        else:
            self._tail += b"\0" + number.to_bytes(8, "little")

    def flagged(self, number: int, flag: bool) -> None:
        self.number(number << 1 | flag)

    def numbers(self, *numbers: int) -> None:
        for number in numbers:
            self.number(number)

    def listed(self, numbers: Sequence[int]) -> None:
        self.numbers(len(numbers), *numbers)

    def align(self, alignment: int) -> None:
        self.raw(PADDING * (-self.size % alignment))

    def append(self, other: Emitter) -> None:
        for piece in other.finished():
            self.raw(piece)

    def section(self, kind: int, contents: Emitter, alignment: int = 1) -> None:
        """Only a section of the file itself can be aligned, since no other knows where it will stand."""
        self.byte(kind | IS_ALIGNED if alignment > 1 else kind)
        self.number(contents.size)
        if alignment > 1:
            self.number(alignment)
            self.align(alignment)
        self.append(contents)

    def finished(self) -> list[bytes | bytearray | memoryview]:
        return [*self.pieces, self._tail]


def bytes_of(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")
