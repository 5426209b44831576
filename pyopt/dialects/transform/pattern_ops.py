"""`transform.apply_patterns` and `transform.apply_conversion_patterns`, and the sets of patterns that they list."""

from __future__ import annotations

from pyopt.dialects.transform.handles import DIALECT
from pyopt.dialects.transform.table import LIST_OF_OPS, OFF, ON, STRINGS, TARGET_TYPE, define, flags, number
from pyopt.ir.attributes import FALSE, IntegerAttr
from pyopt.ir.definition import MAYBE_ONE_BLOCK
from pyopt.ir.properties import BOOLEAN, FLAG, INT64, STRING, Property, integer, numbered
from pyopt.ir.types import I32, IntegerType

_REWRITES = {
    "": "canonicalization",
    "arm_neon.": "vector_contract_to_bfmmla vector_contract_to_i8mm",
    "arm_sve.": "vector_contract_to_bfmmla vector_contract_to_i8mm",
    "gpu.": "eliminate_barriers gpu_rewrite_patterns",
    "linalg.": """decompose_pack_unpack decompose_pad erase_unnecessary_inputs fold_add_into_dest pad_vectorization
        fold_unit_extent_dims_via_reshapes fold_unit_extent_dims_via_slices tiling_canonicalization""",
    "memref.": """expand_ops expand_strided_metadata extract_address_computations fold_memref_alias_ops
        resolve_ranked_shaped_type_result_dims""",
    "scf.": "for_loop_canonicalization",
    "tensor.": """bubble_up_extract_slice decompose_concat drop_redundant_insert_slice_rank_expansion
        fold_into_pack_and_unpack fold_tensor_subset_ops fold_tensor_subset_ops_into_vector_transfers
        merge_consecutive_insert_extract_slice reassociative_reshape_folding""",
    "vector.": """cast_away_vector_leading_one_dim drop_inner_most_unit_dims_from_xfer_ops
        drop_unit_dims_with_shape_cast elementwise_to_vector fold_arith_extension interleave_to_shuffle lower_bitcast
        lower_broadcast lower_create_mask lower_gather lower_interleave lower_masked_transfers lower_masks
        lower_outerproduct lower_scan lower_shape_cast materialize_masks rank_reducing_subview_patterns
        reduction_to_contract rewrite_narrow_types sink_mem_ops sink_ops transfer_permutation_patterns
        unroll_from_elements unroll_to_elements""",
    "x86vector.": """sink_vector_producer_ops vector_contract_bf16_to_fma vector_contract_to_fma
        vector_contract_to_packed_type_dot_product""",
}
_CONVERSIONS = """func.func_to_llvm gpu.gpu_subgroup_reduce_to_nvvm gpu.gpu_wmma_to_nvvm nvgpu.nvgpu_to_nvvm
    scf.scf_to_control_flow scf.structural_conversions"""


def _rewrite(name: str, syntax: str = "", /, **properties: Property) -> None:
    DIALECT.op(f"apply_patterns.{name}", f"{syntax}@attrs", properties=properties)


def _conversion(name: str, syntax: str = "", /, **properties: Property) -> None:
    DIALECT.op(f"apply_conversion_patterns.{name}", f"{syntax}@attrs", properties=properties)


def _with_options(name: str, **options: Property) -> None:
    _rewrite(name, f"@options({', '.join(options)})", **options)


def _strategy(cases: str, default: int) -> Property:
    return numbered(cases.split(), I32).defaulting(IntegerAttr(default, I32))


define(
    "apply_patterns",
    f" to $target @op_list(patterns){TARGET_TYPE}",
    {"apply_cse": FLAG, "max_iterations": number(-1), "max_num_rewrites": number(-1)},
    results={},
    regions={"patterns": MAYBE_ONE_BLOCK},
    traits=LIST_OF_OPS,
)
for _dialect, _names in _REWRITES.items():
    for _name in _names.split():
        _rewrite(_dialect + _name)
_rewrite("gpu.gpu_shuffle_to_amdgpu", "{ chipset = @string(chipset)}", chipset=STRING.optional())
_rewrite("gpu.unroll_vectors_subgroup_mma", "[$m, $n, $k]", m=INT64, n=INT64, k=INT64)
_rewrite("linalg.fold_pack_unpack_into_empty", fold_single_use_only=OFF)
_rewrite("memref.alloc_to_alloca", "{ size_limit($size_limit)}", size_limit=INT64.optional())
_rewrite("tensor.fold_tensor_empty", fold_single_use_only=OFF)
_rewrite("tensor.rewrite_as_constant", "{ aggressive$aggressive}", aggressive=FLAG)
_with_options("vector.lower_contraction", lowering_strategy=_strategy("dot llvmintr outerproduct parallelarith", 2))
_with_options("vector.lower_multi_reduction", lowering_strategy=_strategy("innerparallel innerreduction", 0))
_with_options("vector.lower_transfer", max_transfer_rank=number(1))
_with_options(
    "vector.lower_transpose",
    lowering_strategy=_strategy("eltwise llvmintr shuffle_1d shuffle_16x16", 0),
    avx2_lowering_strategy=OFF,
)
_with_options(
    "vector.split_transfer_full_partial",
    split_transfer_strategy=_strategy("none vector-transfer linalg-copy force-in-bounds", 2),
)
_with_options("vector.transfer_to_scf", max_transfer_rank=number(1), full_unroll=OFF)

define(
    "apply_conversion_patterns",
    f" to $target @op_list(patterns){{ with type_converter @regions(type_converter)}}{TARGET_TYPE}",
    {
        **dict.fromkeys(["legal_ops", "illegal_ops", "legal_dialects", "illegal_dialects"], STRINGS.optional()),
        **flags("partial_conversion preserve_handles"),
    },
    results={},
    regions={"patterns": MAYBE_ONE_BLOCK, "type_converter": MAYBE_ONE_BLOCK._replace(repeated=True)},
    traits=LIST_OF_OPS,
)
for _name in _CONVERSIONS.split():
    _conversion(_name)
_conversion("dialect_to_llvm", " @string(dialect_name)", dialect_name=STRING)
_conversion("gpu.gpu_to_nvvm", benefit=integer(IntegerType(16)).defaulting(IntegerAttr(1, IntegerType(16))))
_conversion("gpu.gpu_to_rocdl", " chipset = @string(chipset)", chipset=STRING)
_conversion(
    "memref.memref_to_llvm_type_converter",
    index_bitwidth=INT64.optional(IntegerAttr(64)),
    data_layout=STRING.optional(),
    **dict.fromkeys(["use_aligned_alloc", "use_generic_functions", "use_bare_ptr_call_conv"], BOOLEAN.optional(FALSE)),
)
_conversion(
    "vector.vector_to_llvm", reassociate_fp_reductions=OFF, force_32bit_vector_indices=ON, use_vector_alignment=OFF
)
DIALECT.op(
    "type_conversion.tensor.cast_shape_dynamic_dims",
    "{ ignore_dynamic_info$ignore_dynamic_info}@attrs",
    properties=flags("ignore_dynamic_info"),
)
