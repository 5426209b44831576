"""The numbers that the format gives to its versions, sections, flags, attributes and types."""

from __future__ import annotations

from enum import IntEnum
from typing import Final


class Version(IntEnum):
    """Each is named for what it brought."""

    DIALECT_VERSIONS = 1
    NESTED_SECTIONS = 2
    USE_ORDERS = 3
    OPTIONAL_LOCATIONS = 4
    PROPERTIES = 5
    SPARSE_SEGMENTS = 6


NEWEST: Final = 6


class Section(IntEnum):
    STRINGS = 0
    DIALECTS = 1
    ENTRIES = 2
    ENTRY_SIZES = 3
    OPS = 4
    RESOURCES = 5
    RESOURCE_SIZES = 6
    DIALECT_VERSION = 7
    PROPERTIES = 8


IS_ALIGNED: Final = 0x80
"""Set in the number of a section that states an alignment."""
PADDING: Final = b"\xcb"

# One byte says which parts an op has.
HAS_ATTRIBUTES: Final = 0x01
HAS_RESULTS: Final = 0x02
HAS_OPERANDS: Final = 0x04
HAS_SUCCESSORS: Final = 0x08
HAS_REGIONS: Final = 0x10
HAS_USE_ORDERS: Final = 0x20
HAS_PROPERTIES: Final = 0x40


class ResourceKind(IntEnum):
    BLOB = 0
    BOOLEAN = 1
    STRING = 2


class AttributeCode(IntEnum):
    ARRAY = 0
    DICTIONARY = 1
    STRING = 2
    TYPED_STRING = 3
    FLAT_SYMBOL = 4
    SYMBOL = 5
    TYPE = 6
    UNIT = 7
    INTEGER = 8
    FLOAT = 9
    CALL_SITE_LOCATION = 10
    FILE_LOCATION = 11
    FUSED_LOCATION = 12
    FUSED_LOCATION_WITH_METADATA = 13
    NAME_LOCATION = 14
    UNKNOWN_LOCATION = 15
    DENSE_RESOURCE = 16
    DENSE_ARRAY = 17
    DENSE_NUMBERS = 18
    DENSE_STRINGS = 19
    SPARSE = 20
    DISTINCT = 21
    FILE_RANGE_LOCATION = 22


class TypeCode(IntEnum):
    INTEGER = 0
    INDEX = 1
    FUNCTION = 2
    BF16 = 3
    F16 = 4
    F32 = 5
    F64 = 6
    F80 = 7
    F128 = 8
    COMPLEX = 9
    MEMREF = 10
    MEMREF_IN_SPACE = 11
    NONE = 12
    TENSOR = 13
    ENCODED_TENSOR = 14
    TUPLE = 15
    UNRANKED_MEMREF = 16
    UNRANKED_MEMREF_IN_SPACE = 17
    UNRANKED_TENSOR = 18
    VECTOR = 19
    SCALABLE_VECTOR = 20
