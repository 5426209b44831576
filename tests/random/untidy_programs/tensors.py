"""Ops on tensors of i32, whose types hide sizes at random. Tensors of one type may differ in size, or be empty."""

import math

from tests.random.builder import Tensor, listed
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


def concatenation(f, tensor_of=like):
    first = tensor_of(f, any_tensor(f).sizes)
    at = f.random.randrange(first.rank)
    second = tensor_of(f, [f.random.randint(1, 2) if dim == at else size for dim, size in enumerate(first.sizes)])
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


def listed_elements(f):
    count = f.random.choice([1, 2, 4, 6])
    op = f"splat {f.value('i32')}" if f.chance(0.5) else f"from_elements {listed(f.value('i32') for _ in range(count))}"
    make(f, f"tensor.{op} :", described([count], [False]))


def reshapes_by_operand(f):
    source = any_tensor(f)
    count = math.prod(source.sizes)
    for _ in range(f.random.randint(1, 2) if count else 0):
        rows = f.random.choice([n for n in range(1, 5) if count % n == 0])
        sizes = f.random.choice([[count], [rows, count // rows]])
        type_ = f"tensor<{len(sizes)}xindex>"
        shape = f.emit(f"tensor.from_elements {listed(map(f.operand, sizes))} : {type_}")
        op = f"tensor.reshape {source.name}({shape}) : ({source.type}, {type_}) ->"
        source = make(f, op, described(sizes, some_hidden(f, sizes)))


def query(f):
    source = any_tensor(f)
    f.define(f"tensor.dim {source.name}, {f.operand(f.random.randrange(source.rank))} : {source.type}", "index")
    if all(source.sizes):
        place = listed(f.operand(f.random.randrange(size)) for size in source.sizes)
        if f.chance(0.5):
            source = make(f, f"tensor.insert {f.value('i32')} into {source.name}[{place}] :", source)
        f.define(f"tensor.extract {source.name}[{place}] : {source.type}", "i32")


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
    source = like(f, init.sizes)
    name, row, shared, unwritten = [f.fresh() for _ in range(4)]
    [count] = f.mixed([f.random.randint(0, min(init.sizes[0], 2))])
    part = described([1, *init.sizes[1:]], [False] * init.rank)
    box = f"[{row}{', 0' * (init.rank - 1)}] {list(part.sizes)} {[1] * init.rank}"
    outputs = f"shared_outs({shared} = {init.name}, {unwritten} = {source.name}) -> ({init.type}, {source.type})"
    with f.region(f"{name}:2 = scf.forall ({row}) in ({count}) {outputs} {{"):
        rows = f.emit(f"tensor.extract_slice {unwritten}{box} : {source.type} to {part.type}")
        insert = f"tensor.parallel_insert_slice {rows} into {shared}{box} : {part.type} into {init.type}"
        f.lines.append(f"scf.forall.in_parallel {{ {insert} }}")
    f.values["tensor"] += [source._replace(name=f"{name}#1"), init._replace(name=f"{name}#0")]


STATEMENTS = [cast, slices, reshapes, query] * 2 + [pads, concatenation, generation, listed_elements]
STATEMENTS += [reshapes_by_operand, guarded_cast, choice, loop, forall]
