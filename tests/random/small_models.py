"""Small untiled models with odd and dynamic sizes, for -O and for each of its passes alone."""

import random
from math import prod

from tests.random.builder import Extent, listed
from tests.random.harness import Program
from tests.random.linalg_chains import Chain, subscripts

_MOST_ELEMENTS = 6000
_ALONE = """
    linalg-fuse-elementwise-ops linalg-fold-unit-extent-dims linalg-fold-unit-extent-dims{use-rank-reducing-slices}
    propagate-reshapes simplify-sizes decompose-ops fold-constant-layouts tile-and-fuse{l1-cache=1} linalg-vectorize
""".split()  # noqa: SIM905


class Model(Chain):
    def __init__(self, seed):
        super().__init__(seed)
        self.is_float = self.chance(0.6)
        self.element = "f32" if self.is_float else "i32"
        self.share_of_dynamic = self.random.choice([0, 0, 0, 0.3, 0.7])

    def text(self):
        steps = [self.elementwise] * 4 + [self.contraction] * 4 + [self.convolution] * 4 + [self.reshape] * 2
        steps += [self.transpose, self.broadcast, self.reduce, self.pad, self.concat, self.slice, self.normalize]
        steps += [self.attention, self.odd_map, self.odd_result, self.running_total, self.pack, self.hand_made_loop]
        steps += [self.softmax] * 2 if self.is_float else [self.window]
        last = self.input(self.extents(self.random.choice([1, 2, 2, 2, 3, 3, 4, 4])))
        for _ in range(self.random.randint(2, 7)):
            earlier = [tensor for tensor in self.made if tensor.rank]
            source = self.random.choice(earlier) if earlier and self.chance(0.15) else last
            step = self.random.choice(steps) if prod(source.sizes) <= _MOST_ELEMENTS else self.reduce
            last = step(source) or self.elementwise(source)
            self.made.append(last)
            if not last.rank:
                break
        return self.function([last] + [value for value in self.made[:-1] if self.chance(0.07)])

    def extents(self, rank):
        sizes = [1, 1, 2, 3, 4, 5, 6, 7, 8, 9, 13, 14, 16, 17, 20, 32, 37, 48, 70]
        return tuple(self.extent(self.random.choice(sizes[: {3: 15, 4: 12}.get(rank)])) for _ in range(rank))

    def weights(self, shape):
        """An argument, or a constant."""
        count = prod(extent.size for extent in shape)
        if any(extent.is_dynamic for extent in shape) or not 1 < count <= _MOST_ELEMENTS or self.chance(0.7):
            return self.input(shape)
        numbers = [f"{self.random.randint(-4, 4) / 8 if self.is_float else self.random.randint(-4, 4)}"]
        numbers += [f"{self.random.randint(1, 4)}{'.0e-1' * self.is_float}" for _ in range(count - 1)]
        for extent in reversed(shape):
            numbers = [f"[{listed(numbers[at : at + extent.size])}]" for at in range(0, len(numbers), extent.size)]
        return self.tensor(self.emit(f"arith.constant dense<{numbers[0]}> : {self.tensor('', shape).type}"), shape)

    def narrowed(self, source, element):
        """The same elements in a narrower type."""
        sizes = listed(self.value_of(extent) for extent in source.shape if extent.is_dynamic)
        init = source._replace(element=element)
        init = init._replace(name=self.emit(f"tensor.empty({sizes}) : {init.type}"))
        return init._replace(name=self.named("linalg.copy", [source], init).name)

    # Steps

    def contraction(self, source):
        """A matmul with any batch dimensions, and with its weights in either layout."""
        rank = source.rank
        *batch, depth = range(rank)
        shared, (columns,) = batch[: self.random.randint(0, max(rank - 2, 0))], self.extents(1)
        extents, loops = [*source.shape, columns], [*shared, *self.random.sample([depth, rank], 2)]
        operands = [source, self.weights([extents[loop] for loop in loops])]
        if not self.is_float and self.chance(0.5):
            operands = [self.narrowed(operand, "i8") for operand in operands]
        init = self.accumulator([extents[loop] for loop in (*batch, rank)])
        every = listed(subscripts(range(rank + 1)))
        maps = [f"affine_map<({every}) -> ({listed(subscripts(at))})>" for at in (range(rank), loops, (*batch, rank))]
        return self.named(f"linalg.contract indexing_maps = [{listed(maps)}]", operands, init)

    def convolution(self, source):
        """A plain or depthwise convolution or a pool, in either layout, often of a padded image."""
        if source.rank != 4:
            return self.contraction(source)
        is_first = self.chance(0.6)
        spatial = (2, 3) if is_first else (1, 2)
        source = self.pad(source, spatial) if self.chance(0.5) else source
        stride, dilation, taps = (self.random.choice(choices) for choices in ([1, 1, 2, 3], [1, 1, 2], [1, 2, 3, 3]))
        rooms = [source.sizes[dim] - (taps - 1) * dilation for dim in spatial]
        if min(rooms) < 1:
            return None
        image, window = [Extent(-(-room // stride)) for room in rooms], [Extent(taps)] * 2
        batch, channels, filters = source.shape[0], source.shape[1 if is_first else 3], self.extents(4)[0]
        pools = [f"pooling_{'nchw' if is_first else 'nhwc'}_{kind}" for kind in ("max", "sum")]
        name, weights, depth = self.random.choice(
            [
                *[("conv_2d_nchw_fchw", [filters, channels, *window], filters)] * 2 * is_first,
                *[("depthwise_conv_2d_nchw_chw", [channels, *window], channels)] * is_first,
                *[("conv_2d_nhwc_hwcf", [*window, channels, filters], filters)] * (not is_first),
                *[("conv_2d_nhwc_fhwc", [filters, *window, channels], filters)] * (not is_first),
                *[("depthwise_conv_2d_nhwc_hwc", [*window, channels], channels)] * (not is_first),
                (pools[self.chance(0.5) or not self.is_float], window, channels),
            ]
        )
        steps = f"{{strides = dense<{stride}> : tensor<2xi64>, dilations = dense<{dilation}> : tensor<2xi64>}}"
        init = self.accumulator([batch, depth, *image] if is_first else [batch, *image, depth])
        return self.named(f"linalg.{name} {steps}", [source, self.weights(weights)], init)

    def attention(self, source):
        if source.rank != 3:
            return None
        (batch, rows, depth), (keys, width) = source.shape, self.extents(2)
        operands = [source, self.transposed_keys(self.input([batch, keys, depth]))]
        scores = self.named("linalg.batch_matmul", operands, self.accumulator([batch, rows, keys]))
        if self.is_float:
            scores = self.named("linalg.softmax dimension(2)", [scores], self.blank(scores.shape))
        operands = [scores if self.is_float else self.normalize(scores), self.input([batch, keys, width])]
        return self.named("linalg.batch_matmul", operands, self.accumulator([batch, rows, width]))

    def transposed_keys(self, keys):
        init = self.blank([keys.shape[dim] for dim in (0, 2, 1)])
        return self.named("linalg.transpose", [keys], init, "permutation = [0, 2, 1]")

    def normalize(self, source):
        """Takes from each row its sum or its maximum."""
        every = subscripts(range(source.rank))
        reduces, body = [False] * (source.rank - 1) + [True], self.random.choice(["add", "max"])
        inits = [(self.accumulator(source.shape[:-1]), every[:-1])]
        totals = self.generic(reduces, [(source, every)], inits, [self.arith("%y0", body, "%x0", "%x1")])
        inputs, inits = [(source, every), (totals, every[:-1])], [(self.blank(source.shape), every)]
        return self.generic([False] * source.rank, inputs, inits, [self.arith("%y0", "sub", "%x0", "%x1")])

    def reshape(self, source):
        """Merges two dimensions, or splits one."""
        shape, at = list(source.shape), self.random.randrange(source.rank)
        if at + 1 < source.rank and (source.rank > 3 or self.chance(0.5)):
            pair = shape[at : at + 2]
            shape[at : at + 2] = [Extent(pair[0].size * pair[1].size, pair[0].is_dynamic or pair[1].is_dynamic)]
            op, rest = "collapse_shape", ""
        elif not any(source.dynamic) and source.rank < 4:
            factor = self.random.choice([n for n in range(1, shape[at].size + 1) if shape[at].size % n == 0])
            shape[at : at + 1] = [Extent(factor), Extent(shape[at].size // factor)]
            op, rest = "expand_shape", f"output_shape [{listed(shape)}]"
        else:
            return None
        count = min(len(shape), source.rank)
        groups = [[dim, dim + 1] if dim == at else [dim + (dim > at)] for dim in range(count)]
        types = f"{source.type} into {self.tensor('', shape).type}"
        return self.tensor(self.emit(f"tensor.{op} {source.name} {groups} {rest} : {types}"), shape)

    def pad(self, source, dims=None):
        dims = dims or self.some_loops(source.rank, 1)
        low, high = ([self.random.randint(0, 2) * (dim in dims) for dim in range(source.rank)] for _ in range(2))
        shape = [n._replace(size=n.size + a + b) for n, a, b in zip(source.shape, low, high, strict=True)]
        scalar, indices = self.scalar(), listed(f"%at{dim}: index" for dim in range(source.rank))
        body = f"{{\n^bb0({indices}):\ntensor.yield {scalar} : {self.element}\n}}"
        types = f"{source.type} to {self.tensor('', shape).type}"
        return self.tensor(self.emit(f"tensor.pad {source.name} low{low} high{high} {body} : {types}"), shape)

    def concat(self, source):
        dim, (added,) = self.random.randrange(source.rank), self.extents(1)
        shape = list(source.shape)
        other = self.like([*shape[:dim], added, *shape[dim + 1 :]])
        shape[dim] = Extent(shape[dim].size + added.size, shape[dim].is_dynamic or added.is_dynamic)
        parts = self.random.sample([source, other], 2)
        types = f"({listed(part.type for part in parts)}) -> {self.tensor('', shape).type}"
        return self.tensor(self.emit(f"tensor.concat dim({dim}) {listed(p.name for p in parts)} : {types}"), shape)

    def slice(self, source):
        dim, stride = self.random.randrange(source.rank), self.random.choice([1, 1, 2])
        start = self.random.randrange(source.sizes[dim])
        shape, sizes = list(source.shape), [self.size(source, each) for each in range(source.rank)]
        shape[dim] = Extent(self.random.randint(1, (source.sizes[dim] - start - 1) // stride + 1))
        sizes[dim] = shape[dim].size
        offsets, strides = ([n if at == dim else m for at in range(source.rank)] for n, m in ((start, 0), (stride, 1)))
        box, types = f"{offsets} [{listed(sizes)}] {strides}", f"{source.type} to {self.tensor('', shape).type}"
        return self.tensor(self.emit(f"tensor.extract_slice {source.name}{box} : {types}"), shape)


def generate(seed):
    """The caches are often tiny, so that small tensors are grouped and packed as large ones are."""
    chance = random.Random(f"pipeline {seed}")
    options = [f"target={chance.choice(['avx2', 'avx2', 'avx512', 'neon'])}", f"reassociate={chance.random() < 0.5}"]
    options += [f"l1-cache=1 l2-cache={chance.choice([1, 4])}"] * (chance.random() < 0.6)
    pipeline = [f"optimize{{{' '.join(options)}}}"]
    if chance.random() < 0.2:
        pipeline = ["linalg-generalize-named-ops"] * (chance.random() < 0.7) + chance.sample(_ALONE, 3)
    return Program(Model(seed).text(), ",".join(pipeline))
