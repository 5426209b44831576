"""What the passes on buffers tell the user about two accesses that may touch the same memory."""

from __future__ import annotations

from pyopt.analysis.aliasing import Aliasing, Origin
from pyopt.analysis.dependence import Access
from pyopt.dialects.memref.addresses import has_known_range
from pyopt.ir.core import Value


def name_of(value: Value | None) -> str:
    return "memory" if value is None else value.name or "an unnamed value"


def overlap_remedy(access: Access, other: Access, aliasing: Aliasing, offers_version: bool) -> str | None:
    """How to tell two buffers apart, if all that joins them is that nothing is known of one."""
    mine, theirs = ({root.identity for root in each.roots} for each in (access, other))
    if access.buffer is None or other.buffer is None or access.buffer is other.buffer or (mine & theirs) - {None}:
        return None
    remedies = []
    origins = {root.origin for root in access.roots | other.roots}
    if not origins & {Origin.UNKNOWN, Origin.ANYTHING}:
        option = "" if aliasing.noalias_args or Origin.GLOBAL in origins else " or use the option noalias-args"
        remedies.append(f"if they never overlap, mark the argument {{llvm.noalias}}{option}")
    if offers_version and has_known_range(access.buffer.type) and has_known_range(other.buffer.type):
        remedies.append("the option version tests for overlap at run time")
    return "; ".join(remedies) or None
