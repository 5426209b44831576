"""Ops on tensors of i32, whose types hide sizes at random. Tensors of one type may differ in size, or be empty."""

import math

from tests.random.builder import Tensor, listed, loop_map, operand_group
from tests.random.untidy_programs.function import nesting

# Finding and making tensors


def described(sizes, dynamic):
    """A tensor that is still to be made."""
    return Tensor("", tuple(sizes), tuple(map(bool, dynamic)), "i32")


def make(f, op, tensor):
    """`op` ends where the result's type belongs."""
    return publish(f, f"{op} {tensor.type}", tensor)


def publish(f, op, tensor):
    f.values["tensor"].append(tensor._replace(name=f.emit(op)))
    return f.values["tensor"][-1]


def some_hidden(f, sizes):
    return [f.chance(0.5) for _ in sizes]


def any_tensor(f):
    if f.values["tensor"] and f.chance(0.9):
        return f.recent(f.values["tensor"])
    return like(f, [f.random.choice([0, *[1, 2, 3, 4, 4, 6] * 3]) for _ in range(f.random.choice([1, 2, 2, 3]))])


def like(f, sizes):
    """A tensor of these sizes whose elements are defined."""
    earlier = [tensor for tensor in f.values["tensor"] if tensor.sizes == tuple(sizes)]
    if earlier and f.chance(0.8):
        return f.recent(earlier)
    if f.chance(0.2) and all(sizes):
        return make(f, f"arith.constant dense<{f.edge_integer('i32')}> :", described(sizes, [False] * len(sizes)))
    f.values["tensor"].append(f.tensor_argument(sizes, some_hidden(f, sizes)))
    return f.values["tensor"][-1]


def cast(f, source=None, dynamic=None):
    source = source or any_tensor(f)
    target = described(source.sizes, some_hidden(f, source.sizes) if dynamic is None else dynamic)
    return make(f, f"tensor.cast {source.name} : {source.type} to", target)


def empty(f, sizes, dynamic=None):
    tensor = described(sizes, some_hidden(f, sizes) if dynamic is None else dynamic)
    operands = listed(f.operand(size) for size, is_dynamic in tensor.shape if is_dynamic)
    return tensor._replace(name=f.emit(f"tensor.empty({operands}) : {tensor.type}"))


def destination(f, sizes, dynamic):
    return cast(f, like(f, sizes), dynamic) if f.chance(0.3) else empty(f, sizes, dynamic)


def index_arguments(f, rank):
    names = [f.fresh() for _ in range(rank)]
    return names, f"^bb0({listed(f'{name}: index' for name in names)}):"


# The tensor dialect


def slices(f):
    """A slice, perhaps put back at once, and perhaps then read again."""
    whole = any_tensor(f)
    if not all(whole.sizes):
        return
    sizes = [f.random.choice([extent, f.random.randint(1, extent)]) for extent in whole.sizes]
    strides = [
        2 if 2 * size - 1 <= extent and f.chance(0.3) else 1 for extent, size in zip(whole.sizes, sizes, strict=True)
    ]
    rooms = [extent - 1 - (size - 1) * stride for extent, size, stride in zip(whole.sizes, sizes, strides, strict=True)]
    lists = [f.mixed(numbers) for numbers in ([f.random.choice([0, room]) for room in rooms], sizes, strides)]
    box = " ".join(f"[{listed(items)}]" for items in lists)
    kept = [at for at, size in enumerate(lists[1]) if size != 1 or f.chance(0.6)] or [0]
    part = described([sizes[at] for at in kept], [isinstance(lists[1][at], str) for at in kept])
    for _ in range(f.random.randint(1, 2)):
        source = make(f, f"tensor.extract_slice {whole.name}{box} : {whole.type} to", part)
        if f.chance(0.7):
            source = source if f.chance(0.2) else cast(f, like(f, part.sizes), part.dynamic)
            whole = make(f, f"tensor.insert_slice {source.name} into {whole.name}{box} : {part.type} into", whole)


def pair_at(position, rank):
    """The groups of a reshape that merges or splits one pair of dimensions."""
    return [[at, at + 1] if at == position else [at] for at in range(rank) if at != position + 1]


def regrouped(f, source):
    """The name of a reshape of `source`, its text between the operand and the types, and its result."""
    sizes, dynamic, rank = list(source.sizes), list(source.dynamic), source.rank
    if rank > 1 and (rank > 3 or f.chance(0.5)):
        at = f.random.randrange(rank - 1)
        sizes[at : at + 2], dynamic[at : at + 2] = [math.prod(sizes[at : at + 2])], [any(dynamic[at : at + 2])]
        return "collapse_shape", str(pair_at(at, rank)), described(sizes, dynamic)
    at = f.random.randrange(rank)
    outer = f.random.choice([n for n in range(1, 5) if sizes[at] % n == 0])
    sizes[at : at + 1] = outer, sizes[at] // outer
    dynamic[at : at + 1] = f.random.sample([dynamic[at], dynamic[at] and f.chance(0.3)], 2)
    result = described(sizes, dynamic)
    shape = listed(f.operand(size) if is_dynamic else size for size, is_dynamic in result.shape)
    return "expand_shape", f"{pair_at(at, rank + 1)} output_shape [{shape}]", result


def reshapes(f):
    source = any_tensor(f)
    for _ in range(f.random.randint(1, 3)):
        name, groups, result = regrouped(f, source)
        source = make(f, f"tensor.{name} {source.name} {groups} : {source.type} into", result)


def pads(f):
    source, value = any_tensor(f), f.value("i32")
    for _ in range(f.random.randint(1, 2)):
        low, high = [[f.random.choice([0, 0, 1]) for _ in source.sizes] for _ in range(2)]
        lows, highs = f.mixed(low), f.mixed(high)
        rows = zip(source.dynamic, lows, highs, strict=True)
        dynamic = [hidden or isinstance(a, str) or isinstance(b, str) for hidden, a, b in rows]
        body = f"{{ {index_arguments(f, source.rank)[1]} tensor.yield {value} : i32 }}"
        op = f"tensor.pad {source.name} low[{listed(lows)}] high[{listed(highs)}] {body} : {source.type} to"
        source = make(f, op, described(map(sum, zip(source.sizes, low, high, strict=True)), dynamic))


def concatenation(f):
    first = any_tensor(f)
    at = f.random.randrange(first.rank)
    second = like(f, [f.random.randint(1, 2) if dim == at else size for dim, size in enumerate(first.sizes)])
    sizes = [size + second.sizes[dim] * (dim == at) for dim, size in enumerate(first.sizes)]
    op = f"tensor.concat dim({at}) {first.name}, {second.name} : ({first.type}, {second.type}) ->"
    make(f, op, described(sizes, [True] * first.rank))


def generation(f):
    source = any_tensor(f)
    result = described(source.sizes, some_hidden(f, source.sizes))
    operands = listed(f.operand(size) for size, is_dynamic in result.shape if is_dynamic)
    (indices, header), name = index_arguments(f, source.rank), f.fresh()
    with f.region(f"{name} = tensor.generate {operands} {{ {header}", f"}} : {result.type}"):
        element = f.emit(f"arith.index_cast {indices[0]} : index to i32")
        if f.chance(0.5):
            read = f.emit(f"tensor.extract {source.name}[{listed(indices)}] : {source.type}")
            element = f.emit(f"arith.subi {read}, {element} : i32")
        f.lines.append(f"tensor.yield {element} : i32")
    f.values["tensor"].append(result._replace(name=name))


def query(f):
    source = any_tensor(f)
    f.define(f"tensor.dim {source.name}, {f.operand(f.random.randrange(source.rank))} : {source.type}", "index")
    if all(source.sizes):
        place = listed(f.operand(f.random.randrange(size)) for size in source.sizes)
        if f.chance(0.5):
            source = make(f, f"tensor.insert {f.value('i32')} into {source.name}[{place}] :", source)
        f.define(f"tensor.extract {source.name}[{place}] : {source.type}", "i32")


# Linalg


def named(f, op, inputs, init, rest=None):
    groups = f"{operand_group('ins', *inputs)} {operand_group('outs', init)}"
    return publish(f, f"linalg.{op} {groups} {rest or f'-> {init.type}'}", init)


def fill(f):
    f.values["tensor"].append(f.fill(empty(f, any_tensor(f).sizes), f.value("i32")))


def elementwise(f):
    first = any_tensor(f)
    init = destination(f, first.sizes, some_hidden(f, first.sizes))
    named(f, *f.random.choice([("add", [first, like(f, first.sizes)]), ("copy", [first])]), init)


def movements(f):
    """Transposes and broadcasts."""
    source = any_tensor(f)
    for _ in range(f.random.randint(1, 2)):
        if source.rank > 2 or f.chance(0.6):
            order = f.random.sample(range(source.rank), source.rank)
            source = named(f, "transpose", [source], destination(f, *source.picked(order)), f"permutation = {order}")
        else:
            at, sizes, dynamic = f.random.randint(0, source.rank), list(source.sizes), list(source.dynamic)
            sizes.insert(at, f.random.randint(1, 2))
            dynamic.insert(at, f.chance(0.5))
            source = named(f, "broadcast", [source], destination(f, sizes, dynamic), f"dimensions = [{at}]")


def subscripted(f, loops):
    """A tensor, and subscripts for it of any kind: repeated, constant, reversed, strided, or sums of loops."""
    subscripts = []
    for _ in range(f.random.randint(1, 2)):
        first, second = f.random.randrange(len(loops)), f.random.randrange(len(loops))
        options = [(first, loops[first])] * 4 + [("1", 2), (f"d{first} floordiv 2", loops[first] // 2 + 1)]
        if all(loops):
            options += [
                (f"d{first} + d{second}", loops[first] + loops[second] - 1),
                (f"d{first} * 2", 2 * loops[first]),
            ]
        subscripts.append(f.random.choice(options))
    results, sizes = zip(*subscripts, strict=True)
    return like(f, sizes), loop_map(len(loops), results)


def generic(f):
    source = any_tensor(f)
    rank, every = source.rank, loop_map(source.rank, range(source.rank))
    if f.chance(0.3):
        (other, other_map), (init, init_map) = [(like(f, source.sizes), every) for _ in range(2)]
        reduced = []
    else:
        other, other_map = subscripted(f, source.sizes)
        kept = f.random.choices(range(rank), k=f.random.randint(1, 2))
        init, init_map = like(f, source.picked(kept)[0]), loop_map(rank, kept)
        reduced = [loop for loop in range(rank) if loop not in kept]
    kinds = listed('"reduction"' if loop in reduced else '"parallel"' for loop in range(rank))
    body = "linalg.yield " + f.random.choice(["%x", "%y", "%z"])
    if reduced or f.chance(0.6):
        body = f"""%i = linalg.index {f.random.randrange(rank)} : index
            %n = arith.index_cast %i : index to i32
            %p = arith.muli %x, %y : i32
            %q = arith.subi %p, %n : i32
            %s = arith.addi %q, %z : i32
            linalg.yield %s"""
    op = f"generic {{indexing_maps = [{every}, {other_map}, {init_map}], iterator_types = [{kinds}]}}"
    named(f, op, [source, other], init, f"{{ ^bb0(%x: i32, %y: i32, %z: i32):\n{body} : i32 }} -> {init.type}")


def packing(f):
    """Into tiles, and mostly out of them again, perhaps to a slightly smaller tensor."""
    source = any_tensor(f)
    if source.rank > 2 or not all(source.sizes):
        return
    at, tile = f.random.randrange(source.rank), f.random.randint(1, 3)
    counts = [-(-size // tile) if dim == at else size for dim, size in enumerate(source.sizes)]
    order = f.random.sample(range(source.rank), source.rank)
    packed = empty(f, [*[counts[dim] for dim in order], tile], [*source.picked(order)[1], False])
    layout = f"outer_dims_perm = {order} inner_dims_pos = [{at}] inner_tiles = [{tile}]"
    padding = f"padding_value({f.value('i32')} : i32)" * bool(source.sizes[at] % tile or f.chance(0.3))
    packed = make(f, f"linalg.pack {source.name} {padding} {layout} into {packed.name} : {source.type} ->", packed)
    if f.chance(0.8):
        sizes = list(source.sizes)
        sizes[at] = f.random.choice([sizes[at], (counts[at] - 1) * tile + 1])
        plain = destination(f, sizes, source.dynamic)
        make(f, f"linalg.unpack {packed.name} {layout} into {plain.name} : {packed.type} ->", plain)


# Control flow


def guarded_cast(f):
    """A cast that would be false, or true, in a branch that tests it."""
    source = any_tensor(f)
    if not source.dynamic[0] or not all(source.sizes):
        return
    claimed = described([source.sizes[0] + f.chance(0.7), *source.sizes[1:]], [False, *source.dynamic[1:]])
    holds = f.emit(f"arith.cmpi eq, {f.size(source, 0)}, {f.constant(claimed.sizes[0])} : index")
    with f.results(["i32"]) as head, f.region(f"{head}scf.if {holds} -> i32 {{"):
        narrowed = f.emit(f"tensor.cast {source.name} : {source.type} to {claimed.type}")
        last = listed(f.constant(size - 1) for size in claimed.sizes)
        element = f.emit(f"tensor.extract {narrowed}[{last}] : {claimed.type}")
        f.lines.append(f"scf.yield {element} : i32 }} else {{ scf.yield %i32 : i32")


def hidden(f, tensor):
    return cast(f, tensor, [True] * tensor.rank)


def choice(f):
    """Between two tensors of one type and different sizes."""
    first = hidden(f, any_tensor(f))
    second, takes_first = hidden(f, like(f, [size + 1 for size in first.sizes])), f.chance(0.5)
    yields = [f"{{ scf.yield {tensor.name} : {tensor.type} }}" for tensor in (first, second)]
    op = f"scf.if {f.operand(int(takes_first), 'i1')} -> {first.type} {' else '.join(yields)}"
    publish(f, op, first if takes_first else second)


@nesting
def loop(f):
    """It may yield a tensor of another size than it began with."""
    init, name, carried, trips = any_tensor(f), f.fresh(), f.fresh(), f.random.randrange(3)
    grows = all(init.dynamic) and f.chance(0.5)
    bounds = f"{f.constant(0)} to {f.operand(trips)} step {f.constant(1)}"
    header = f"{name} = scf.for {f.fresh()} = {bounds} iter_args({carried} = {init.name}) -> {init.type} {{"
    with f.scope(header, tensor=[] if grows else [init._replace(name=carried)]):
        f.statements(2)
        size = f.emit(f"arith.index_cast {f.emit(f'tensor.dim {carried}, {f.index(0)} : {init.type}')} : index to i32")
        f.lines += [f"memref.store {size}, %m[{f.index(0)}] : memref<64xi32>"] * grows
        yielded = cast(f, like(f, [size + grows for size in init.sizes]), init.dynamic)
        f.lines.append(f"scf.yield {yielded.name} : {init.type}")
    f.values["tensor"].append((yielded if trips else init)._replace(name=name))


def forall(f):
    """Copies the first rows of one tensor into another."""
    init = any_tensor(f)
    if not all(init.sizes):
        return
    source, name, row, shared = like(f, init.sizes), f.fresh(), f.fresh(), f.fresh()
    [count] = f.mixed([f.random.randint(0, min(init.sizes[0], 2))])
    part = described([1, *init.sizes[1:]], [False] * init.rank)
    box = f"[{row}{', 0' * (init.rank - 1)}] {list(part.sizes)} {[1] * init.rank}"
    with f.region(f"{name} = scf.forall ({row}) in ({count}) shared_outs({shared} = {init.name}) -> {init.type} {{"):
        rows = f.emit(f"tensor.extract_slice {source.name}{box} : {source.type} to {part.type}")
        insert = f"tensor.parallel_insert_slice {rows} into {shared}{box} : {part.type} into {init.type}"
        f.lines.append(f"scf.forall.in_parallel {{ {insert} }}")
    f.values["tensor"].append(init._replace(name=name))


STATEMENTS = [cast, slices, reshapes, query, generic] * 2 + [pads, concatenation, generation, fill, elementwise]
STATEMENTS += [movements, packing, guarded_cast, choice, loop, forall]
