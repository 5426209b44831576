"""The op table of the gpu dialect.

An op that declares no effects here may have any, which is right for those that wait for other threads or start them.
"""

from __future__ import annotations

from pyopt.dialects.func import checks as function_checks
from pyopt.dialects.func import ops as func
from pyopt.dialects.gpu import checks, syntax, types
from pyopt.dialects.gpu.types import DIALECT as DIALECT
from pyopt.dialects.gpu.views import BLOCK, CLUSTER, GRID, DeviceFunction, Launch
from pyopt.ir.attributes import EnumAttr, IntegerAttr
from pyopt.ir.constraints import (
    ANY,
    ANY_MEMREF,
    BOOL,
    FLOAT,
    INDEX,
    INDICES,
    INTEGER,
    MEMREF,
    SIGNLESS_INTEGER,
    VECTOR,
    either,
    exactly,
    holding,
    many,
    maybe,
    of_kind,
)
from pyopt.ir.core import Operation
from pyopt.ir.definition import ANY_BLOCKS, ONE_BLOCK, SOME_BLOCKS, Derived, always, never
from pyopt.ir.effects import no_effects, observable, touches
from pyopt.ir.properties import (
    ANY_ATTRIBUTE,
    ARRAY,
    DICTIONARY,
    FLAG,
    INDEX_VALUE,
    INT32,
    INT32S,
    INT64,
    NESTED_SYMBOL_REFERENCE,
    STRING,
    SYMBOL_NAME,
    SYMBOL_REFERENCE,
    array_of,
)
from pyopt.ir.traits import Trait
from pyopt.ir.types import I32, I64, UnrankedMemRefType, element_of

DIALECT.directives.update(
    {"async": syntax.Async},
    grid=syntax.Grid,
    attributions=syntax.Attributions,
    header=syntax.FunctionHeader,
    kernel=syntax.KernelKeyword,
    size_type=syntax.SizeType,
    kernel_operands=syntax.KernelOperands,
)

_I32 = exactly(I32)
_TERMINATOR = Trait.PURE | Trait.TERMINATOR
_AFTER = {"asyncDependencies": many(types.TOKEN.constraint)}
_DONE = {"asyncToken": maybe(types.TOKEN.constraint)}

# Where a thread is

_UPPER_BOUND = {"upper_bound": INDEX_VALUE.optional()}


def _named_after_dimension(op: Operation) -> list[str]:
    return [f"{op.name.removeprefix('gpu.')}_{op.property_as('dimension', EnumAttr).value}"]


for _mnemonic in (
    *("cluster_id", "cluster_block_id", "block_id", "thread_id", "global_id"),
    *("cluster_dim", "cluster_dim_blocks", "grid_dim", "block_dim"),
):
    DIALECT.op(
        _mnemonic,
        "  $dimension{ upper_bound $upper_bound}@attrs",
        results={"result": INDEX},
        properties={"dimension": types.DIMENSION, **_UPPER_BOUND},
        traits=Trait.PURE,
        result_names=_named_after_dimension,
    )

for _mnemonic in ("lane_id", "subgroup_id", "num_subgroups", "subgroup_size"):
    DIALECT.op(
        _mnemonic,
        "{ upper_bound $upper_bound}@attrs" + ("" if _mnemonic == "lane_id" else " : @type(result)"),
        results={"result": INDEX},
        properties=_UPPER_BOUND,
        traits=Trait.PURE,
    )

# Kernels and their launches

DIALECT.op(
    "module",
    " $sym_name{<$offloadingHandler>}{ $targets}@keyword_attrs $body",
    properties={"sym_name": SYMBOL_NAME, "targets": ARRAY.optional(), "offloadingHandler": ANY_ATTRIBUTE.optional()},
    regions={"body": ONE_BLOCK},
    traits=Trait.ISOLATED | Trait.NO_TERMINATOR | Trait.GRAPH_REGIONS | Trait.SYMBOL | Trait.SYMBOL_TABLE,
)

DIALECT.op(
    "binary",
    " $sym_name {<$offloadingHandler>}@attrs $objects",
    properties={
        "sym_name": SYMBOL_NAME,
        "offloadingHandler": ANY_ATTRIBUTE.defaulting(types.SELECT_OBJECT()),
        "objects": ARRAY,
    },
    traits=Trait.SYMBOL,
    effects=no_effects,
    may_trap=never,
)

DIALECT.op(
    "func",
    " @header@attributions@kernel@keyword_attrs @body(body)",
    properties={
        **{name: func.FUNC.properties[name] for name in ("function_type", "arg_attrs", "res_attrs")},
        **dict.fromkeys(("workgroup_attrib_attrs", "private_attrib_attrs"), array_of(DICTIONARY).optional()),
        **dict.fromkeys(("known_block_size", "known_grid_size", "known_cluster_size"), INT32S.optional()),
    },
    regions={"body": SOME_BLOCKS},
    traits=func.FUNC.traits,
    parents=["gpu.module"],
    view=DeviceFunction,
    check_context=checks.function,
)

DIALECT.op(
    "return",
    func.RETURN.syntax,
    operands={"operands": many(ANY)},
    traits=_TERMINATOR,
    parents=["gpu.func"],
    check_context=function_checks.return_,
)

_SHARED_MEMORY = "{ dynamic_shared_memory_size $dynamicSharedMemorySize}"
_SIZE = either(INDEX, _I32, exactly(I64))

DIALECT.op(
    "launch",
    f"@async(spaced) @grid{_SHARED_MEMORY}{{ module($module)}}{{ function($function)}}@attributions @body(body)@attrs",
    operands={
        **_AFTER,
        **dict.fromkeys(GRID + BLOCK, INDEX),
        **dict.fromkeys(CLUSTER, maybe(INDEX)),
        "dynamicSharedMemorySize": maybe(_I32),
    },
    results=_DONE,
    properties={"module": SYMBOL_REFERENCE.optional(), "function": SYMBOL_REFERENCE.optional()},
    regions={"body": SOME_BLOCKS},
    traits=Trait.AFFINE_SCOPE | Trait.ALLOCATION_SCOPE,
    view=Launch,
    check=checks.clusters,
    check_context=checks.launch,
)

DIALECT.op("terminator", "@attrs", traits=_TERMINATOR, parents=["gpu.launch"])

DIALECT.op(
    "launch_func",
    " @async{<$asyncObject : @type(asyncObject)>} $kernel{ clusters in ($clusterSizeX, $clusterSizeY, $clusterSizeZ)}"
    " blocks in ($gridSizeX, $gridSizeY, $gridSizeZ) threads in ($blockSizeX, $blockSizeY, $blockSizeZ)"
    f" @size_type{_SHARED_MEMORY} @kernel_operands@attrs",
    operands={
        **_AFTER,
        **dict.fromkeys(GRID + BLOCK, _SIZE),
        **dict.fromkeys(CLUSTER, maybe(_SIZE)),
        "dynamicSharedMemorySize": maybe(_I32),
        "kernelOperands": many(ANY),
        "asyncObject": maybe(ANY),
    },
    results=_DONE,
    properties={"kernel": NESTED_SYMBOL_REFERENCE},
    same_type=GRID + BLOCK + CLUSTER,
    check=checks.clusters,
    check_symbols=checks.launched_function,
)

DIALECT.op("wait", " @async@attrs", operands=_AFTER, results=_DONE)
DIALECT.op("set_default_device", "@attrs $devIndex", operands={"devIndex": _I32})
DIALECT.op("barrier", "@attrs")

DIALECT.op(
    "printf",
    " $format@attrs{, $args : @type(args)}",
    operands={"args": many(either(INTEGER, INDEX, FLOAT))},
    properties={"format": STRING},
    effects=observable,
)

# Memory

for _mnemonic in ("host_register", "host_unregister"):
    DIALECT.op(
        _mnemonic,
        " $value@attrs : @type(value)",
        operands={"value": of_kind("a memref without a rank", UnrankedMemRefType)},
    )

DIALECT.op("dynamic_shared_memory", "@attrs : @type(result)", results={"result": MEMREF}, traits=Trait.PURE)

DIALECT.op(
    "alloc",
    " @async{ host_shared$hostShared} ($dynamicSizes){[$symbolOperands]}@attrs : @type(memref)",
    operands={**_AFTER, "dynamicSizes": INDICES, "symbolOperands": INDICES},
    results={"memref": MEMREF, **_DONE},
    properties={"hostShared": FLAG},
    effects=touches(allocates="memref"),
    check=checks.alloc,
    result_names=("memref", "asyncToken"),
)

DIALECT.op(
    "dealloc",
    " @async $memref@attrs : @type(memref)",
    operands={**_AFTER, "memref": ANY_MEMREF},
    results=_DONE,
    effects=touches(frees="memref"),
)

DIALECT.op(
    "memcpy",
    " @async $dst, $src : @type(dst), @type(src)@attrs",
    operands={**_AFTER, "dst": ANY_MEMREF, "src": ANY_MEMREF},
    results=_DONE,
    effects=touches(reads="src", writes="dst"),
    check=checks.memcpy,
)

DIALECT.op(
    "memset",
    " @async $dst, $value : @type(dst), @type(value)@attrs",
    operands={**_AFTER, "dst": ANY_MEMREF, "value": ANY},
    results=_DONE,
    derived={"value": Derived(element_of, "dst")},
    effects=touches(writes="dst"),
)

# What threads do together. The result depends on which threads reach the op, so none may be moved or merged.

_NUMBER = either(SIGNLESS_INTEGER, FLOAT)
_NUMBERS = either(_NUMBER, holding(VECTOR, _NUMBER))

DIALECT.op("yield", "@attrs{ $values : @type(values)}", operands={"values": many(ANY)}, traits=_TERMINATOR)

DIALECT.op(
    "all_reduce",
    " { $op} $value{ uniform$uniform} $body@attrs : @signature(operands, results)",
    operands={"value": _NUMBER},
    results={"result": _NUMBER},
    properties={"op": types.REDUCTION.optional(), "uniform": FLAG},
    regions={"body": ANY_BLOCKS},
    same_type=("value", "result"),
    traits=Trait.ISOLATED,
    check_regions=checks.all_reduce,
)

DIALECT.op(
    "subgroup_reduce",
    "  $op $value{ uniform$uniform}{ cluster(size = $cluster_size{, stride = $cluster_stride})}@attrs"
    " : @signature(operands, results)",
    operands={"value": _NUMBERS},
    results={"result": _NUMBERS},
    properties={
        "op": types.REDUCTION,
        "uniform": FLAG,
        "cluster_size": INT32.optional(),
        "cluster_stride": INT32.defaulting(IntegerAttr(1, I32)),
    },
    same_type=("value", "result"),
    effects=observable,
    check=checks.subgroup_reduce,
)

DIALECT.op(
    "shuffle",
    "  $mode $value, $offset, $width@attrs : @type(value)",
    operands={"value": _NUMBERS, "offset": _I32, "width": _I32},
    results={"shuffleResult": _NUMBERS, "valid": BOOL},
    properties={"mode": types.SHUFFLE_MODE},
    same_type=("value", "shuffleResult"),
    effects=observable,
    result_names=("shuffleResult", "valid"),
)

DIALECT.op(
    "rotate",
    " $value, $offset, $width@attrs : @type(value)",
    operands={"value": _NUMBERS},
    results={"rotateResult": _NUMBERS, "valid": BOOL},
    properties={"offset": INT32, "width": INT32},
    same_type=("value", "rotateResult"),
    effects=observable,
    result_names=("rotateResult", "valid"),
)

DIALECT.op(
    "subgroup_broadcast",
    " $src,  $broadcast_type{ $lane}@attrs : @type(result)",
    operands={"src": ANY, "lane": maybe(_I32)},
    results={"result": ANY},
    properties={"broadcast_type": types.BROADCAST},
    same_type=("src", "result"),
    effects=observable,
    check=checks.broadcast,
)

DIALECT.op(
    "warp_execute_on_lane_0",
    "($laneid)[$warp_size]{ args($args : @type(args))}@arrow(parenthesised) $body@attrs",
    operands={"laneid": INDEX, "args": many(ANY)},
    results={"results": many(ANY)},
    properties={"warp_size": INT64},
    regions={"body": ONE_BLOCK},
    terminator="gpu.yield",
    check_regions=checks.warp,
)

# Matrices that a subgroup holds between its threads. These ops are undefined unless all of its threads run them.

_MATRIX = types.MATRIX.constraint
_LAYOUT = {"leadDimension": INDEX_VALUE, "transpose": FLAG}


def _element_of_matrix(name: str) -> Derived:
    return Derived(lambda matrix: types.matrix_contents(matrix).element, name)


DIALECT.op(
    "subgroup_mma_load_matrix",
    " $srcMemref[$indices]@attrs : @type(srcMemref) -> @type(res)",
    operands={"srcMemref": MEMREF, "indices": INDICES},
    results={"res": _MATRIX},
    properties=_LAYOUT,
    effects=touches(reads="srcMemref"),
)

DIALECT.op(
    "subgroup_mma_store_matrix",
    " $src, $dstMemref[$indices]@attrs : @type(src), @type(dstMemref)",
    operands={"src": _MATRIX, "dstMemref": MEMREF, "indices": INDICES},
    properties=_LAYOUT,
    effects=touches(writes="dstMemref"),
)

DIALECT.op(
    "subgroup_mma_compute",
    " $opA, $opB, $opC@attrs : @type(opA), @type(opB) -> @type(res)",
    operands={"opA": _MATRIX, "opB": _MATRIX, "opC": _MATRIX},
    results={"res": _MATRIX},
    properties={"a_transpose": FLAG, "b_transpose": FLAG},
    same_type=("opC", "res"),
    traits=Trait.PURE,
    may_trap=always,
    check=checks.matrix_product,
)

DIALECT.op(
    "subgroup_mma_elementwise",
    "  $opType $args@attrs : @signature(args, res)",
    operands={"args": many(_MATRIX)},
    results={"res": _MATRIX},
    properties={"opType": types.MATRIX_FUNCTION},
    traits=Trait.PURE,
    may_trap=always,
)

DIALECT.op(
    "subgroup_mma_constant_matrix",
    " $value@attrs : @type(res)",
    operands={"value": ANY},
    results={"res": _MATRIX},
    derived={"value": _element_of_matrix("res")},
    traits=Trait.PURE,
)

DIALECT.op(
    "subgroup_mma_extract_thread_local",
    " $matrix[$indices]@attrs : @type(matrix) -> @type(res)",
    operands={"matrix": _MATRIX, "indices": INDICES},
    results={"res": ANY},
    derived={"res": _element_of_matrix("matrix")},
    traits=Trait.PURE,
    may_trap=always,
)

DIALECT.op(
    "subgroup_mma_insert_thread_local",
    " $value, $matrix[$indices]@attrs : @type(value), @type(matrix) -> @type(res)",
    operands={"value": ANY, "matrix": _MATRIX, "indices": INDICES},
    results={"res": _MATRIX},
    derived={"value": _element_of_matrix("matrix")},
    traits=Trait.PURE,
    may_trap=always,
)
