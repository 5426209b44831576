"""Random functions made of Linalg ops on tensors, and random ways to tile and fuse them. A seed gives one of each."""

import random

from tests.random.builder import Builder, Extent, Tensor, operand_group
from tests.random.harness import Program


class Chain(Builder):
    """Most chains compute on integers, so that a reduction gives the same result in any order."""

    def __init__(self, seed):
        super().__init__(seed)
        self.is_float = self.chance(0.2)
        self.element = "f32" if self.is_float else "i32"
        self.share_of_dynamic = self.random.choice([0, 0, 0.4, 0.8])
        self.inputs, self.made = [], []

    def text(self):
        steps = [self.elementwise] * 4 + [self.matmul] * 3
        steps += [self.transpose, self.broadcast, self.reduce, self.running_total, self.odd_map, self.pack]
        steps += [self.odd_result]
        steps += [self.hand_made_loop, *([self.softmax] * 3 if self.is_float else [self.window] * 3)]
        last = self.input(self.extents(2))
        for _ in range(self.random.randint(2, 7)):
            source = self.random.choice(self.made) if self.made and self.random.random() < 0.2 else last
            last = self.random.choice(steps)(source) or self.elementwise(source)
            self.made.append(last)
        results = [last] + [value for value in self.made[:-1] if self.random.random() < 0.15]
        return self.function(results)

    # Pieces

    def tensor(self, name, shape):
        return Tensor(name, tuple(n.size for n in shape), tuple(n.is_dynamic for n in shape), self.element)

    def extent(self, size):
        return Extent(size, self.random.random() < self.share_of_dynamic)

    def extents(self, rank):
        sizes = [0] + [1, 2, 3, 4, 5, 6, 7, 8, 9, 12] * 4
        return tuple(self.extent(self.random.choice(sizes)) for _ in range(rank))

    def input(self, shape):
        self.inputs.append(self.tensor_argument([n.size for n in shape], [n.is_dynamic for n in shape]))
        return self.inputs[-1]

    def scalar(self):
        return self.emit(f"arith.constant {self.random.randint(0, 3)}{'.0' * self.is_float} : {self.element}")

    def value_of(self, extent):
        holders = [value for value in self.inputs + self.made if extent in value.shape]
        holder = self.random.choice(holders) if holders else self.input([extent])
        return self.size(holder, holder.shape.index(extent))

    def blank(self, shape):
        sizes = ", ".join([self.value_of(extent) for extent in shape if extent.is_dynamic])
        return self.tensor(self.emit(f"tensor.empty({sizes}) : {self.tensor('', shape).type}"), shape)

    def like(self, shape):
        """A tensor with defined elements: an earlier one, or a new argument."""
        earlier = [value for value in self.made if value.shape == tuple(shape)]
        return self.random.choice(earlier) if earlier and self.random.random() < 0.7 else self.input(shape)

    def destination(self, shape):
        return self.like(shape) if self.random.random() < 0.15 else self.blank(shape)

    def accumulator(self, shape):
        if self.random.random() < 0.3:
            return self.like(shape)
        init = self.destination(shape)
        self.made.append(self.fill(init, self.scalar()))
        return self.made[-1]

    def named(self, op, inputs, init, rest=None):
        rest = rest or f"-> {init.type}"
        return self.tensor(
            self.emit(f"{op} {operand_group('ins', *inputs)} {operand_group('outs', init)} {rest}"), init.shape
        )

    def arith(self, result, op, lhs, rhs):
        names = {"add": "addf", "sub": "subf", "max": "maximumf"} if self.is_float else {"max": "maxsi"}
        return f"{result} = arith.{names.get(op, f'{op}i')} {lhs}, {rhs} : {self.element}"

    def generic(self, reduces, inputs, inits, body):
        """`inputs` and `inits` pair tensors with subscripts. The body sees %x0, %x1 and so on, and yields %y0..."""
        loops = ", ".join(f"d{loop}" for loop in range(len(reduces)))
        maps = ", ".join(f"affine_map<({loops}) -> ({', '.join(at)})>" for _, at in inputs + inits)
        kinds = ", ".join('"reduction"' if is_reduced else '"parallel"' for is_reduced in reduces)
        names, outs = [self.fresh() for _ in inits], [value for value, _ in inits]
        elements = ", ".join(f"%x{at}: {self.element}" for at in range(len(inputs + inits)))
        yielded = ", ".join(f"%y{at}" for at in range(len(inits)))
        self.lines += [
            f"  {', '.join(names)} = linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}}",
            f"      {operand_group('ins', *[value for value, _ in inputs])} {operand_group('outs', *outs)} {{",
            f"  ^bb0({elements}):",
            *[f"    {line}" for line in body],
            f"    linalg.yield {yielded} : {', '.join([self.element] * len(inits))}",
            f"  }} -> ({', '.join(out.type for out in outs)})",
        ]
        *others, last = self.random.sample(
            [self.tensor(n, out.shape) for n, out in zip(names, outs, strict=True)], len(outs)
        )
        self.made += others
        return last

    def position(self, result, rank):
        cast = [f"{result} = arith.index_cast %i : index to i32"]
        if self.is_float:
            cast = ["%n = arith.index_cast %i : index to i32", f"{result} = arith.sitofp %n : i32 to f32"]
        return [f"%i = linalg.index {self.random.randrange(rank)} : index", *cast]

    def some_loops(self, rank, count):
        return self.random.sample(range(rank), count)

    # Steps. Each gives its result, or None if it does not suit that source.

    def elementwise(self, source):
        rank, choice = len(source.shape), self.random.random()
        every = list(range(rank))
        order = self.some_loops(rank, rank) if choice < 0.2 else every
        seen = self.random.choice([every, every, self.some_loops(rank, self.random.randint(0, rank))])
        other, shape = self.like([source.shape[loop] for loop in seen]), [source.shape[loop] for loop in order]
        body = [self.arith("%t", self.random.choice(["add", "sub", "max"]), "%x0", "%x1")]
        if self.random.random() < 0.25:
            init = source if order == every and choice > 0.6 else self.accumulator(shape)
            body.append(self.arith("%y0", "add", "%t", "%x2"))
        else:
            init = self.destination(shape)
            body += [*self.position("%p", rank), self.arith("%y0", "sub", "%t", "%p")]
        inputs = [(source, subscripts(every)), (other, subscripts(seen))]
        return self.generic([False] * rank, inputs, [(init, subscripts(order))], body)

    def matmul(self, source):
        if len(source.shape) != 2:
            return None
        (rows, columns), (new,) = source.shape, self.extents(1)
        if self.random.random() < 0.7:
            return self.named("linalg.matmul", [source, self.like([columns, new])], self.accumulator([rows, new]))
        return self.named("linalg.matmul", [self.like([new, rows]), source], self.accumulator([new, columns]))

    def transpose(self, source):
        order = self.some_loops(len(source.shape), len(source.shape))
        init = self.destination([source.shape[dim] for dim in order])
        return self.named("linalg.transpose", [source], init, f"permutation = {order}")

    def broadcast(self, source):
        if len(source.shape) > 2:
            return None
        at = self.random.randint(0, len(source.shape))
        init = self.destination([*source.shape[:at], *self.extents(1), *source.shape[at:]])
        return self.named("linalg.broadcast", [source], init, f"dimensions = [{at}]")

    def reduce(self, source):
        """A sum, or an alternating one, in which the order matters."""
        rank = len(source.shape)
        if rank < 2:
            return None
        kept = sorted(self.some_loops(rank, rank - 1 if self.is_float else self.random.randint(1, rank - 1)))
        init = self.accumulator([source.shape[loop] for loop in kept])
        body = [self.arith("%y0", self.random.choice(["add", "max", "sub"]), "%x0", "%x1")]
        reduces = [loop not in kept for loop in range(rank)]
        return self.generic(reduces, [(source, subscripts(range(rank)))], [(init, subscripts(kept))], body)

    def running_total(self, source):
        """Two results: the totals of the rows, and every total on the way there."""
        if len(source.shape) != 2:
            return None
        inits = [(self.destination(source.shape), ["d0", "d1"]), (self.accumulator(source.shape[:1]), ["d0"])]
        body = [self.arith("%y1", "add", "%x0", "%x2"), self.arith("%y0", "sub", "%y1", "%x0")]
        return self.generic([False, True], [(source, ["d0", "d1"])], inits, body)

    def odd_map(self, source):
        """Reads the last dimension backwards, with a shift, a stride or twice over."""
        *outer, last = source.shape
        rank, loop = len(source.shape), f"d{len(outer)}"
        size, subscript = self.random.choice(
            [
                (last.size, f"{last.size - 1} - {loop}"),
                (last.size - 1, f"{loop} + 1"),
                ((last.size + 1) // 2, f"{loop} * 2"),
                (last.size * 2, f"{loop} floordiv 2"),
                (last.size + 2, f"{loop} mod {last.size}"),
                (3, "0"),
            ]
        )
        if size < 1 or last.size == 0:
            return None
        inputs = [(source, [*subscripts(range(rank - 1)), subscript])]
        inits = [(self.destination([*outer, Extent(size)]), subscripts(range(rank)))]
        return self.generic([False] * rank, inputs, inits, [self.arith("%y0", "add", "%x0", "%x0")])

    def odd_result(self, source):
        """Writes the last dimension backwards, to a diagonal, or to one column of many."""
        *outer, last = source.shape
        kept, loop = subscripts(range(len(outer))), f"d{len(outer)}"
        if len(outer) > 1 or last.size == 0:
            return None
        shape, written = self.random.choice(
            [
                ([*outer, last], [*kept, f"{last.size - 1} - {loop}"]),
                ([*outer, last, last], [*kept, loop, loop]),
                ([*outer, last, Extent(2)], [*kept, loop, "1"]),
                ([*outer, Extent(last.size + 1)], [*kept, f"{loop} + 1"]),
            ]
        )
        inputs, body = [(source, [*kept, loop])], [self.arith("%y0", "sub", "%x0", "%x1")]
        return self.generic([False] * len(source.shape), inputs, [(self.accumulator(shape), written)], body)

    def window(self, source):
        """A convolution or a pool, with a stride and a dilation."""
        if len(source.shape) != 3:
            return self.broadcast(source)
        batch, width, channels = source.shape
        stride, dilation, taps = (self.random.randint(1, 3) for _ in range(3))
        if (room := width.size - (taps - 1) * dilation) < 1:
            return None
        steps = f"{{strides = dense<{stride}> : tensor<1xi64>, dilations = dense<{dilation}> : tensor<1xi64>}}"
        shape = [batch, self.extent(-(-room // stride))]
        if self.random.random() < 0.5:
            op = f"linalg.pooling_nwc_{self.random.choice(['sum', 'max'])} {steps}"
            return self.named(op, [source, self.input([self.extent(taps)])], self.accumulator([*shape, channels]))
        (filters,) = self.extents(1)
        weights = self.like([self.extent(taps), channels, filters])
        return self.named(f"linalg.conv_1d_nwc_wcf {steps}", [source, weights], self.accumulator([*shape, filters]))

    def softmax(self, source):
        return self.named(
            f"linalg.softmax dimension({self.random.randrange(len(source.shape))})", [source], self.blank(source.shape)
        )

    def pack(self, source):
        """Into blocks, and mostly out of them again."""
        if len(source.shape) > 2 or any(extent.is_dynamic for extent in source.shape):
            return None
        dim, block = self.random.randrange(len(source.shape)), self.random.randint(1, 4)
        outer = [Extent(-(-n.size // block)) if at == dim else n for at, n in enumerate(source.shape)]
        order = self.some_loops(len(outer), len(outer))
        init = self.blank([*[outer[at] for at in order], Extent(block)])
        layout = f"outer_dims_perm = {order} inner_dims_pos = [{dim}] inner_tiles = [{block}]"
        padding = f"padding_value({self.scalar()} : {self.element})"
        types = source.type, init.type
        name = self.emit(f"linalg.pack {source.name} {padding} {layout} into {init.name} : {' -> '.join(types)}")
        if self.random.random() < 0.4:
            return self.tensor(name, init.shape)
        plain = self.blank(source.shape).name
        return self.tensor(
            self.emit(f"linalg.unpack {name} {layout} into {plain} : {types[1]} -> {types[0]}"), source.shape
        )

    def hand_made_loop(self, source):
        """Its slices may overlap, leave gaps or have a stride, and it may read a tile that it does not write."""
        first, *others = source.shape
        if any(extent.is_dynamic or extent.size == 0 for extent in others):
            return None
        size, stride, step = (self.random.randint(1, 2) for _ in range(3))
        if (stop := first.size - (size - 1) * stride) < 1:
            return None
        init, whole = self.accumulator(source.shape), source.type
        is_squeezed = size == 1 and others and self.random.random() < 0.5
        part = self.tensor("", others if is_squeezed else [Extent(size), *others]).type

        def box(offset):
            return f"[{offset}{', 0' * len(others)}] {[size] + [n.size for n in others]} {[stride] + [1] * len(others)}"

        self.lines += [
            f"  {(name := self.fresh())} = scf.for %at = {self.index(0)} to {self.index(stop)} step {self.index(step)}",
            f"      iter_args(%out = {init.name}) -> {whole} {{",
            f"    %new = tensor.extract_slice {source.name}{box('%at')} : {whole} to {part}",
            f"    %old = tensor.extract_slice %out{box(self.random.choice(['%at', '%at', 0]))} : {whole} to {part}",
            f"    %sum = linalg.add ins(%new, %old : {part}, {part}) outs(%old : {part}) -> {part}",
            f"    %next = tensor.insert_slice %sum into %out{box('%at')} : {part} into {whole}",
            f"    scf.yield %next : {whole}",
            "  }",
        ]
        return self.tensor(name, source.shape)


def subscripts(loops):
    return [f"d{loop}" for loop in loops]


def generate(seed):
    text = Chain(seed).text()
    return Program(text, ",".join(pipeline(seed, text)))


def pipeline(seed, text):
    """Tilings of some of the function's ops, then the fusions in any order, and mostly the clean-up."""
    chance = random.Random(f"pipeline {seed}")
    present = sorted({word for word in text.split() if word.startswith("linalg.")} - _NOT_TILED)
    passes = []
    for _ in range(chance.choice([1, 1, 2, 2, 3])):
        options = [f"sizes={','.join(str(chance.choice([0, 0, 1, 2, 3, 4, 5])) for _ in range(chance.randint(1, 5)))}"]
        if chance.random() < 0.9:
            options.append(f"ops={chance.choice(present)}")
        if chance.random() < 0.3:
            options.append("loop=forall")
        if chance.random() < 0.3:
            options.append(f"interchange={','.join(map(str, chance.sample(range(4), chance.randint(2, 4))))}")
        if chance.random() < 0.15 and "f32" not in text:
            options.append("split-reduction")
        passes.append(f"linalg-tile{{{' '.join(options)}}}")
    fusions = [f"fuse-producer{{recompute={chance.random() < 0.3} post-ops={chance.random() < 0.3}}}", "fuse-consumer"]
    passes += chance.choice([fusions, fusions, fusions[::-1], fusions * 2])
    if chance.random() < 0.4:
        passes.insert(chance.randint(len(passes) - 2, len(passes)), "fuse-loops")
    return passes + ["canonicalize", "cse"] * (chance.random() < 0.7)


_NOT_TILED = {"linalg.yield", "linalg.index"}
