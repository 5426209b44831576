"""Seeded random loop nests on memrefs, for the hoisting passes.

Every program is defined on its ARGS lines, but only just: where %n is 0, %p is a wild index and %d is a zero divisor,
and those two are used only in code that then does not run. Buffers overlap through arguments, views, selects, a global
and a call.
"""

from typing import NamedTuple

from tests.random.builder import WIDTHS, Builder, listed
from tests.random.harness import Program

SIZE = 12
TRIPS = 4
"""Every induction variable stays below this, and so do %n and %m."""

PRELUDE = f"""
memref.global "private" @shared : memref<{SIZE}xi32> = dense<5>
func.func private @bump(%row: memref<{SIZE}xi32>) {{
  %g = memref.get_global @shared : memref<{SIZE}xi32>
  %a = affine.load %row[1] : memref<{SIZE}xi32>
  %b = affine.load %g[2] : memref<{SIZE}xi32>
  %s = arith.addi %a, %b : i32
  affine.store %s, %row[0] : memref<{SIZE}xi32>
  affine.store %s, %g[2] : memref<{SIZE}xi32>
  return
}}
"""
ROW, GRID = f"memref<{SIZE}xi32>", f"memref<{SIZE}x{SIZE}xi32>"
OPEN, STRIDED = "memref<?xi32>", "memref<6xi32, strided<[?], offset: ?>>"
WILD = 1 << 40
CALLS = [(3, 2, 1, 7, 1), (0, 3, WILD, 0, 0), (2, 0, 3, 3, 0), (1, 1, 0, 2, 1)]
"""%n, %m, %p, %d and %flag."""
PIPELINES = [
    "licm",
    "affine-licm",
    "licm{guard=false}",
    "licm{noalias-args=true}",
    "licm{version=true}",
    "affine-licm{version=true guard=false}",
    "affine-loop-invariant-code-motion",
    "loop-invariant-code-motion",
]


class Buffer(NamedTuple):
    name: str
    type: str
    shape: tuple


class Place(NamedTuple):
    """What the code being written can see."""

    dims: tuple = ()
    """Affine induction variables."""
    indices: tuple = ()
    """Those of scf loops."""
    integers: tuple = ("%k", "%seven")
    buffers: tuple = ()
    n_is_positive: bool = False
    depth: int = 0


class Writer(Builder):
    pipelines = PIPELINES
    nest_count = 3

    def __init__(self, seed, with_scf):
        super().__init__(seed)
        rng, self.with_scf = self.random, with_scf
        # Few kinds of thing in one program make for more invariance and fewer blockers.
        self.variance = rng.choice([0.2, 0.5, 0.8])
        kinds = {self.load: 5, self.store: 3, self.compute: 4, self.loop: 5, self.branch: 2, self.divide: 1}
        rare = [self.call, self.vector_access, self.view, self.fill_buffer, self.swapping_loop, self.row_copy]
        kinds.update(dict.fromkeys(rng.sample(rare, 2), 1))
        self.kinds, self.weights = list(kinds), list(kinds.values())

    def block(self, place, most=5):
        for _ in range(self.random.randint(1, most)):
            place = self.random.choices(self.kinds, self.weights)[0](place) or place
        return place

    def integer(self, place):
        return self.random.choice(place.integers[-4:] if self.random.random() < 0.7 else place.integers)

    def defined(self, place, *names):
        return place._replace(integers=(*place.integers, *names))

    # Subscripts

    def subscript(self, place, size):
        """An affine expression in [0, size)."""
        rng, terms, highest = self.random, [], 0
        inputs = [*place.dims, *["symbol(%p)"] * place.n_is_positive, "symbol(%m)"]
        while rng.random() < self.variance and len(terms) < 2:
            x = rng.choice(inputs)
            term, high = rng.choice([(x, 3), (x, 3), (f"{x} * 2", 6), (f"{x} mod 2", 1), (f"{x} floordiv 2", 1)])
            term, high = (f"3 - {x}", 3) if rng.random() < 0.1 else (term, high)
            if highest + high < size:
                terms.append(term)
                highest += high
            else:
                break
        return " + ".join([*terms, str(rng.randrange(min(size - highest, rng.choice([2, 5, SIZE]))))])

    def position(self, place, size):
        """An SSA value in [0, size)."""
        rng, inputs = self.random, [*place.dims, *place.indices, *["%p"] * place.n_is_positive]
        if not inputs or size <= TRIPS or rng.random() > self.variance:
            return self.emit(f"arith.constant {rng.randrange(size)} : index")
        shift = self.emit(f"arith.constant {rng.randrange(size - TRIPS + 1)} : index")
        return self.emit(f"arith.addi {rng.choice(inputs)}, {shift} : index")

    def access(self, place):
        """A dialect, and an element of some buffer in its syntax."""
        buffer = self.random.choice(place.buffers)
        is_affine = self.random.random() < (0.3 if place.indices else 0.9)
        at = ", ".join([(self.subscript if is_affine else self.position)(place, size) for size in buffer.shape])
        return "affine" if is_affine else "memref", f"{buffer.name}[{at}] : {buffer.type}"

    # Statements. Each gives the place that follows it.

    def load(self, place):
        dialect, element = self.access(place)
        return self.defined(place, self.emit(f"{dialect}.load {element}"))

    def store(self, place):
        dialect, element = self.access(place)
        self.lines.append(f"{dialect}.store {self.integer(place)}, {element}")

    def compute(self, place):
        variables = [*place.dims, *place.indices]
        if variables and self.random.random() < 0.2:
            return self.defined(place, self.emit(f"arith.index_cast {self.random.choice(variables)} : index to i32"))
        op = self.random.choice(["addi", "muli", "xori", "subi"])
        return self.defined(place, self.emit(f"arith.{op} {self.integer(place)}, {self.integer(place)} : i32"))

    def divide(self, place):
        op = self.random.choice(["divsi", "remsi", "divui", "remui"])
        divisor = "%d" if place.n_is_positive else "%seven"
        return self.defined(place, self.emit(f"arith.{op} {self.integer(place)}, {divisor} : i32"))

    def rows(self, place):
        return [buffer for buffer in place.buffers if buffer.type == ROW] or [Buffer("%A", ROW, (SIZE,))]

    def call(self, place):
        self.lines.append(f"func.call @bump({self.random.choice(self.rows(place)).name}) : ({ROW}) -> ()")

    def fill_buffer(self, place):
        buffer = self.random.choice(place.buffers)
        self.lines.append(f"linalg.fill ins({self.integer(place)} : i32) outs({buffer.name} : {buffer.type})")

    def vector_access(self, place):
        at = f"{self.random.choice(self.rows(place)).name}[{self.subscript(place, SIZE - 2)}] : {ROW}, vector<3xi32>"
        if self.random.random() < 0.5:
            lanes = self.emit(f"affine.vector_load {at}")
            return self.defined(place, self.emit(f"vector.reduction <add>, {lanes} : vector<3xi32> into i32"))
        lanes = self.emit(f"vector.broadcast {self.integer(place)} : i32 to vector<3xi32>")
        self.lines.append(f"affine.vector_store {lanes}, {at}")
        return place

    def view(self, place):
        rng = self.random
        first, second = rng.choice(self.rows(place)), rng.choice(self.rows(place))
        match rng.randrange(3):
            case 0:
                made = Buffer(self.emit(f"arith.select %flag, {first.name}, {second.name} : {ROW}"), ROW, (SIZE,))
            case 1:
                window = "memref<6xi32, strided<[1], offset: ?>>"
                text = f"memref.subview {first.name}[{self.position(place, SIZE - 5)}] [6] [1] : {ROW} to {window}"
                made = Buffer(self.emit(text), window, (6,))
            case _:
                folded = "memref<6x6xi32, strided<[1, 1]>>"
                text = f"memref.reinterpret_cast {first.name} to offset: [0], sizes: [6, 6], strides: [1, 1]"
                made = Buffer(self.emit(f"{text} : {ROW} to {folded}"), folded, (6, 6))
        return place._replace(buffers=(*place.buffers, made))

    def row_copy(self, place):
        """A whole loop that is invariant wherever its buffers are."""
        source, target, i = self.random.choice(self.rows(place)), self.random.choice(self.rows(place)), self.fresh()
        self.lines.append(f"affine.for {i} = 0 to {self.random.choice(['4', '%n', '%m'])} {{")
        value = self.emit(f"affine.load {source.name}[{i} + {self.random.choice([0, 1, 4])}] : {ROW}")
        self.lines += [f"affine.store {value}, {target.name}[{i} + {self.random.choice([0, 4, 8])}] : {ROW}", "}"]

    def swapping_loop(self, place):
        if place.depth < 3:
            first, second = (self.random.choice(self.rows(place)).name for _ in range(2))
            i, a, b = self.fresh(), self.fresh(), self.fresh()
            carried = f"iter_args({a} = {first}, {b} = {second}) -> ({ROW}, {ROW})"
            self.lines.append(f"{self.fresh()}:2 = affine.for {i} = 0 to 3 {carried} {{")
            buffers = (*place.buffers, Buffer(a, ROW, (SIZE,)), Buffer(b, ROW, (SIZE,)))
            self.block(place._replace(dims=(*place.dims, i), buffers=buffers, depth=place.depth + 1))
            self.lines += [f"affine.yield {self.random.choice([f'{a}, {b}', f'{b}, {a}'])} : {ROW}, {ROW}", "}"]

    def affine_header(self, place, i):
        rng = self.random
        lowers, uppers = ["0", "0", "0", "1", "%m"], ["4", "3", "2", "%n", "%n", "%m", "0"]
        uppers.append("min affine_map<()[s0] -> (s0, 2)>()[%n]")
        for outer in place.dims[-2:]:
            same, following = f"affine_map<(d0) -> (d0)>({outer})", f"affine_map<(d0) -> (d0 + 1)>({outer})"
            lowers += [same, following]
            uppers += [same, following]
        upper = rng.choice(uppers)
        header = f"affine.for {i} = {rng.choice(lowers)} to {upper} step {rng.choice([1, 1, 1, 2])}"
        return "affine", header, place._replace(dims=(*place.dims, i)), "%n" in upper

    def narrow_header(self, place, i):
        """A loop on a fixed-width integer, whose bounds lie near the limits of its type."""
        type_, is_unsigned = self.random.choice(["i3", "i8", "i33", "i64"]), self.chance(0.4)
        half = 1 << WIDTHS[type_] - 1
        # Only an unsigned loop may cross from the largest signed number to the smallest.
        lower = self.constant(self.random.choice([0, -half, half - 2] if is_unsigned else [0, -2, -half]), type_)
        count = self.random.choice(["%n", "%m"])
        upper = self.emit(f"arith.addi {lower}, {self.emit(f'arith.index_cast {count} : index to {type_}')} : {type_}")
        header = f"scf.for {'unsigned ' * is_unsigned}{i} = {lower} to {upper} step {self.constant(1, type_)} : {type_}"
        return "scf", header, place, count == "%n"

    def scf_header(self, place, i):
        if self.chance(0.15):
            return self.narrow_header(place, i)
        rng, outer = self.random, [*place.dims, *place.indices][-2:]
        upper = rng.choice(["%c4", "%c2", "%n", "%n", "%m", *outer])
        header = f"scf.for {i} = {rng.choice(['%c0', '%c0', '%c1', *outer])} to {upper} step %c{rng.choice([1, 1, 2])}"
        return "scf", header, place._replace(indices=(*place.indices, i)), upper == "%n"

    def loop(self, place):
        if place.depth >= 4:
            return place
        is_scf = self.with_scf and self.random.random() < 0.5
        dialect, header, inner, is_bounded_by_n = (self.scf_header if is_scf else self.affine_header)(
            place, self.fresh()
        )
        inner = inner._replace(n_is_positive=place.n_is_positive or is_bounded_by_n, depth=place.depth + 1)
        if self.random.random() < 0.5:
            self.lines.append(f"{header} {{")
            self.block(inner)
            self.lines.append("}")
            return place
        carried = self.fresh()
        bounds, colon, counter_type = header.partition(" : ") if dialect == "scf" else (header, "", "")
        result = self.emit(f"{bounds} iter_args({carried} = {self.integer(place)}) -> (i32){colon}{counter_type} {{")
        inner = self.block(self.defined(inner, carried))
        total = self.emit(f"arith.addi {carried}, {self.integer(inner)} : i32")
        self.lines += [f"{dialect}.yield {self.random.choice([total, total, carried, self.integer(inner)])} : i32", "}"]
        return self.defined(place, result)

    def branch(self, place):
        if place.depth >= 5:
            return place
        rng, inner = self.random, place._replace(depth=place.depth + 1)
        options = [("scf", "%flag", False), ("scf", "%has_n", True)]
        options.append(("affine", "affine_set<()[s0] : (s0 - 1 >= 0)>()[%n]", True))
        for dim in place.dims:
            test = rng.choice(["d0 - 2 >= 0", "d0 - 1 == 0", "d0 mod 2 == 0", "s0 - d0 - 1 >= 0"])
            options.append(("affine", f"affine_set<(d0)[s0] : ({test})>({dim})[%n]", "s0" in test))
        for index in place.indices:
            options.append(
                ("scf", self.emit(f"arith.cmpi {rng.choice(['slt', 'uge', 'eq'])}, {index}, %m : index"), False)
            )
        dialect, condition, shows_n = rng.choice(options)
        result = self.emit(f"{dialect}.if {condition} -> i32 {{")
        taken = self.block(inner._replace(n_is_positive=place.n_is_positive or shows_n), 3)
        self.lines += [f"{dialect}.yield {self.integer(taken)} : i32", "} else {"]
        other = self.block(inner, 2) if rng.random() < 0.4 else inner
        self.lines += [f"{dialect}.yield {self.integer(other)} : i32", "}"]
        return self.defined(place, result)


def program(writer):
    """A private kernel, and a public function that passes it buffers which may overlap."""
    rng = writer.random
    buffers = [Buffer(name, ROW, (SIZE,)) for name in ("%A", "%B", "%local", "%global")]
    buffers += [Buffer("%G", GRID, (SIZE, SIZE)), Buffer("%open", OPEN, (SIZE,)), Buffer("%strided", STRIDED, (6,))]
    place = Place(buffers=tuple(rng.sample(buffers, rng.randint(1, 4))))
    for _ in range(writer.nest_count):
        place = writer.loop(place)
    checksum = "%k"
    for value in place.integers:
        checksum = writer.emit(f"arith.addi {checksum}, {value} : i32")

    pipeline = rng.choice(writer.pipelines)
    promise = " {llvm.noalias}" if "version" not in pipeline and writer.chance(0.5) else ""
    are_apart = promise or "noalias-args" in pipeline
    second, open_, strided = [
        own if are_apart else rng.choice([own, own, "%A", "%global"]) for own in ("%B", "%C", "%D")
    ]
    offset, stride = rng.choice([(0, 1), (6, 1), (1, 2), (11, -1), (5, -1), (3, 0)])
    scalars = "%n: index, %m: index, %p: index, %d: i32, %flag: i1"
    types = f"{ROW}, {ROW}, {GRID}, {OPEN}, {STRIDED}, {ROW}, index, index, index, i32, i1"
    calls = "".join(f"// ARGS: @f({listed(['_'] * 7 + list(call))})\n" for call in CALLS)
    body = "\n".join(writer.lines)
    text = f"""{calls}func.func private @kernel(%A: {ROW}{promise}, %B: {ROW}{promise}, %G: {GRID}{promise},
    %open: {OPEN}{promise}, %strided: {STRIDED}{promise}, %final: {ROW} {{llvm.noalias}}, {scalars}) -> i32 {{
{" ".join(f"%c{number} = arith.constant {number} : index" for number in (0, 1, 2, 4))}
%k = arith.constant 1001 : i32
%seven = arith.constant 7 : i32
%has_n = arith.cmpi sgt, %n, %c0 : index
%global = memref.get_global @shared : {ROW}
%local = memref.alloca() : {ROW}
linalg.fill ins(%seven : i32) outs(%local : {ROW})
{body}
memref.copy %local, %final : {ROW} to {ROW}
return {checksum} : i32
}}
func.func @f(%A: {ROW}, %B: {ROW}, %C: {ROW}, %D: {ROW}, %G: {GRID}, %final: {ROW}, %seen: {ROW}, {scalars}) -> i32 {{
%global = memref.get_global @shared : {ROW}
memref.copy %seen, %global : {ROW} to {ROW}
%open = memref.cast {open_} : {ROW} to {OPEN}
%offset = arith.constant {offset} : index
%stride = arith.constant {stride} : index
%strided = memref.reinterpret_cast {strided} to offset: [%offset], sizes: [6], strides: [%stride] : {ROW} to {STRIDED}
%r = call @kernel(%A, {second}, %G, %open, %strided, %final, %n, %m, %p, %d, %flag) : ({types}) -> i32
memref.copy %global, %seen : {ROW} to {ROW}
return %r : i32
}}
"""
    return Program(PRELUDE + text, pipeline, settled=pipeline)


def generate(seed, with_scf=True):
    return program(Writer(seed, with_scf))
