"""Rows of affine nests that pass values through buffers, for --affine-loop-fusion and --affine-scalrep."""

from tests.random.builder import Builder, listed
from tests.random.harness import Program

SIZE = 16
"""Induction variables stay from 2 to 11, so that a subscript may be off by 2."""
PIPELINES = (
    "affine-loop-fusion",
    "affine-loop-fusion{maximal},affine-scalrep",
    "affine-loop-fusion{version}",
    "affine-loop-fusion{mode=producer}",
    "affine-loop-fusion{mode=sibling shift=false}",
    "affine-scalrep",
    "affine-scalrep,affine-loop-fusion,affine-loop-fusion{version},licm{version}",
    "optimize",
)


class Writer(Builder):
    def __init__(self, seed):
        super().__init__(seed, "i32")
        self.rank = self.random.choice([1, 1, 2, 2, 2])
        self.type = f"memref<{f'{SIZE}x' * self.rank}i32>"
        self.oddity = self.random.choice([0.03, 0.1, 0.25])
        self.end = self.argument("index", self.random.choice([1, 3, 7, 11]))
        self.readable = [self.argument(self.type) for _ in range(2)]
        if self.chance(0.3):  # This one is one of the other two, which no pass can know.
            first = self.emit(f"arith.cmpi ult, {self.end}, {self.index(5)} : index")
            self.readable.append(self.emit(f"arith.select {first}, {listed(self.readable)} : {self.type}"))
        self.ranges = [self.range() for _ in range(self.rank)]
        self.three = self.constant(3, "i32")
        self.scalars, self.heap = [self.three], []

    def is_odd(self):
        return self.chance(self.oddity)

    def range(self):
        upper = self.random.choice([10, 11, 12, self.end, f"affine_map<()[s0] -> (s0 + 1)>()[{self.end}]"])
        return self.random.choice([2, 2, 3, 4]), upper, self.random.choice([1, 1, 1, 2])

    def header(self, level, outer):
        lower, upper, step = self.ranges[level]
        if self.is_odd():
            lower, upper, step = self.range()
        elif outer and self.is_odd():
            upper = f"affine_map<(d0) -> (d0 + 1)>({outer[-1]})"
        elif self.is_odd():
            upper = f"min affine_map<()[s0] -> (s0, 9)>()[{self.end}]"
        return f"{lower} to {upper} step {step}"

    def subscripted(self, buffer, variables, spread):
        subscripts = []
        for variable in variables[::-1] if self.is_odd() else variables:
            usual = f"{variable} + {self.random.randint(-spread, spread)}"
            odd = [f"13 - {variable}", "5", f"{variable} floordiv 2", f"{variables[0]} + 1"]
            subscripts.append(self.random.choice(odd) if self.is_odd() else usual)
        return f"{buffer}[{listed(subscripts)}] : {self.type}"

    def value(self, variables):
        total = self.random.choice(self.scalars) if self.is_odd() else self.three
        if self.chance(0.3):
            total = self.emit(f"arith.index_cast {self.random.choice(variables)} : index to i32")
        spread = self.random.choice([0, 0, 1, 2])
        for _ in range(self.random.randint(1, 3)):
            loaded = self.emit(f"affine.load {self.subscripted(self.recent(self.readable), variables, spread)}")
            total = self.emit(f"arith.addi {self.emit(f'arith.muli {total}, {self.three} : i32')}, {loaded} : i32")
        return total

    def nest(self, target, outer=()):
        if len(outer) == self.rank:
            element = self.subscripted(target, outer, int(self.is_odd()))
            for _ in range(1 + self.chance(0.2)):
                self.lines.append(f"affine.store {self.value(outer)}, {element}")
            return
        variable = self.fresh()
        with self.region(f"affine.for {variable} = {self.header(len(outer), outer)} {{"):
            for _ in range(1 + self.is_odd()):
                self.nest(target, (*outer, variable))

    def reduction(self):
        total, variable, carried = self.fresh(), self.fresh(), self.fresh()
        header = f"{self.header(0, ())} iter_args({carried} = {self.three}) -> i32"
        with self.region(f"{total} = affine.for {variable} = {header} {{"):
            scaled = self.emit(f"arith.muli {carried}, {self.three} : i32")
            summed = self.emit(f"arith.addi {scaled}, {self.value([variable] * self.rank)} : i32")
            self.lines.append(f"affine.yield {summed} : i32")
        self.scalars.append(total)

    def pipe(self):
        """A producer and a consumer with a buffer of their own, of which only what was written is read."""
        buffer, reach = self.allocate(), self.random.choice([0, 1, 2])
        for is_producer in (True, False):
            variables = [self.fresh() for _ in range(self.rank)]
            for variable, (lower, upper, _) in zip(variables, self.ranges, strict=True):
                start = lower if is_producer else lower + reach
                self.lines.append(f"affine.for {variable} = {start} to {upper} {{")
            if is_producer:
                self.lines.append(f"affine.store {self.value(variables)}, {buffer}[{listed(variables)}] : {self.type}")
            else:
                places = [listed(f"{each} - {self.random.randint(0, reach)}" for each in variables) for _ in range(2)]
                loads = [self.emit(f"affine.load {buffer}[{place}] : {self.type}") for place in places]
                mixed = self.emit(
                    f"arith.subi {self.emit(f'arith.muli {loads[0]}, {self.three} : i32')}, {loads[1]} : i32"
                )
                self.lines.append(f"affine.store {mixed}, {self.subscripted(self.recent(self.readable), variables, 0)}")
            self.lines += ["}"] * self.rank

    def allocate(self):
        buffer = self.emit(f"memref.{'alloc' if (is_on_heap := self.chance(0.6)) else 'alloca'}() : {self.type}")
        self.heap += [buffer] * is_on_heap
        return buffer

    def single_access(self):
        element = f"{self.recent(self.readable)}[{listed([self.random.randint(4, 6)] * self.rank)}] : {self.type}"
        if self.chance(0.5):
            self.scalars.append(self.emit(f"affine.load {element}"))
        else:
            self.lines.append(f"affine.store {self.recent(self.scalars)}, {element}")

    def stages(self):
        for _ in range(self.random.randint(2, 4)):
            kind = self.random.choices([self.nest, self.pipe, self.reduction, self.single_access], [6, 2, 1, 1])[0]
            kind(*[self.recent(self.readable)] * (kind == self.nest))

    def program(self):
        for _ in range(self.random.randint(0, 2)):
            buffer = self.allocate()
            self.lines.append(f"memref.copy {self.readable[0]}, {buffer} : {self.type} to {self.type}")
            self.readable.append(buffer)
        if self.chance(0.2):
            scalars, heap = list(self.scalars), len(self.heap)
            with self.region(f"affine.for {self.fresh()} = 0 to 2 {{"):
                self.stages()
                self.free(heap)
            self.scalars = scalars
        else:
            self.stages()
        self.nest(self.readable[1])
        self.free(0)
        return Program(self.function([(scalar, "i32") for scalar in self.scalars]), self.random.choice(PIPELINES))

    def free(self, start):
        self.lines += [f"memref.dealloc {buffer} : {self.type}" for buffer in self.heap[start:]]
        del self.heap[start:]


def generate(seed):
    return Writer(seed).program()
