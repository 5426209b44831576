"""Random ops on tensors. Each function writes one, and gives its results, or nothing if the tensor does not suit."""

import re
from math import prod

from tests.random.builder import Tensor, listed, loop_map, tensor_type
from tests.random.fusion.nests import Nest


def generic(program, inputs, inits, maps, kinds, body, attributes=""):
    """`body` reads %x0, %x1, ... and %old0, ..., and ends with its yield."""
    arguments = [f"%x{at}: f32" for at in range(len(inputs))] + [f"%old{at}: f32" for at in range(len(inits))]
    ins, outs = (f"{listed(t.name for t in group)} : {listed(t.type for t in group)}" for group in (inputs, inits))
    names = [program.fresh() for _ in inits]
    program.lines.append(f"""{listed(names)} = linalg.generic {{
        indexing_maps = [{listed(loop_map(len(kinds), results) for results in maps)}],
        iterator_types = [{listed(f'"{kind}"' for kind in kinds)}]}} ins({ins}) outs({outs}) {attributes} {{
      ^bb0({listed(arguments)}):
        {body}
      }} -> ({listed(init.type for init in inits)})""")
    return [init._replace(name=name) for init, name in zip(inits, names, strict=True)]


def _like(program, pool, tensor, dims):
    """A tensor with the sizes of those dimensions: an earlier one, an argument, or one that is made now."""
    sizes, dynamic = tensor.picked(dims)
    fitting = [other for other in pool if other.sizes == sizes]
    if fitting and program.chance(0.6):
        return program.random.choice(fitting)
    return program.tensor_argument(sizes, dynamic) if program.chance(0.5) else program.filled(tensor, dims)


def marked(program, tensor):
    """The plainest consumer, with a mark by which its depth can be found."""
    dims = range(tensor.rank)
    body = "%r = arith.negf %x0 : f32\nlinalg.yield %r : f32"
    init = program.empty(tensor, dims)
    return generic(program, [tensor], [init], [dims, dims], ["parallel"] * tensor.rank, body, "attrs = {marked}")


def elementwise(program, pool, tensor):
    random, dims = program.random, list(range(tensor.rank))
    order = random.sample(dims, len(dims)) if program.chance(0.3) else dims
    other_dims = random.sample(dims, random.randint(0, len(dims))) if program.chance(0.4) else dims
    other = _like(program, pool, tensor, other_dims)
    init = program.empty(tensor, order) if program.chance(0.5) else _like(program, pool, tensor, order)
    lines = ["%h = arith.mulf %x1, %half : f32", "%r0 = arith.subf %x0, %h : f32"]
    if dims and program.chance(0.3):
        lines += [f"%i = linalg.index {random.choice(dims)} : index", "%n = arith.index_cast %i : index to i32"]
        lines += ["%f = arith.sitofp %n : i32 to f32", "%r1 = arith.addf %r0, %f : f32"]
    elif init.name in [other.name for other in pool]:
        lines.append(f"%r1 = arith.addf %r0, {random.choice(['%old0', '%half'])} : f32")
    else:
        lines.append(f"%r1 = arith.addf %r0, {random.choice(program.scalars)} : f32")
    body = "\n".join([*lines, "linalg.yield %r1 : f32"])
    return generic(program, [tensor, other], [init], [dims, other_dims, order], ["parallel"] * len(dims), body)


def reduction(program, pool, tensor):
    """Its result depends on the order of the elements. Some also keep every partial value."""
    dims = list(range(tensor.rank))
    kept = sorted(program.random.sample(dims, program.random.randint(0, max(len(dims) - 1, 0))))
    inits, maps = [_like(program, pool, tensor, kept)], [dims, kept]
    if program.chance(0.2):
        inits, maps = [*inits, program.empty(tensor, dims)], [*maps, dims]
    body = "%h = arith.mulf %old0, %half : f32\n%r = arith.addf %h, %x0 : f32\n"
    body += f"linalg.yield {listed(['%r'] * len(inits))} : {listed(['f32'] * len(inits))}"
    kinds = ["parallel" if dim in kept else "reduction" for dim in dims]
    return generic(program, [tensor], inits, maps, kinds, body)


def windows(program, pool, tensor):
    """A pool or a convolution along one dimension, of the tensor or accumulating onto it."""
    random, rank = program.random, tensor.rank
    if not rank or 0 in tensor.sizes:
        return []
    dim, stride, width, shift = random.randrange(rank), random.randint(1, 3), random.randint(1, 3), program.chance(0.2)
    dims, sizes = list(range(rank)), list(tensor.sizes)
    sliding = [f"d{dim} * {stride} + d{rank} + {shift:d}" if at == dim else at for at in dims]
    is_onto = program.chance(0.3)
    sizes[dim] = (sizes[dim] - 1) * stride + width + shift if is_onto else (sizes[dim] - width - shift) // stride + 1
    if sizes[dim] < 1:
        return []
    other, weights = program.tensor_argument(sizes, tensor.dynamic), program.tensor_argument([width], [False])
    image, init = (other, tensor) if is_onto else (tensor, other)
    body = "%p = arith.mulf %x0, %x1 : f32\n%r = arith.addf %old0, %p : f32\nlinalg.yield %r : f32"
    kinds = ["parallel"] * rank + ["reduction"]
    return generic(program, [image, weights], [init], [sliding, [rank], dims], kinds, body)


def _subscript(random, extents, size):
    """Any subscript that stays below `size`. It may use the loops of `extents`, and may add loops there."""

    def loop(extent):
        alike = [at for at, other in enumerate(extents) if other == extent]
        if not alike or random.random() < 0.5:
            extents.append(extent)
            return f"d{len(extents) - 1}"
        return f"d{random.choice(alike)}"

    part = random.randint(1, size)
    return random.choice(
        [
            *[lambda: loop(size)] * 6,
            *[lambda: f"{size - 1} - {loop(size)}"] * 2,
            lambda: str(part - 1),
            lambda: f"{loop(part)} + {size - part}",
            lambda: f"{loop(-(-size // 2))} * 2",
            lambda: f"{loop(2 * size)} floordiv 2",
            lambda: f"{loop(size + part)} mod {size}",
            lambda: f"{loop(part)} + {loop(size - part + 1)}",
            lambda: f"{loop(size // part)} * {part} + {loop(part)}",
        ]
    )()


def any_maps(program, pool, tensor):
    """Reads or updates the tensor through any indexing map, such as a diagonal, a reversal, a window or one row."""
    random, extents = program.random, []
    if not 0 < tensor.rank < 4 or 0 in tensor.sizes:
        return []
    own = [_subscript(random, extents, size) for size in tensor.sizes]
    other_sizes = [random.choice([*extents, 3]) for _ in range(random.randint(0, 2))]
    others = [_subscript(random, extents, size) for size in other_sizes]
    if not extents or prod(extents) > 1000:
        return []
    loops = range(len(extents))
    if program.chance(0.4):  # The other operand has all the loops, and some run backwards in it.
        other_sizes, others = (
            extents,
            [f"{extents[at] - 1} - d{at}" if program.chance(0.3) else f"d{at}" for at in loops],
        )
    space, other = (program.tensor_argument(sizes, [False] * len(sizes)) for sizes in (extents, other_sizes))
    (read, read_at), (init, init_at) = random.sample([(tensor, own), (other, others)], 2)
    kinds = [
        "parallel" if any(re.fullmatch(rf"(\d+ - )?d{at}", each) for each in init_at) else "reduction" for at in loops
    ]
    body = "%h = arith.mulf %old0, %half : f32\n%d = arith.subf %x1, %x0 : f32\n%r = arith.addf %h, %d : f32\n"
    return generic(program, [space, read], [init], [loops, read_at, init_at], kinds, body + "linalg.yield %r : f32")


def guarded_division(program, pool, tensor):
    """Divides narrow integers, in a branch that is not taken if the divisor is 0."""
    dims, integer = range(tensor.rank), program.random.choice(["i8", "i16", "i32"])
    divisor, zero = program.argument(integer, program.random.choice([0, 3])), program.constant(0, integer)
    is_safe = program.emit(f"arith.cmpi ne, {divisor}, {zero} : {integer}")
    chosen = program.emit(f"scf.if {is_safe} -> ({tensor.type}) {{")
    body = f"""%n = arith.constant 100 : {integer}
        %q = arith.divsi %n, {divisor} : {integer}
        %f = arith.sitofp %q : {integer} to f32
        %r = arith.addf %x0, %f : f32
        linalg.yield %r : f32"""
    source = another_nest(program, pool, tensor, tensor) if program.chance(0.5) else []
    inits, kinds = [program.empty(tensor, dims)], ["parallel"] * tensor.rank
    [quotient] = generic(program, source or [tensor], inits, [dims, dims], kinds, body)
    program.lines.append(f"scf.yield {quotient.name} : {tensor.type}\n}} else {{")
    program.lines.append(f"scf.yield {tensor.name} : {tensor.type}\n}}")
    return [tensor._replace(name=chosen)]


def lookup(program, pool, tensor):
    """Reads a table at a position that depends on the element, and asserts that the position is in bounds."""
    dims, table = range(tensor.rank), program.tensor_argument([2], [False])
    body = f"""%is_small = arith.cmpf olt, %x0, %half : f32
        %at = arith.select %is_small, {program.index(0)}, {program.index(1)} : index
        %fits = arith.cmpi slt, %at, {program.index(2)} : index
        cf.assert %fits, "out of bounds"
        %found = tensor.extract {table.name}[%at] : {table.type}
        %r = arith.addf %found, %x0 : f32
        linalg.yield %r : f32"""
    return generic(program, [tensor], [program.empty(tensor, dims)], [dims, dims], ["parallel"] * tensor.rank, body)


def named(program, pool, tensor):
    """These want the sizes of their operands to be static alike."""
    random, dims = program.random, list(range(tensor.rank))
    kind = random.choice(["map", "transpose", "reduce", "broadcast"])
    if not 0 < tensor.rank < 4:
        return []
    at, order = random.choice(dims), random.sample(dims, len(dims))
    if kind == "broadcast":
        init = program.tensor_argument([*tensor.sizes, 2], [*tensor.dynamic, False])
    else:
        init = program.filled(tensor, {"map": dims, "transpose": order, "reduce": dims[:at] + dims[at + 1 :]}[kind])
    operands = f"ins({tensor.name} : {tensor.type}) outs({init.name} : {init.type})"
    text = {
        "map": f"{{ arith.negf }} {operands}",
        "transpose": f"{operands} permutation = {order}",
        "reduce": f"{{ arith.addf }} {operands} dimensions = [{at}]",
        "broadcast": f"{operands} dimensions = [{tensor.rank}]",
    }
    return [init._replace(name=program.emit(f"linalg.{kind} {text[kind]}"))]


def matmul(program, pool, tensor):
    if tensor.rank != 2:
        return []
    weights = program.tensor_argument([tensor.sizes[1], 3], [tensor.dynamic[1], False])
    init = program.tensor_argument([tensor.sizes[0], 3], [tensor.dynamic[0], False])
    operands = f"ins({tensor.name}, {weights.name} : {tensor.type}, {weights.type}) outs({init.name} : {init.type})"
    return [init._replace(name=program.emit(f"linalg.matmul {operands} -> {init.type}"))]


def softmax(program, pool, tensor):
    if not tensor.rank or 0 in tensor.sizes:
        return []
    init, type_ = program.empty(tensor, range(tensor.rank)), tensor.type
    operands = f"ins({tensor.name} : {type_}) outs({init.name} : {type_}) -> {type_}"
    return [
        init._replace(
            name=program.emit(f"linalg.softmax dimension({program.random.randrange(tensor.rank)}) {operands}")
        )
    ]


def pack(program, pool, tensor):
    if not 0 < tensor.rank < 4 or 0 in tensor.sizes:
        return []
    random, dims = program.random, list(range(tensor.rank))
    inner, order = random.sample(dims, random.randint(1, len(dims))), random.sample(dims, len(dims))
    blocks = {dim: random.randint(1, 4) for dim in inner}
    sizes = [-(-tensor.sizes[dim] // blocks.get(dim, 1)) for dim in order] + list(blocks.values())
    dest = program.tensor_argument(sizes, [*tensor.picked(order)[1], *[False] * len(blocks)])
    layout = f"outer_dims_perm = {order} inner_dims_pos = {inner} inner_tiles = {list(blocks.values())}"
    op = f"linalg.pack {tensor.name} padding_value(%half : f32) {layout} into {dest.name}"
    return [dest._replace(name=program.emit(f"{op} : {tensor.type} -> {dest.type}"))]


def unpack(program, pool, tensor):
    if tensor.rank < 2 or tensor.dynamic[-1] or 0 in tensor.sizes:
        return []
    *sizes, block = tensor.sizes
    dim = program.random.randrange(len(sizes))
    sizes[dim] = sizes[dim] * block - program.random.randrange(block)
    dest = program.tensor_argument(sizes, tensor.dynamic[:-1])
    op = f"linalg.unpack {tensor.name} inner_dims_pos = [{dim}] inner_tiles = [{block}] into {dest.name}"
    return [dest._replace(name=program.emit(f"{op} : {tensor.type} -> {dest.type}"))]


def _groups(rank, dim):
    return [[at] for at in range(dim)] + [[dim, dim + 1]] + [[at] for at in range(dim + 2, rank)]


def expand(program, pool, tensor):
    if not 0 < tensor.rank < 4:
        return []
    dim = program.random.randrange(tensor.rank)
    inner = program.random.choice([n for n in range(1, 13) if tensor.sizes[dim] % n == 0])
    shape = [program.size(tensor, at) for at in range(tensor.rank)]
    outer = program.affine("apply", "{} floordiv {}", shape[dim], inner) if tensor.dynamic[dim] else shape[dim] // inner
    shape[dim : dim + 1] = [outer, inner]
    sizes = (*tensor.sizes[:dim], tensor.sizes[dim] // inner, inner, *tensor.sizes[dim + 1 :])
    op = f"tensor.expand_shape {tensor.name} {_groups(len(shape), dim)} output_shape [{listed(shape)}]"
    name = program.emit(f"{op} : {tensor.type} into {tensor_type(shape)}")
    return [Tensor(name, sizes, tuple(isinstance(size, str) for size in shape))]


def collapse(program, pool, tensor):
    if tensor.rank < 2:
        return []
    groups = _groups(tensor.rank, program.random.randrange(tensor.rank - 1))
    parts = [tensor.picked(group) for group in groups]
    result = Tensor("", tuple(prod(sizes) for sizes, _ in parts), tuple(any(dynamic) for _, dynamic in parts))
    op = f"tensor.collapse_shape {tensor.name} {groups} : {tensor.type} into {result.type}"
    return [result._replace(name=program.emit(op))]


def reshape(program, pool, tensor):
    """A tensor.reshape that splits a dimension, merges two, or does both at once."""
    random, dims = program.random, range(tensor.rank)
    if not 0 < tensor.rank < 4 or 0 in tensor.sizes:
        return []
    shape, sizes, dim = [program.size(tensor, at) for at in dims], list(tensor.sizes), random.choice(dims)
    merged = slice(dim, dim + random.randint(1, 2))
    total = program.affine("apply", " * ".join("{}" for _ in shape[merged]), *shape[merged])
    total = total if any(tensor.dynamic[merged]) else prod(sizes[merged])
    inner = random.choice([n for n in range(1, 9) if prod(sizes[merged]) % n == 0])
    outer = program.affine("apply", "{} floordiv {}", total, inner) if isinstance(total, str) else total // inner
    splits = program.chance(0.7)
    shape[merged] = [outer, inner] if splits else [total]
    sizes[merged] = [prod(sizes[merged]) // inner, inner] if splits else [prod(sizes[merged])]
    listing = f"tensor<{len(shape)}xindex>"
    given = program.emit(f"tensor.from_elements {listed(map(program.index, shape))} : {listing}")
    op = f"tensor.reshape {tensor.name}({given}) : ({tensor.type}, {listing}) -> {tensor_type(shape)}"
    return [Tensor(program.emit(op), tuple(sizes), tuple(isinstance(size, str) for size in shape))]


def pad(program, pool, tensor):
    """Some amounts are known only at run time, and the padding may depend on its position."""
    random, dims = program.random, range(tensor.rank)
    if not tensor.rank:
        return []
    padded = [program.chance(0.5) for _ in dims]
    low, high = ([random.choice([0, 1, 2, 5]) * is_padded for is_padded in padded] for _ in range(2))
    hidden = [is_padded and program.chance(0.2) for is_padded in padded]
    given = [program.argument("index", amount) if hides else amount for amount, hides in zip(low, hidden, strict=True)]
    sizes = tuple(map(sum, zip(low, tensor.sizes, high, strict=True)))
    result = Tensor("", sizes, tuple(map(any, zip(hidden, tensor.dynamic, strict=True))))
    body = f"tensor.yield {random.choice(program.scalars)} : f32"
    if program.chance(0.3):
        body = f"%n = arith.index_cast %at{random.choice(dims)} : index to i32\n"
        body += "%f = arith.sitofp %n : i32 to f32\ntensor.yield %f : f32"
    op = f"""tensor.pad {tensor.name} low[{listed(given)}] high[{listed(high)}] {{
      ^bb0({listed(f"%at{dim}: index" for dim in dims)}):
        {body}
      }} : {tensor.type} to {result.type}"""
    return [result._replace(name=program.emit(op))]


def concat(program, pool, tensor):
    if not tensor.rank:
        return []
    random, dim, parts = program.random, program.random.randrange(tensor.rank), [tensor]
    for _ in range(random.randint(1, 2)):
        sizes = [random.randint(1, 4) if at == dim else size for at, size in enumerate(tensor.sizes)]
        alike = [other for other in pool if other.shape == tensor.shape]
        parts.append(random.choice(alike) if program.chance(0.5) else program.tensor_argument(sizes, tensor.dynamic))
    random.shuffle(parts)
    sizes = [sum(part.sizes[dim] for part in parts) if at == dim else size for at, size in enumerate(tensor.sizes)]
    result = tensor._replace(sizes=tuple(sizes))
    signature = f"({listed(part.type for part in parts)}) -> {result.type}"
    return [
        result._replace(name=program.emit(f"tensor.concat dim({dim}) {listed(p.name for p in parts)} : {signature}"))
    ]


def cast(program, pool, tensor):
    result = tensor._replace(dynamic=tuple(program.chance(0.5) for _ in tensor.sizes))
    return [result._replace(name=program.emit(f"tensor.cast {tensor.name} : {tensor.type} to {result.type}"))]


def window(program, pool, tensor):
    if not tensor.rank or 0 in tensor.sizes:
        return []
    dim = program.random.randrange(tensor.rank)
    size = program.random.randint(1, tensor.sizes[dim])
    offset = program.random.randint(0, tensor.sizes[dim] - size)
    shape = [size if at == dim else program.size(tensor, at) for at in range(tensor.rank)]
    box = f"[{listed(offset * (at == dim) for at in range(len(shape)))}] [{listed(shape)}] {[1] * len(shape)}"
    kept = [at for at in range(len(shape)) if at != dim or size > 1]
    sizes = tuple(size if at == dim else tensor.sizes[at] for at in kept)
    result = Tensor("", sizes, tuple(isinstance(shape[at], str) for at in kept))
    op = f"tensor.extract_slice {tensor.name}{box} : {tensor.type} to {result.type}"
    return [result._replace(name=program.emit(op))]


def corner(program, pool, tensor):
    """A user that cannot be fused. Its result may reach later consumers, directly or through memory."""
    if 0 in tensor.sizes:
        return []
    origin = listed([program.index(0)] * tensor.rank)
    element = program.emit(f"tensor.extract {tensor.name}[{origin}] : {tensor.type}")
    if program.chance(0.5):
        program.scalars.append(element)
    else:
        program.lines.append(f"memref.store {element}, %cell[{program.index(0)}] : memref<1xf32>")
    return []


def memory(program, pool, tensor):
    loaded = program.emit(f"memref.load %cell[{program.index(0)}] : memref<1xf32>")
    halved = program.emit(f"arith.mulf {loaded}, %half : f32")
    program.lines.append(f"memref.store {halved}, %cell[{program.index(0)}] : memref<1xf32>")
    program.scalars.append(loaded)
    return []


def assertion(program, pool, tensor):
    for dim in range(tensor.rank):
        size, zero = program.index(program.size(tensor, dim)), program.index(0)
        program.lines.append(f'cf.assert {program.emit(f"arith.cmpi sge, {size}, {zero} : index")}, "size"')
    return []


def another_nest(program, pool, tensor, source=None):
    if not 0 < tensor.rank < 4:
        return []
    return [Nest(program, tensor.sizes, tensor.dynamic, source, source).result]


PURE = [
    *[elementwise] * 8,
    *[named, named, reduction, expand, collapse, windows, pad, concat, reshape, any_maps, any_maps] * 2,
    *[matmul, softmax, pack, unpack, unpack, cast, window, lookup],
]
USERS = [*PURE, corner, memory, assertion, another_nest, guarded_division]
