"""Verifiers of the gpu dialect."""

from __future__ import annotations

from pyopt.dialects.func import checks as function_checks
from pyopt.dialects.gpu.types import matrix_contents, matrix_role
from pyopt.dialects.gpu.views import CLUSTER, KERNEL, DeviceFunction, Kernel, Launch
from pyopt.ir.attributes import EnumAttr, IntegerAttr, SymbolRefAttr
from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import Invalid, Note, counted
from pyopt.ir.effects import is_buffer
from pyopt.ir.symbols import Symbols
from pyopt.ir.types import DYNAMIC, INDEX, MemRefType, element_of, may_have_one_shape, spell_list


def _check_attributions(op: Kernel) -> None:
    buffers = op.regions[0].entry.arguments[op.first_attribution :]
    if not 0 <= op.workgroup_count <= len(buffers):
        raise Invalid(f"has {counted(len(buffers), 'buffer')}, but counts {op.workgroup_count} for the workgroup")
    for buffer in buffers:
        if not is_buffer(buffer):
            raise Invalid(f"needs its workgroup and private buffers to be memrefs, but one is {buffer.type}")


def function(op: DeviceFunction) -> None:
    if not op.symbol:
        raise Invalid("needs the attribute 'sym_name'")
    function_checks.signature(op)
    if KERNEL in op.attributes and op.type.results:
        raise Invalid("is a kernel, so it cannot have results")
    _check_attributions(op)


def clusters(op: Operation) -> None:
    if len({len(op.operand_group(name)) for name in CLUSTER}) > 1:
        raise Invalid("needs all three cluster sizes or none")


def launch(op: Launch) -> None:
    count = op.first_attribution
    if [argument.type for argument in op.regions[0].entry.arguments[:count]] != [INDEX] * count:
        raise Invalid(f"needs its body to start with {count} arguments of type index")
    _check_attributions(op)


def launched_function(op: Operation, symbols: Symbols) -> None:
    """As in mlir-opt, the kernel need exist only for a launch that stands directly in a function of its container."""
    reference = op.property_as("kernel", SymbolRefAttr)
    module = op.parent_op and op.parent_op.parent_op
    if module is None or "gpu.container_module" not in module.attributes:
        return
    if symbols.require(op, SymbolRefAttr(reference.root)).name == "gpu.binary":
        return
    target = symbols.require(op, reference)
    if isinstance(target, DeviceFunction):
        declared = Note(target.location, "it is declared here")
        given = tuple([value.type for value in op.operand_group("kernelOperands")])
        if KERNEL not in target.attributes:
            raise Invalid(f"launches {reference}, which is not a kernel", declared)
        if given != target.type.inputs:
            wanted = spell_list(target.type.inputs, str)
            raise Invalid(f"passes ({spell_list(given, str)}) to {reference}, which takes ({wanted})", declared)


def all_reduce(op: Operation) -> None:
    blocks, type_ = op.regions[0].blocks, op.result.type
    if bool(blocks) == ("op" in op.properties):
        raise Invalid("needs either the name of a reduction or a body")
    if blocks and [argument.type for argument in blocks[0].arguments] != [type_] * 2:
        raise Invalid(f"needs its body to take two arguments of type {type_}")
    for last in [block.terminator for block in blocks if block.terminator.name == "gpu.yield"]:
        if [value.type for value in last.operands] != [type_]:
            raise Invalid(f"needs its body to yield one {type_}", at=last.location)


def subgroup_reduce(op: Operation) -> None:
    if "cluster_size" not in op.properties and op.property_as("cluster_stride", IntegerAttr).value != 1:
        raise Invalid("has a cluster stride, but no cluster size")


def broadcast(op: Operation) -> None:
    is_specific = op.property_as("broadcast_type", EnumAttr).value == "specific_lane"
    if is_specific != bool(op.operand_group("lane")):
        raise Invalid("takes a lane after 'specific_lane', and only there")


def warp(op: Operation) -> None:
    block = op.regions[0].entry
    for outside, inside, noun in (
        (op.operand_group("args"), block.arguments, "argument"),
        (op.results, block.terminator.operands, "result"),
    ):
        if len(outside) != len(inside):
            raise Invalid(f"has {counted(len(outside), noun)}, but its body has {len(inside)}")
        for part, whole in zip(outside, inside, strict=True):
            if element_of(part.type) is not element_of(whole.type):
                raise Invalid(f"cannot share out {whole.type} as {part.type}")


def alloc(op: Operation) -> None:
    wanted, given = op.results[0].type_as(MemRefType).shape.count(DYNAMIC), len(op.operand_group("dynamicSizes"))
    if wanted != given:
        raise Invalid(f"has {counted(given, 'size')} for {counted(wanted, 'dynamic dimension')}")


def memcpy(op: Operation) -> None:
    target, source = op.operand("dst").type, op.operand("src").type
    if element_of(target) is not element_of(source) or not may_have_one_shape(target, source):
        raise Invalid(f"cannot copy {source} to {target}")


def matrix_product(op: Operation) -> None:
    if [matrix_role(value.type) for value in op.operands] != ["AOp", "BOp", "COp"]:
        raise Invalid('needs its operands to be an "AOp", a "BOp" and a "COp", in that order')
    (rows, depth), (other_depth, columns), product = (matrix_contents(value.type).shape for value in op.operands)
    if depth != other_depth or product != (rows, columns):
        raise Invalid("needs the shapes of its operands to be those of a matrix product")
