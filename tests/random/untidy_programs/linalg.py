"""Linalg ops on the tensors that `tensors` makes, with any indexing map."""

from tests.random.builder import listed, loop_map, operand_group
from tests.random.untidy_programs.tensors import (
    any_tensor,
    cast,
    concatenation,
    described,
    empty,
    like,
    make,
    publish,
    some_hidden,
)


def destination(f, sizes, dynamic):
    return cast(f, like(f, sizes), dynamic) if f.chance(0.3) else empty(f, sizes, dynamic)


def named(f, op, inputs, init, rest=None):
    groups = f"{operand_group('ins', *inputs)} {operand_group('outs', init)}"
    return publish(f, f"linalg.{op} {groups} {rest or f'-> {init.type}'}", init)


def filled(f, sizes, dynamic=None):
    """Mostly with one scalar, so that two fills often agree."""
    f.values["tensor"].append(f.fill(empty(f, sizes, dynamic), "%i32" if f.chance(0.6) else f.value("i32")))
    return f.values["tensor"][-1]


def fill(f):
    filled(f, any_tensor(f).sizes)


def joined_fills(f):
    concatenation(f, filled)


def elementwise(f):
    first = any_tensor(f)
    init = destination(f, first.sizes, some_hidden(f, first.sizes))
    named(f, *f.random.choice([("add", [first, like(f, first.sizes)]), ("copy", [first])]), init)


def movements(f):
    """Transposes and broadcasts."""
    source = any_tensor(f)
    for _ in range(f.random.randint(1, 2)):
        if source.rank > 2 or f.chance(0.4):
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
        options = [(first, loops[first])] * 4 + [("1", 2)]
        if all(loops):  # The verifier rejects these subscripts for an empty loop.
            options += [
                (f"d{first} floordiv 2", loops[first] // 2 + 1),
                (f"d{first} mod 2", 2),
                (f"{loops[first] - 1} - d{first}", loops[first]),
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
        plain = (filled if f.chance(0.3) else destination)(f, sizes, source.dynamic)
        if f.chance(0.3):
            packed = cast(f, like(f, packed.sizes), packed.dynamic)
        plain = make(f, f"linalg.unpack {packed.name} {layout} into {plain.name} : {packed.type} ->", plain)
        if f.chance(0.3):
            sizes[at] = f.random.randint(1, sizes[at])
            op = f"tensor.extract_slice {plain.name}{[0] * plain.rank} {sizes} {[1] * plain.rank} : {plain.type} to"
            make(f, op, described(sizes, [False] * plain.rank))


STATEMENTS = [generic, movements, packing] * 2 + [fill, elementwise, joined_fills]
