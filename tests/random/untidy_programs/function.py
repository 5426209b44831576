"""The function being written, and the values in scope at its end. Each statement is a function that adds to it."""

from contextlib import contextmanager

from tests.random.builder import WIDTHS, Builder, listed

FLOAT_LITERALS = {
    "f16": ["0.0", "-0.0", "1.0", "0.1", "65504.0", "0x7C00", "0xFC00", "0x7E00"],
    "f32": ["0.0", "-0.0", "1.0", "0.1", "16777216.0", "3.0e38", "0x7F800000", "0xFF800000", "0x7FC00000"],
}
BUFFER = "memref<64xi32>"
DEEPEST = 2


def nesting(statement):
    """Marks a statement that holds others."""
    statement.nests = True
    return statement


class Function(Builder):
    def __init__(self, seed, kinds):
        super().__init__(seed, "i32")
        self.kinds = kinds
        self.depth = 0
        # Few types in one function make for longer chains.
        self.integers = ["i1", "i32", "index", *self.random.sample(["i3", "i8", "i16", "i33", "i64"], 2)]
        self.scalars = [*self.integers, *FLOAT_LITERALS]
        self.values = {kind: [] for kind in ("tensor", "memref", "vector")}
        """What is in scope: scalars by their type, and the others by their kind. `dim` is valid in affine maps."""
        for type_ in self.scalars:
            self.values[type_] = [self.argument(type_, name=f"%{type_}")]
        self.values["dim"] = ["%index"]
        self.argument(BUFFER, name="%m")

    def define(self, op, type_):
        self.values[type_].append(self.emit(op))
        return self.values[type_][-1]

    def value(self, type_):
        if self.chance(0.65):
            return self.recent(self.values[type_])
        is_float = type_ in FLOAT_LITERALS
        return self.constant(self.random.choice(FLOAT_LITERALS[type_]) if is_float else self.edge_integer(type_), type_)

    def operand(self, number, type_="index"):
        """A value that is `number`, evidently or not."""
        return self.constant(number, type_) if self.chance(0.7) else self.argument(type_, number)

    def mixed(self, numbers):
        return [number if self.chance(0.6) else self.operand(number) for number in numbers]

    @contextmanager
    def scope(self, opening, closing="}", **arguments):
        """A region or a block. `arguments` are its own values, by their type or kind."""
        outside = {type_: list(names) for type_, names in self.values.items()}
        for type_, names in arguments.items():
            self.values[type_] += names
        self.depth += 1
        with self.region(opening, closing):
            yield
        self.depth -= 1
        self.values = outside

    @contextmanager
    def results(self, types):
        """Gives the text that names the results of an op with regions. They come into scope after the op."""
        name = self.fresh()
        yield f"{name}:{len(types)} = " if types else ""
        for position, type_ in enumerate(types):
            self.values[type_].append(f"{name}#{position}")

    def statements(self, count):
        for statement in self.random.choices(self.kinds, k=count):
            if self.depth < DEEPEST or not hasattr(statement, "nests"):
                statement(self)

    def yield_values(self, types, keyword="scf.yield"):
        self.statements(self.random.randrange(4))
        values = [self.value(type_) for type_ in types]
        self.lines.append(f"{keyword} {listed(values)} : {listed(types)}" if types else keyword)

    def text(self):
        self.statements(self.random.randint(5, 16))
        made = {type_: [value for value in self.values[type_] if value != f"%{type_}"] for type_ in self.values}
        returned = [(value, type_) for type_ in self.scalars for value in made[type_][-3:]]
        returned += [(value.name, value.type) for kind in ("tensor", "vector") for value in made[kind][-3:]]
        return self.function(returned, [self._call() for _ in range(3)])

    def _call(self):
        return [
            self.edge_integer(type_) if given == "_" and type_ in WIDTHS else given
            for _, type_, given in self.arguments
        ]
