"""Arithmetic, comparisons, casts and control flow on integers near the limits of their type, at each width in turn.

Each op comes once on two constants, which should fold, and once on an argument and a constant, which may.
"""

from tests.random.builder import Builder, listed
from tests.random.harness import Program

WIDEST = 64
ALWAYS_DEFINED = ["addi", "subi", "muli", "andi", "ori", "xori", "maxsi", "minsi", "maxui", "minui"]
PREDICATES = ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"]


class Function(Builder):
    def __init__(self, seed):
        super().__init__(seed)
        self.width = seed % WIDEST + 1
        self.type = f"i{self.width}"
        self.lowest = -(1 << self.width - 1)
        self.results = []
        self.folding = []
        """The positions of the results that have only constants behind them."""

    def edge(self):
        number = self.random.choice([0, 1, -1, 2, 3, self.lowest, self.lowest + 1, ~self.lowest, self.lowest // 2])
        return (number - self.lowest) % (1 << self.width) + self.lowest

    def literal(self, number):
        """MLIR reads a constant with its top bit set in either spelling, signed or unsigned."""
        return self.constant(number if self.chance(0.5) else number % (1 << self.width), self.type)

    def both_ways(self, number, type_, write):
        """`write` takes a value that is `number`, adds ops on it, and gives a value of `type_`."""
        self.folding.append(len(self.results))
        self.results += [(write(value), type_) for value in (self.literal(number), self.argument(self.type, number))]

    def binary(self, op, first, second, type_):
        self.both_ways(first, type_, lambda value: self.emit(f"{op} {value}, {self.literal(second)} : {self.type}"))

    def arithmetic(self):
        for name in ALWAYS_DEFINED:
            self.binary(f"arith.{name}", self.edge(), self.edge(), self.type)
        for name in ("divui", "ceildivui", "remui", "divsi", "ceildivsi", "floordivsi", "remsi"):
            first, second = self.edge(), self.edge() or -1
            overflows = name.endswith("si") and (first, second) == (self.lowest, -1)
            self.binary(f"arith.{name}", 0 if overflows else first, second, self.type)
        for name in ("shli", "shrsi", "shrui"):
            self.binary(
                f"arith.{name}", self.edge(), self.random.choice([0, self.width // 2, self.width - 1]), self.type
            )
        for predicate in PREDICATES:
            self.binary(f"arith.cmpi {predicate},", self.edge(), self.edge(), "i1")

    def casts(self, target, *steps):
        """Each step is the name of a cast and the type of its result."""

        def write(value):
            source = self.type
            for name, type_ in steps:
                value, source = self.emit(f"arith.{name} {value} : {source} to {type_}"), type_
            return value

        self.both_ways(self.edge(), target, write)

    def conversions(self):
        wider, other = f"i{min(self.width + self.random.randint(1, 8), WIDEST)}", self.random.randint(1, self.width)
        for name in ("index_cast", "index_castui"):
            self.casts("index", (name, "index"))
            self.casts(f"i{other}", (name, "index"), (name, f"i{other}"))
        for name in ("extsi", "extui"):
            if self.width < WIDEST:
                self.casts(f"i{other}", (name, wider), ("trunci", f"i{other}"))
                self.casts("index", (name, wider), (self.random.choice(["index_cast", "index_castui"]), "index"))
            if other < self.width:
                self.casts(self.type, ("trunci", f"i{other}"), (name, self.type))
        for name in ("sitofp", "uitofp"):  # As bits, which are compared exactly.
            self.casts("i32", (name, "f32"), ("bitcast", "i32"))

    def loop(self, is_unsigned):
        """Counts the iterations between two bounds that are at most one apart, unless the loop is empty."""
        first = self.edge()
        end = (first + self.random.choice([-1, 0, 1]) - self.lowest) % (1 << self.width) + self.lowest
        low, high = [number % (1 << self.width) if is_unsigned else number for number in (first, end)]
        if high - low > 1 or (self.width == 1 and not is_unsigned):  # A signed i1 has no positive step.
            return

        def write(value):
            bounds = f"{value} to {self.literal(end)} step {self.literal(1)}"
            header = f"scf.for {'unsigned ' * is_unsigned}%i = {bounds} iter_args(%count = {self.index(0)}) -> (index)"
            body = f"%more = arith.addi %count, {self.index(1)} : index\nscf.yield %more : index"
            return self.emit(f"{header} : {self.type} {{\n{body} }}")

        self.both_ways(first, "index", write)

    def switch(self):
        flag, case = self.edge(), self.edge()
        case = flag if self.chance(0.5) else case

        def write(value):
            edges = f"default: ^join({self.index(0)} : index), {case}: ^join({self.index(1)} : index)"
            body = f"cf.switch {value} : {self.type}, [{edges}]\n^join(%taken: index): scf.yield %taken : index"
            return self.emit(f"scf.execute_region -> index {{\n{body} }}")

        self.both_ways(flag, "index", write)


def generate(seed):
    function = Function(seed)
    function.arithmetic()
    function.conversions()
    function.loop(is_unsigned=False)
    function.loop(is_unsigned=True)
    function.switch()

    def constants_are_folded(module, remarks):
        (end,) = module.walk("func.return")
        left = [maker.name for at in function.folding if (maker := end.operands[at].op).name != "arith.constant"]
        assert not left, f"not folded: {listed(left)}"

    return Program(function.function(function.results), "canonicalize", inspect=constants_are_folded)
