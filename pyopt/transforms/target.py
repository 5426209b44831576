"""The processor that tile sizes and vector shapes are chosen for."""

from __future__ import annotations

from typing import Final, Literal, NamedTuple

from pyopt.ir.elements import element_bytes
from pyopt.ir.types import Type

_KIB: Final = 1024


class Target(NamedTuple):
    vector_bytes: int
    registers: int
    l1_bytes: int
    l2_bytes: int

    def lanes(self, element: Type) -> int:
        """How many elements fill a vector register."""
        return max(self.vector_bytes // element_bytes(element), 1)


_TARGETS: Final = {
    "avx2": Target(32, 16, 32 * _KIB, 512 * _KIB),
    "avx512": Target(64, 32, 32 * _KIB, 1024 * _KIB),
    "neon": Target(16, 32, 64 * _KIB, 1024 * _KIB),
}


class TargetOptions(NamedTuple):
    """The options of -O, and of those of its passes that choose sizes."""

    target: Literal["avx2", "avx512", "neon", "native"] = "avx2"
    l1_cache: int | None = None
    l2_cache: int | None = None
    reassociate: bool = False

    def fault(self) -> str | None:
        for name, size in (("l1-cache", self.l1_cache), ("l2-cache", self.l2_cache)):
            if size is not None and size < 1:
                return f"'{name}' is a size in KiB, and must be positive"
        return None

    def processor(self) -> Target:
        name: str = self.target
        if name == "native":
            from pyopt.interpreter.host import vector_extension

            name = vector_extension()
        known = _TARGETS[name]
        return known._replace(
            l1_bytes=self.l1_cache * _KIB if self.l1_cache else known.l1_bytes,
            l2_bytes=self.l2_cache * _KIB if self.l2_cache else known.l2_bytes,
        )
