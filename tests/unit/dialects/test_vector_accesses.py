"""What passes learn of a vector access: which buffer it touches, how much of it, and whether it may trap."""

import pytest

import pyopt
from pyopt.ir.effects import EffectKind, effects_within, may_trap_within

READ, WRITE = EffectKind.READ, EffectKind.WRITE
MEMREF, TENSOR, OPEN = "memref<6x8xf32>", "tensor<6x8xf32>", "tensor<6x?xf32>"
ROW, MASK, LANES = "vector<4xf32>", "vector<4xi1>", "vector<4xindex>"
TURNED = "permutation_map = affine_map<(r, c) -> (r)>"


def access(text, base):
    """The op in `text`, where %b has the type `base` and %c<n> is the constant n."""
    constants = "".join(f"%c{number} = arith.constant {number} : index\n" for number in range(-1, 8))
    arguments = f"%b: {base}, %i: index, %x: f32, %v: {ROW}, %k: {MASK}, %at: {LANES}"
    module = pyopt.parse(f"func.func @f({arguments}) {{\n{constants}{text.replace('BASE', base)}\nreturn\n}}")
    return next(module.walk("func.return")).previous


def read(indices, attributes="in_bounds = [true]", vector=ROW):
    return f"vector.transfer_read %b[{indices}], %x {{{attributes}}} : BASE, {vector}"


TRANSFER_WRITE = f"vector.transfer_write %v, %b[%i, %i] : {ROW}, BASE"
GATHER = f"vector.gather %b[%c0, %c0][%at], %k, %v : BASE, {LANES}, {MASK}, {ROW} into {ROW}"
SCATTER = f"vector.scatter %b[%c0, %c0][%at], %k, %v : BASE, {LANES}, {MASK}, {ROW}"


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        (read("%i, %i"), READ),
        (f"vector.load %b[%i, %i] : BASE, {ROW}", READ),
        (f"vector.maskedload %b[%i, %i], %k, %v : BASE, {MASK}, {ROW} into {ROW}", READ),
        (f"vector.expandload %b[%i, %i], %k, %v : BASE, {MASK}, {ROW} into {ROW}", READ),
        (GATHER, READ),
        (TRANSFER_WRITE, WRITE),
        (f"vector.mask %k {{ {TRANSFER_WRITE} }} : {MASK}", WRITE),
        (f"vector.store %v, %b[%i, %i] : BASE, {ROW}", WRITE),
        (f"vector.maskedstore %b[%i, %i], %k, %v : BASE, {MASK}, {ROW}", WRITE),
        (f"vector.compressstore %b[%i, %i], %k, %v : BASE, {MASK}, {ROW}", WRITE),
        (SCATTER, WRITE),
    ],
)
def test_an_access_to_a_memref_names_it(text, kind):
    op = access(text, MEMREF)
    assert list(effects_within(op)) == [(kind, op.parent.arguments[0])]
    assert may_trap_within(op)


@pytest.mark.parametrize("text", [read("%i, %i"), TRANSFER_WRITE, GATHER, f"{SCATTER} -> BASE"])
def test_an_access_to_a_tensor_has_no_effect_but_may_trap(text):
    op = access(text, TENSOR)
    assert list(effects_within(op)) == []
    assert may_trap_within(op)


@pytest.mark.parametrize(
    ("text", "base", "traps"),
    [
        (read("%c5, %c4"), TENSOR, False),
        (read("%c5, %c5"), TENSOR, True),
        (read("%c6, %c0"), TENSOR, True),
        (read("%c0, %c-1"), TENSOR, True),
        (read("%c0, %c0"), OPEN, True),
        (read("%c0, %c0", vector="vector<[4]xf32>"), TENSOR, True),
        (read("%c0, %c4", vector="vector<4xf64>"), TENSOR, True),
        (read("%c2, %c7", f"in_bounds = [true], {TURNED}"), TENSOR, False),
        (read("%c3, %c0", f"in_bounds = [true], {TURNED}"), TENSOR, True),
        # Without the promise the vector is padded, but the other dimensions must still be in bounds.
        (read("%c5, %c7", ""), OPEN, False),
        (read("%c6, %c0", ""), OPEN, True),
        (f"vector.load %b[%c5, %c4] : BASE, {ROW}", MEMREF, False),
        (f"vector.load %b[%c5, %c5] : BASE, {ROW}", MEMREF, True),
        ("vector.load %b[%c5, %c0] : BASE, vector<2x4xf32>", MEMREF, True),
        (f"vector.load %b[%c0, %c1] {{alignment = 16}} : BASE, {ROW}", MEMREF, True),
        (f"vector.store %v, %b[%c1] : BASE, {ROW}", f"memref<2x{ROW}>", False),
        (f"vector.store %v, %b[%c2] : BASE, {ROW}", f"memref<2x{ROW}>", True),
    ],
)
def test_constant_indices_can_show_that_an_access_is_in_bounds(text, base, traps):
    assert may_trap_within(access(text, base)) == traps


def test_a_broadcast_dimension_adds_nothing_to_the_box():
    text = read("%i, %i", "permutation_map = affine_map<(r, c) -> (0, r)>", "vector<7x4xf32>")
    assert access(text, TENSOR).extents == [4, 1]


def test_a_transfer_is_masked_by_its_operand_or_by_the_op_around_it():
    assert not access(TRANSFER_WRITE, MEMREF).is_masked
    assert access(TRANSFER_WRITE.replace("]", "], %k"), MEMREF).is_masked
    assert access(f"vector.mask %k {{ {TRANSFER_WRITE} }} : {MASK}", MEMREF).masked.is_masked
