"""Verifiers of the memref ops that give another view of the same memory. A layout of another dialect always passes."""

from __future__ import annotations

from pyopt.dialects.memref import layout
from pyopt.dialects.memref.views import Cast, CollapseShape, ExpandShape, ReinterpretCast, SubView, Transpose
from pyopt.dialects.shaped.reshapes import Regrouping, check_regrouping, check_shape_operand
from pyopt.dialects.shaped.sizes import (
    check_dynamic_sizes,
    check_mixed_indices,
    check_same_element,
    check_shapes_may_match,
    claims_more,
    spell_sizes,
    static_indices,
)
from pyopt.dialects.shaped.slices import check_box, check_slice
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import Attribute, StridedLayoutAttr
from pyopt.ir.diagnostics import Invalid
from pyopt.ir.interfaces import ViewLike
from pyopt.ir.types import INDEX, MemRefType, Type, UnrankedMemRefType, shapes_may_match


def is_strided(type_: Type) -> bool:
    if not isinstance(type_, MemRefType):
        return False
    return layout.has_foreign_layout(type_) or layout.strides_and_offset(type_) is not None


def metadata_base(source: MemRefType) -> Type:
    return MemRefType((), source.element, None, source.space)


def index_for_each_dimension(source: MemRefType) -> list[Type]:
    return [INDEX] * source.rank


def _space(type_: Type) -> Attribute | None:
    assert isinstance(type_, MemRefType | UnrankedMemRefType)
    return type_.space


def check_same_space(first: Type, second: Type) -> None:
    if _space(first) is not _space(second):
        raise Invalid(f"needs {first} and {second} to be in one memory space")


def check_identity_layout(type_: Type) -> None:
    if isinstance(type_, MemRefType) and not layout.has_identity_layout(type_) and not layout.has_foreign_layout(type_):
        raise Invalid(f"needs {type_} to have the identity layout")


def _strides(type_: MemRefType) -> layout.Strided | None:
    if not is_strided(type_):
        raise Invalid(f"needs {type_} to have a strided layout")
    return layout.strides_and_offset(type_)


def _wrong_layout(result: MemRefType, wanted: object) -> Invalid:
    return Invalid(f"gives a view with the layout {wanted}, which {result} does not have")


def cast(op: Cast) -> None:
    source, result = op.viewed.type, op.result.type
    check_same_element(source, result)
    check_same_space(source, result)
    check_shapes_may_match(source, result)
    if isinstance(source, UnrankedMemRefType) and isinstance(result, UnrankedMemRefType):
        raise Invalid("cannot cast one unranked memref to another")
    if not isinstance(source, MemRefType) or not isinstance(result, MemRefType) or source.layout is result.layout:
        return
    before, after = _strides(source), _strides(result)
    if before and after and not shapes_may_match((*before.strides, before.offset), (*after.strides, after.offset)):
        raise Invalid(f"cannot turn the layout {before} into {after}")


def memory_space_cast(op: ViewLike) -> None:
    source, result = op.viewed.type, op.result.type
    check_same_element(source, result)
    forms = {(type_.shape, type_.layout) if isinstance(type_, MemRefType) else None for type_ in (source, result)}
    if len(forms) > 1:
        raise Invalid(f"needs {source} and {result} to differ in their memory space alone")


def subview(op: SubView) -> None:
    source, result = op.source.type_as(MemRefType), op.result.type_as(MemRefType)
    check_same_space(source, result)
    check_slice(op, source, result)
    before, found, full = _strides(source), _strides(result), op.full_layout
    if before is None or found is None or full is None:
        return
    dropped = op.dropped_dims
    kept = tuple([stride for dimension, stride in enumerate(full.strides) if dimension not in dropped])
    if found != (kept, full.offset):
        raise _wrong_layout(result, layout.Strided(kept, full.offset) if len(kept) == result.rank else full)


def reinterpret_cast(op: ReinterpretCast) -> None:
    source, result = op.viewed.type, op.result.type_as(MemRefType)
    check_box(op, result.rank, 1)
    check_same_space(source, result)
    check_same_element(source, result)
    sizes, strides, offsets = (static_indices(op, name) for name in ("sizes", "strides", "offsets"))
    if claims_more(sizes, result.shape):
        raise Invalid(f"has the sizes {spell_sizes(sizes)}, which do not give {result}")
    claimed = _strides(result)
    if claimed and claims_more((*strides, *offsets), (*claimed.strides, claimed.offset)):
        raise _wrong_layout(result, layout.Strided(strides, offsets[0]))


def expand_shape(op: ExpandShape) -> None:
    source, result = op.source.type_as(MemRefType), op.result.type_as(MemRefType)
    _check_groups(op, source, result)
    strided = _strides(source)
    if strided is not None:
        _check_regrouped_layout(source, result, layout.expanded(strided, op.reassociation, result.shape))
    check_mixed_indices(op, "output_shape", result.rank)
    sizes = static_indices(op, "output_shape")
    if claims_more(sizes, result.shape):
        raise Invalid(f"has the output shape {spell_sizes(sizes)}, which does not give {result}")


def collapse_shape(op: CollapseShape) -> None:
    source, result, groups = op.source.type_as(MemRefType), op.result.type_as(MemRefType), op.reassociation
    _check_groups(op, result, source)
    strided = _strides(source)
    if strided is None:
        return
    if layout.has_identity_layout(source):
        _check_regrouped_layout(source, result, strided)
        return
    for group in groups:
        if not group or layout.is_contiguous(strided, group, source.shape) is False:
            raise Invalid(f"cannot merge the dimensions {group} of {source}, which are not contiguous")
    _check_regrouped_layout(source, result, layout.collapsed(strided, groups, source.shape))


def _check_groups(op: Regrouping, collapsed: MemRefType, expanded: MemRefType) -> None:
    check_regrouping(op.reassociation, collapsed, expanded)
    check_same_space(collapsed, expanded)
    if collapsed.rank == 0 and any(size != 1 for size in expanded.shape):
        raise Invalid(f"needs each size of {expanded} to be 1, since {collapsed} holds one element")


def _check_regrouped_layout(source: MemRefType, result: MemRefType, strided: layout.Strided) -> None:
    """The layout must be spelled just so: not at all after the identity layout, and otherwise as strides."""
    wanted = None if layout.has_identity_layout(source) else StridedLayoutAttr(*strided)
    if result.layout is not wanted and not layout.has_foreign_layout(result):
        raise Invalid(f"needs its result to be {MemRefType(result.shape, result.element, wanted, result.space)}")


def transpose(op: Transpose) -> None:
    source, result = op.viewed.type_as(MemRefType), op.result.type_as(MemRefType)
    map_ = op.property_as("permutation", AffineMap)
    if not map_.is_permutation or map_.dim_count != source.rank:
        raise Invalid(f"needs a permutation of the dimensions of {source}, but has {map_}")
    check_same_element(source, result)
    check_same_space(source, result)
    shape = tuple([source.shape[dimension] for dimension in op.permutation])
    if shape != result.shape:
        raise Invalid(f"gives the shape {spell_sizes(shape)}, which {result} does not have")
    before, found = _strides(source), _strides(result)
    if before and found:
        wanted = layout.Strided(tuple([before.strides[dimension] for dimension in op.permutation]), before.offset)
        if found != wanted:
            raise _wrong_layout(result, wanted)


def view(op: ViewLike) -> None:
    check_identity_layout(op.viewed.type)
    check_identity_layout(op.result.type)
    check_same_space(op.viewed.type, op.result.type)
    check_dynamic_sizes(op.result, op.operand_group("dynamic_sizes"))


def reshape(op: ViewLike) -> None:
    check_shape_operand(op)
    check_identity_layout(op.viewed.type)
    check_identity_layout(op.result.type)
