"""Random users of tensors. Each function writes one, and gives its results, or nothing if the tensor does not suit."""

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
    if not rank:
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


def odd_subscript(program, pool, tensor):
    """A constant index, a reversal, or a diagonal."""
    dims = list(range(tensor.rank))
    if not dims or any(tensor.dynamic):
        return []
    dim = program.random.choice(dims)
    diagonals = [at for at in dims if at != dim and tensor.sizes[at] == tensor.sizes[dim]]
    odd = program.random.choice(["0", f"{tensor.sizes[dim] - 1} - d{dim}", f"d{dim} floordiv 2", *diagonals])
    maps = [[odd if at == dim else at for at in dims], dims, dims]
    body = "%r = arith.subf %x0, %x1 : f32\nlinalg.yield %r : f32"
    inputs = program.random.sample([tensor, _like(program, pool, tensor, dims)], 2)
    return generic(program, inputs, [program.empty(tensor, dims)], maps, ["parallel"] * len(dims), body)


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
    if not tensor.rank:
        return []
    init, type_ = program.empty(tensor, range(tensor.rank)), tensor.type
    operands = f"ins({tensor.name} : {type_}) outs({init.name} : {type_}) -> {type_}"
    return [
        init._replace(
            name=program.emit(f"linalg.softmax dimension({program.random.randrange(tensor.rank)}) {operands}")
        )
    ]


def pack(program, pool, tensor):
    if not 0 < tensor.rank < 4:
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
    if tensor.rank < 2 or tensor.dynamic[-1]:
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


def cast(program, pool, tensor):
    result = tensor._replace(dynamic=tuple(program.chance(0.5) for _ in tensor.sizes))
    return [result._replace(name=program.emit(f"tensor.cast {tensor.name} : {tensor.type} to {result.type}"))]


def window(program, pool, tensor):
    if not tensor.rank:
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


def another_nest(program, pool, tensor):
    return [Nest(program, tensor.sizes, tensor.dynamic).result] if 0 < tensor.rank < 4 else []


USERS = [
    *[elementwise] * 6,
    *[named, named, reduction, expand, collapse, windows] * 2,
    *[odd_subscript, matmul, softmax, pack, unpack, cast, window, corner, memory, assertion, another_nest],
]
