"""Seeded random functions with much for --canonicalize and --cse to do.

They are defined for all arguments: divisors are positive, and the generator knows the size of every tensor. What it
wants to hide from the passes goes through a call to @hide.
"""

import math
import random
from contextlib import contextmanager
from typing import NamedTuple

from tests.random.harness import Program

INTEGERS = ["i1", "i8", "i32", "index"]
FLOATS = ["f16", "f32"]
WIDTHS = {"i1": 1, "i8": 8, "i32": 32, "index": 64}
FLOAT_LITERALS = {
    "f16": ["0.0", "-0.0", "1.0", "0.1", "65504.0", "0x7C00", "0xFC00", "0x7E00"],
    "f32": ["0.0", "-0.0", "1.0", "0.1", "16777216.0", "3.0e38", "0x7F800000", "0xFF800000", "0x7FC00000"],
}


class Array(NamedTuple):
    """A tensor or memref of i32, with its real shape and the sizes that its type shows."""

    name: str
    shape: tuple
    shown: tuple

    @property
    def type(self):
        return tensor_type(self.shown)


def tensor_type(shown):
    return "tensor<" + "".join(f"{size}x" for size in shown) + "i32>"


class Function:
    def __init__(self, seed, kinds):
        self.random = random.Random(seed)
        self.kinds = kinds
        self.lines = []
        self.count = 0
        self.depth = 0
        self.values = {type_: [f"%{type_}"] for type_ in INTEGERS + FLOATS}
        self.dims = ["%index"]
        """The values that may be dimensions of affine ops."""
        self.arrays = [Array("%t", (4, 6), (4, 6)), Array("%u", (4, 6), (4, 6))]

    # Building blocks

    def fresh(self):
        self.count += 1
        return f"%v{self.count}"

    def emit(self, text, type_=None):
        name = self.fresh()
        self.lines.append(f"{name} = {text}")
        if type_:
            self.values[type_].append(name)
        return name

    def recent(self, items):
        return self.random.choice(items[-3:] if self.chance(0.7) else items)

    def chance(self, probability):
        return self.random.random() < probability

    def constant(self, number, type_="index"):
        return self.emit(f"arith.constant {number} : {type_}")

    def value(self, type_):
        if self.chance(0.65):
            return self.recent(self.values[type_])
        if type_ in FLOATS:
            return self.constant(self.random.choice(FLOAT_LITERALS[type_]), type_)
        half = 1 << (min(WIDTHS[type_], 32) - 1)
        return self.constant(self.random.choice([0, 1] if type_ == "i1" else [0, 1, -1, 2, 7, half - 1, -half]), type_)

    def operand(self, number):
        """An index value that is `number`, evidently or not."""
        constant = self.constant(number)
        return constant if self.chance(0.7) else self.emit(f"func.call @hide({constant}) : (index) -> index")

    def mixed(self, numbers):
        return [number if self.chance(0.6) else self.operand(number) for number in numbers]

    @contextmanager
    def region(self, opening, closing="}", **arguments):
        saved = {type_: list(names) for type_, names in self.values.items()}, list(self.dims), list(self.arrays)
        self.lines.append(opening)
        for type_, names in arguments.items():
            self.values[type_] += names
        self.depth += 1
        yield
        self.depth -= 1
        self.lines.append(closing)
        self.values, self.dims, self.arrays = saved

    def statements(self, count):
        for _ in range(count):
            kind = self.random.choice(self.kinds)
            if self.depth < 2 or kind not in NESTING:
                getattr(self, kind)()

    # Scalars

    def integer(self):
        type_ = self.random.choice(INTEGERS)
        name = self.random.choice(
            ["addi", "subi"] * 3 + ["muli", "andi", "ori", "xori", "maxsi", "minsi", "maxui", "minui"]
        )
        self.emit(f"arith.{name} {self.value(type_)}, {self.value(type_)} : {type_}", type_)

    def division(self):
        type_ = self.random.choice(INTEGERS[1:])
        name = self.random.choice(
            ["divsi", "divui", "ceildivsi", "ceildivui", "floordivsi", "remsi", "remui", "shli", "shrsi", "shrui"]
        )
        self.emit(
            f"arith.{name} {self.value(type_)}, {self.constant(self.random.randint(1, 5), type_)} : {type_}", type_
        )

    def floating(self):
        type_ = self.random.choice(FLOATS)
        name = self.random.choice(["addf", "subf", "mulf", "divf", "maximumf", "minimumf", "negf"])
        operands = [self.value(type_) for _ in range(1 if name == "negf" else 2)]
        self.emit(f"arith.{name} {', '.join(operands)} : {type_}", type_)

    def comparison(self):
        type_ = self.random.choice(INTEGERS + FLOATS)
        predicates = "oeq ogt ole one ord ueq ult une uno" if type_ in FLOATS else "eq ne slt sle sgt ult uge"
        name = f"cmp{'f' if type_ in FLOATS else 'i'} {self.random.choice(predicates.split())}"
        self.emit(f"arith.{name}, {self.value(type_)}, {self.value(type_)} : {type_}", "i1")

    def selection(self):
        type_ = self.random.choice(INTEGERS + FLOATS)
        self.emit(f"arith.select {self.value('i1')}, {self.value(type_)}, {self.value(type_)} : {type_}", type_)

    def conversion(self):
        name, source, target = self.random.choice(CONVERSIONS).split()
        self.emit(f"arith.{name} {self.value(source)} : {source} to {target}", target)

    def buffer_access(self):
        place = f"%m[{self.operand(self.random.randrange(2))}] : memref<64xi32>"
        if self.chance(0.4):
            self.lines.append(f"memref.store {self.value('i32')}, {place}")
        else:
            self.emit(f"memref.load {place}", "i32")

    # Control flow

    def yield_values(self, types, keyword="scf.yield"):
        self.statements(self.random.randrange(4))
        values = [self.value(type_) for type_ in types]
        self.lines.append(f"{keyword} {', '.join(values)} : {', '.join(types)}" if types else keyword)

    def results(self, types):
        """The text that defines them, and a function that makes them available."""
        name = self.fresh()

        def publish():
            for position, type_ in enumerate(types):
                self.values[type_].append(f"{name}#{position}")

        return f"{name}:{len(types)} = " if types else "", publish

    def branch(self):
        types = self.random.choices(["i1", "i32"], k=self.random.randrange(3))
        head, publish = self.results(types)
        for opening in (f"{head}scf.if {self.value('i1')} -> ({', '.join(types)}) {{", "else {"):
            with self.region(opening):
                self.yield_values(types)
        publish()

    def loop(self):
        types = ["i32"] * self.random.randint(1, 3)
        head, publish = self.results(types)
        lower, upper, step = [self.operand(self.random.randint(*limits)) for limits in ((0, 2), (0, 4), (1, 3))]
        counter, *carried = [self.fresh() for _ in range(1 + len(types))]
        inits = ", ".join(f"{name} = {self.value('i32')}" for name in carried)
        opening = f"{head}scf.for {counter} = {lower} to {upper} step {step} iter_args({inits}) -> ({', '.join(types)})"
        with self.region(opening + " {", index=[counter], i32=carried):
            self.yield_values(types)
        publish()

    def while_loop(self):
        head, publish = self.results(["index", "i32", "i32"])
        count, first, second, later, *passed = [self.fresh() for _ in range(6)]
        inits = f"{count} = {self.constant(0)}, {first} = {self.value('i32')}, {second} = {self.value('i32')}"
        with self.region(f"{head}scf.while ({inits}) : (index, i32, i32) -> (index, i32, i32) {{", i32=[first, second]):
            more = self.emit(f"arith.cmpi slt, {count}, {self.constant(self.random.randrange(4))} : index")
            values = f"{count}, {self.value('i32')}, {self.value('i32')}"
            self.lines.append(f"scf.condition({more}) {values} : index, i32, i32")
        with self.region(f"do {{\n^bb0({later}: index, {passed[0]}: i32, {passed[1]}: i32):", i32=passed):
            self.statements(2)
            following = self.emit(f"arith.addi {later}, {self.constant(1)} : index")
            self.lines.append(f"scf.yield {following}, {self.value('i32')}, {self.value('i32')} : index, i32, i32")
        publish()

    def blocks(self):
        """A diamond of branches, in the function's own region."""
        if self.depth:
            return
        left, right, join, merged = [self.fresh() for _ in range(4)]
        self.lines.append(f"cf.cond_br {self.value('i1')}, ^{left[1:]}, ^{right[1:]}")
        for label in (left, right):
            with self.region(f"^{label[1:]}:", closing=""):
                self.statements(self.random.randrange(2))
                self.lines.append(f"cf.br ^{join[1:]}({self.value('i32')} : i32)")
        self.lines.append(f"^{join[1:]}({merged}: i32):")
        self.values["i32"].append(merged)

    # Affine ops

    def expression(self, depth=2):
        if not depth or self.chance(0.2):
            return self.random.choice(["d0", "d1", "s0", str(self.random.randint(-3, 9))])
        operator = self.random.choice(["+", "+", "-", "*", "floordiv", "ceildiv", "mod"])
        right = self.expression(depth - 1) if operator in "+-" else self.random.choice([2, 3, 4, 8])
        return f"({self.expression(depth - 1)} {operator} {right})"

    def applied(self, results):
        symbol = "%index" if self.chance(0.5) else self.constant(self.random.randint(-2, 5))
        dims = f"{self.recent(self.dims)}, {self.recent(self.dims)}"
        return f"affine_map<(d0, d1)[s0] -> ({', '.join(results)})>({dims})[{symbol}]"

    def apply(self):
        self.dims.append(self.emit(f"affine.apply {self.applied([self.expression()])}", "index"))

    def extremum(self):
        results = [self.expression(1) for _ in range(self.random.randint(1, 3))]
        name = self.emit(f"affine.{self.random.choice(['min', 'max'])} {self.applied(results)}", "index")
        if not self.depth:
            self.dims.append(name)

    def affine_store(self):
        place = self.emit(f"affine.apply {self.applied([f'{self.expression()} mod 64'])}")
        number = self.emit(f"arith.index_cast {self.value('index')} : index to i32")
        self.lines.append(f"affine.store {number}, %m[{place}] : memref<64xi32>")

    def affine_loop(self):
        counter, lower, step = self.fresh(), self.random.choice([0, 0, -2, 4]), self.random.choice([1, 1, 2, 4])
        upper = self.random.randint(0, 9)
        bound = upper if self.chance(0.6) else f"min {self.applied([self.expression(1), str(upper)])}"
        with self.region(f"affine.for {counter} = {lower} to {bound} step {step} {{", index=[counter]):
            self.dims.append(counter)
            self.statements(2)
            self.affine_store()

    # Tensors

    def array(self, text, shape, shown):
        """`text` ends where the result's type belongs."""
        self.arrays.append(Array(self.emit(f"{text} {tensor_type(shown)}"), tuple(shape), tuple(shown)))
        return self.arrays[-1]

    def cast(self, source=None, shown=None):
        source = source or self.recent(self.arrays)
        shown = shown or [size if self.chance(0.5) else "?" for size in source.shape]
        return self.array(f"tensor.cast {source.name} : {source.type} to", source.shape, shown)

    def box(self, whole, sizes):
        """Its text, and the sizes that it shows."""
        offsets = [self.random.choice([0, extent - size]) for extent, size in zip(whole.shape, sizes, strict=True)]
        lists = [self.mixed(numbers) for numbers in (offsets, sizes, [1] * len(sizes))]
        text = " ".join(f"[{', '.join(map(str, items))}]" for items in lists)
        return text, [size if isinstance(size, int) else "?" for size in lists[1]]

    def slices(self):
        """A slice, perhaps put back at once, and perhaps then read again."""
        whole = self.recent(self.arrays)
        sizes = [self.random.choice([extent, self.random.randint(1, extent)]) for extent in whole.shape]
        box, shown = self.box(whole, sizes)
        for _ in range(self.random.randint(1, 2)):
            self.array(f"tensor.extract_slice {whole.name}{box} : {whole.type} to", sizes, shown)
            if self.chance(0.5):
                self.elementwise()
            if self.chance(0.7):
                part = self.cast(self.like(sizes), shown)
                text = f"tensor.insert_slice {part.name} into {whole.name}{box} : {part.type} into"
                whole = self.array(text, whole.shape, whole.shown)

    def like(self, shape):
        return self.recent([array for array in self.arrays if array.shape == tuple(shape)])

    def empty(self, shape):
        sizes = self.mixed(shape)
        shown = [size if isinstance(size, int) else "?" for size in sizes]
        dynamic = ", ".join(size for size in sizes if isinstance(size, str))
        return Array(self.emit(f"tensor.empty({dynamic}) : {tensor_type(shown)}"), shape, tuple(shown))

    def fill(self):
        init = self.empty(self.recent(self.arrays).shape)
        self.array(f"linalg.fill ins({self.value('i32')} : i32) outs({init.name} : {init.type}) ->", *init[1:])

    def elementwise(self):
        first = self.arrays[-1]
        second, init = self.like(first.shape), self.empty(first.shape)
        inputs = f"{first.name}, {second.name} : {first.type}, {second.type}"
        self.array(f"linalg.add ins({inputs}) outs({init.name} : {init.type}) ->", *init[1:])

    def transpose(self):
        source = self.recent(self.arrays)
        order = self.random.sample(range(len(source.shape)), len(source.shape))
        shape, shown = [tuple(sizes[at] for at in order) for sizes in source[1:]]
        init = self.cast(self.empty(shape), shown)
        self.arrays.pop()
        text = f"linalg.transpose ins({source.name} : {source.type}) outs({init.name} : {init.type})"
        self.arrays.append(Array(self.emit(f"{text} permutation = {order}"), shape, shown))

    def reshape(self):
        source = self.recent(self.arrays)
        rank = len(source.shape)
        if rank > 1 and (rank > 3 or self.chance(0.5)):
            at = self.random.randrange(rank - 1)
            size = math.prod(source.shape[at : at + 2])
            shape = [*source.shape[:at], size, *source.shape[at + 2 :]]
            shown = [*source.shown[:at], "?" if "?" in source.shown[at : at + 2] else size, *source.shown[at + 2 :]]
            self.array(f"tensor.collapse_shape {source.name} {pair_at(at, rank)} : {source.type} into", shape, shown)
            return
        at = self.random.randrange(rank)
        outer = self.random.choice([n for n in range(1, 5) if source.shape[at] % n == 0])
        shape = [*source.shape[:at], outer, source.shape[at] // outer, *source.shape[at + 1 :]]
        split = ["?", self.random.choice(["?", shape[at + 1]])] if source.shown[at] == "?" else shape[at : at + 2]
        shown = [*source.shown[:at], *split, *source.shown[at + 1 :]]
        sizes = ", ".join(self.operand(n) if size == "?" else str(n) for n, size in zip(shape, shown, strict=True))
        text = f"tensor.expand_shape {source.name} {pair_at(at, rank + 1)} output_shape [{sizes}] : {source.type} into"
        self.array(text, shape, shown)

    def pad(self):
        source = self.recent(self.arrays)
        amounts = [self.random.choice([0, 0, 1]) for _ in source.shape]
        low = ", ".join(self.operand(amount) for amount in amounts)
        arguments = ", ".join(f"{self.fresh()}: index" for _ in amounts)
        body = f"{{ ^bb0({arguments}): tensor.yield {self.value('i32')} : i32 }}"
        text = f"tensor.pad {source.name} low[{low}] high{[0] * len(amounts)} {body} : {source.type} to"
        self.array(text, [a + b for a, b in zip(source.shape, amounts, strict=True)], ["?"] * len(amounts))

    def query(self):
        source = self.recent(self.arrays)
        position = self.constant(self.random.randrange(len(source.shape)))
        self.emit(f"tensor.dim {source.name}, {position} : {source.type}", "index")
        place = ", ".join(self.operand(self.random.randrange(size)) for size in source.shape)
        if self.chance(0.5):
            self.array(f"tensor.insert {self.value('i32')} into {source.name}[{place}] :", *source[1:])
        source = self.like(source.shape)
        self.emit(f"tensor.extract {source.name}[{place}] : {source.type}", "i32")

    def tensor_loop(self):
        init, name, carried = self.recent(self.arrays), self.fresh(), self.fresh()
        bounds = f"{self.constant(0)} to {self.operand(self.random.randrange(3))} step {self.constant(1)}"
        with self.region(
            f"{name} = scf.for {self.fresh()} = {bounds} iter_args({carried} = {init.name}) -> {init.type} {{"
        ):
            self.arrays.append(init._replace(name=carried))
            self.statements(2)
            self.lines.append(f"scf.yield {self.cast(self.like(init.shape), init.shown).name} : {init.type}")
        self.arrays.append(init._replace(name=name))

    def forall(self):
        """Copies the first rows of one tensor into another."""
        init = self.recent(self.arrays)
        source, name, row, shared = self.like(init.shape), self.fresh(), self.fresh(), self.fresh()
        [count] = self.mixed([self.random.randint(0, min(init.shape[0], 2))])
        shape, rest = [1, *init.shape[1:]], len(init.shape) - 1
        box = f"[{row}{', 0' * rest}] {shape} {[1] * len(shape)}"
        with self.region(
            f"{name} = scf.forall ({row}) in ({count}) shared_outs({shared} = {init.name}) -> {init.type} {{"
        ):
            part = self.array(f"tensor.extract_slice {source.name}{box} : {source.type} to", shape, shape)
            insert = f"tensor.parallel_insert_slice {part.name} into {shared}{box} : {part.type} into {init.type}"
            self.lines.append(f"scf.forall.in_parallel {{ {insert} }}")
        self.arrays.append(init._replace(name=name))

    def text(self, name):
        self.statements(self.random.randint(4, 14))
        returned = [(self.recent(names), type_) for type_, names in self.values.items() for _ in range(2)]
        returned += [(array.name, array.type) for array in (self.arrays[-1], self.recent(self.arrays))]
        names, types = [", ".join(column) for column in zip(*returned, strict=True)]
        scalars = ", ".join(f"%{type_}: {type_}" for type_ in self.values)
        arguments = f"{scalars}, %t: tensor<4x6xi32>, %u: tensor<4x6xi32>, %m: memref<64xi32>"
        return "\n".join(
            [f"func.func @{name}({arguments}) -> ({types}) {{", *self.lines, f"return {names} : {types}", "}"]
        )


def pair_at(position, rank):
    """The groups of a reshape that merges or splits one pair of dimensions."""
    return [[at, at + 1] if at == position else [at] for at in range(rank) if at != position + 1]


CONVERSIONS = [
    *(f"{name} {pair}" for name in ("extsi", "extui") for pair in ("i1 i8", "i8 i32", "i1 i32")),
    *(f"trunci {pair}" for pair in ("i32 i8", "i8 i1", "i32 i1")),
    *(f"{name} {pair}" for name in ("index_cast", "index_castui") for pair in ("i8 index", "i32 index", "index i32")),
    *("sitofp i32 f32", "uitofp i8 f32", "sitofp i32 f16", "extf f16 f32", "truncf f32 f16", "bitcast i32 f32"),
]
NESTING = {"branch", "loop", "while_loop", "affine_loop", "tensor_loop"}
FAMILIES = {
    "scalars": "integer integer integer division floating comparison selection conversion",
    "control": "integer comparison buffer_access buffer_access branch branch loop while_loop blocks",
    "affine": "apply apply extremum affine_loop affine_store",
    "tensors": "cast cast slices slices fill elementwise transpose reshape reshape pad query tensor_loop forall",
}


def program(family, seed):
    text = "func.func private @hide(%x: index) -> index { return %x : index }\n"
    text += Function(seed, FAMILIES[family].split()).text("f") + "\n"
    canonicalize = f"canonicalize{{top-down={seed % 3 > 0} test-convergence}}"
    return Program(text, f"cse,{canonicalize}", settled=canonicalize)


def generate(seed):
    return program(list(FAMILIES)[seed % len(FAMILIES)], seed)
