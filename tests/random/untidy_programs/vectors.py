"""Small vectors of i32: rearranged, taken apart, and moved to and from memory."""

import math
from typing import NamedTuple

from tests.random.builder import listed, loop_map
from tests.random.untidy_programs import tensors
from tests.random.untidy_programs.function import BUFFER

SHAPES = [(4,), (1, 4), (4, 1), (2, 2), (2, 1, 2), (2,), (1,), (2, 4), (2, 2, 2)]


class Vector(NamedTuple):
    name: str
    shape: tuple

    @property
    def type(self):
        return vector_type(self.shape)


def vector_type(shape, element="i32"):
    """That of a scalar, for no dimensions."""
    return f"vector<{''.join(f'{size}x' for size in shape)}{element}>" if shape else element


def make(f, op, shape):
    if not shape:
        return Vector(f.define(op, "i32"), ())
    f.values["vector"].append(Vector(f.emit(op), tuple(shape)))
    return f.values["vector"][-1]


def nested(f, shape):
    return [nested(f, shape[1:]) for _ in range(shape[0])] if shape else f.random.randint(-9, 9)


def like(f, shape):
    shape = tuple(shape)
    earlier = [vector for vector in f.values["vector"] if vector.shape == shape]
    if not shape or (earlier and f.chance(0.6)):
        return f.recent(earlier) if shape else Vector(f.value("i32"), ())
    type_ = vector_type(shape)
    match f.random.randrange(4):
        case 0:
            return make(f, f"arith.constant dense<{nested(f, shape * f.chance(0.7))}> : {type_}", shape)
        case 1:
            return make(f, f"vector.broadcast {f.value('i32')} : i32 to {type_}", shape)
        case 2:
            elements = listed(f.value("i32") for _ in range(math.prod(shape)))
            return make(f, f"vector.from_elements {elements} : {type_}", shape)
    return Vector(f.argument(type_), shape)


def any_vector(f):
    return f.recent(f.values["vector"]) if f.values["vector"] and f.chance(0.85) else like(f, f.random.choice(SHAPES))


def position(f, shape):
    """MLIR compiles a dynamic position only in the last dimension."""
    numbers = [f.random.randrange(size) for size in shape[: f.random.randint(1, len(shape))]]
    return numbers[:-1] + f.mixed(numbers[-1:]) if len(numbers) == len(shape) else numbers


def extract(f):
    whole = any_vector(f)
    at = position(f, whole.shape)
    shape = whole.shape[len(at) :]
    make(f, f"vector.extract {whole.name}[{listed(at)}] : {vector_type(shape)} from {whole.type}", shape)


def inserts(f):
    whole = any_vector(f)
    for _ in range(f.random.randint(1, 3)):
        at = position(f, whole.shape)
        part = like(f, whole.shape[len(at) :])
        op = f"vector.insert {part.name}, {whole.name}[{listed(at)}] : {part.type} into {whole.type}"
        whole = make(f, op, whole.shape)


def rearrangement(f, source=None):
    source = source or any_vector(f)
    rank = len(source.shape)
    match f.random.randrange(4):
        case 0:
            order = f.random.sample(range(rank), rank)
            shape, op = [source.shape[at] for at in order], f"transpose {source.name}, {order}"
        case 1:
            shapes = [shape for shape in SHAPES if math.prod(shape) == math.prod(source.shape)]
            shape, op = f.random.choice([*shapes, source.shape]), f"shape_cast {source.name}"
        case 2:
            stretched = [f.random.randint(1, 2) if size == 1 else size for size in source.shape]
            shape, op = [f.random.randint(1, 2)] * (rank < 3) + stretched, f"broadcast {source.name}"
        case _:
            size = f.random.randint(1, source.shape[0])
            box = f"offsets = [{source.shape[0] - size}], sizes = [{size}], strides = [1]"
            shape, op = [size, *source.shape[1:]], f"extract_strided_slice {source.name} {{{box}}}"
    make(f, f"vector.{op} : {source.type} to {vector_type(shape)}", shape)


def rearrangements(f):
    for _ in range(3):
        rearrangement(f, f.values["vector"][-1] if f.values["vector"] else None)


def elements(f):
    """Takes a vector apart, and puts it together again, perhaps backwards."""
    whole = like(f, [f.random.choice([1, 2, 4])])
    [count], name = whole.shape, f.fresh()
    f.lines.append(f"{name}:{count} = vector.to_elements {whole.name} : {whole.type}")
    parts = listed(f"{name}#{at}" for at in range(count)[:: f.random.choice([1, -1])])
    make(f, f"vector.from_elements {parts} : {whole.type}", whole.shape)


def masked_sum(f):
    lanes = like(f, [4])
    body = f"{{ vector.reduction <add>, {lanes.name} : {lanes.type} into i32 }}"
    f.define(f"vector.mask {mask(f, [4])} {body} : vector<4xi1> -> i32", "i32")


def mask(f, shape):
    sizes = listed(f.operand(f.random.choice([-1, 0, 1, size, size, size + 1])) for size in shape)
    return f.emit(f"vector.create_mask {sizes} : {vector_type(shape, 'i1')}")


def selection(f):
    first = any_vector(f)
    operands = f"{mask(f, first.shape)}, {first.name}, {like(f, first.shape).name}"
    make(f, f"arith.select {operands} : {vector_type(first.shape, 'i1')}, {first.type}", first.shape)


def masked_access(f):
    lanes = like(f, [4])
    operands = f"%m[{f.operand(f.random.randrange(3))}], {mask(f, [4])}, {lanes.name}"
    types = f"{BUFFER}, vector<4xi1>, {lanes.type}"
    if f.chance(0.5):
        f.lines.append(f"vector.maskedstore {operands} : {types}")
    else:
        make(f, f"vector.maskedload {operands} : {types} into {lanes.type}", [4])


def transfers(f):
    """Reads and writes at nearly the same place in a tensor, which may hang over its end."""
    tensor = tensors.cast(f, tensors.like(f, [3, 3]))
    starts, order = [1, 1], [0, 1]
    for _ in range(f.random.randint(2, 4)):
        starts = [start if f.chance(0.7) else f.random.randrange(3) for start in starts]
        order = order if f.chance(0.7) else order[::-1]
        in_bounds = listed(str(starts[dim] < 2 and f.chance(0.5)).lower() for dim in order)
        place = f"{tensor.name}[{listed(map(f.index, starts))}]"
        rest = f"{{in_bounds = [{in_bounds}], permutation_map = {loop_map(2, order)}}} :"
        if f.chance(0.5):
            make(f, f"vector.transfer_read {place}, {f.value('i32')} {rest} {tensor.type}, vector<2x2xi32>", [2, 2])
        else:
            tensor = tensors.make(
                f, f"vector.transfer_write {like(f, [2, 2]).name}, {place} {rest} vector<2x2xi32>,", tensor
            )


STATEMENTS = [extract, rearrangement, inserts, transfers] * 2
STATEMENTS += [rearrangements, elements, selection, masked_access, masked_sum]
