"""The attributes that the defined llvm ops spell in their custom form. All others are kept as text."""

from __future__ import annotations

from typing import Final

from pyopt.dialects.llvm.types import DIALECT
from pyopt.ir.attributes import FALSE, IntegerAttr
from pyopt.ir.properties import BOOLEAN, INT32, INT64, Property, enum_of, numbered

_FASTMATH = DIALECT.enum(
    "fastmath", "none nnan ninf nsz arcp contract afn reassoc", flag_separator=", ", combined="fast"
)
FASTMATH: Final = {"fastmathFlags": enum_of(_FASTMATH).defaulting(_FASTMATH["none"])}


def _keyword(mnemonic: str, cases: str) -> Property:
    """The first case is the default."""
    enum = DIALECT.enum(mnemonic, cases)
    return enum_of(enum).spelled("keyword").defaulting(enum[enum.cases[0]])


LINKAGE: Final = _keyword(
    "linkage",
    "external available_externally linkonce linkonce_odr weak weak_odr appending internal private extern_weak common",
)
TAIL_CALL: Final = _keyword("tailcallkind", "none tail musttail notail")
CALLING_CONVENTION: Final = _keyword(
    "cconv",
    """ccc fastcc coldcc cc_10 cc_11 anyregcc preserve_mostcc preserve_allcc swiftcc cxx_fast_tlscc tailcc
    cfguard_checkcc swifttailcc x86_stdcallcc x86_fastcallcc x86_thiscallcc x86_64_sysvcc x86_vectorcallcc x86_intrcc
    x86_regcallcc win64cc arm_apcscc arm_aapcscc arm_aapcs_vfpcc aarch64_vectorcallcc aarch64_sve_vectorcallcc
    msp430_intrcc msp430_builtincc avr_intrcc avr_signalcc avr_builtincc m68k_intrcc ptx_kernelcc ptx_devicecc
    spir_funccc spir_kernelcc intel_ocl_bicc hhvmcc hhvm_ccc amdgpu_vscc amdgpu_gscc amdgpu_pscc amdgpu_cscc amdgpu_hscc
    amdgpu_lscc amdgpu_escc amdgpu_kernelcc amdgpu_gfxcc wasm_emscripten_invokecc""",
)
VISIBILITY: Final = numbered(("default", "hidden", "protected")).defaulting(IntegerAttr(0))
UNNAMED_ADDRESS: Final = numbered(("named_addr", "local_unnamed_addr", "unnamed_addr")).optional(IntegerAttr(0))
ORDERING: Final = numbered(
    ("not_atomic", "unordered", "monotonic", "consume", "acquire", "release", "acq_rel", "seq_cst")
).defaulting(IntegerAttr(0))

INTEGER_PREDICATE: Final = numbered(("eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"))
FLOAT_PREDICATE: Final = numbered(
    (
        "_false",
        "oeq",
        "ogt",
        "oge",
        "olt",
        "ole",
        "one",
        "ord",
        "ueq",
        "ugt",
        "uge",
        "ult",
        "ule",
        "une",
        "uno",
        "_true",
    )
)

DEREFERENCEABLE: Final = DIALECT.attribute(
    "dereferenceable", "<@keyed(bytes, mayBeNull)>", parameters={"bytes": INT64, "mayBeNull": BOOLEAN.optional(FALSE)}
)
VSCALE_RANGE: Final = DIALECT.attribute(
    "vscale_range",
    "<@keyed(minRange, maxRange)>",
    parameters=dict.fromkeys(("minRange", "maxRange"), INT32.spelled("attribute")),
)
