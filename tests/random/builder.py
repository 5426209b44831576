"""What every generator of random programs writes with: seeded choices, fresh names, and the text of one function."""

import random
from contextlib import contextmanager
from typing import NamedTuple

WIDTHS = {"i1": 1, "i3": 3, "i8": 8, "i16": 16, "i32": 32, "i33": 33, "i64": 64, "index": 64}


class Extent(NamedTuple):
    size: int
    is_dynamic: bool = False

    def __str__(self):
        return "?" if self.is_dynamic else str(self.size)


class Tensor(NamedTuple):
    name: str
    sizes: tuple
    """The real ones, in the call that the function's ARGS line makes."""
    dynamic: tuple
    """For each dimension, whether the type hides its size."""
    element: str = "f32"

    @property
    def shape(self):
        return tuple(map(Extent, self.sizes, self.dynamic))

    @property
    def type(self):
        return f"tensor<{''.join(f'{extent}x' for extent in self.shape)}{self.element}>"

    @property
    def rank(self):
        return len(self.sizes)

    def picked(self, dims):
        """The sizes and the dynamic flags of some dimensions."""
        return tuple(self.sizes[dim] for dim in dims), tuple(self.dynamic[dim] for dim in dims)


def tensor_type(sizes, element="f32"):
    """A size is a number, or anything else for `?`."""
    return f"tensor<{''.join(f'{size}x' if isinstance(size, int) else '?x' for size in sizes)}{element}>"


def listed(items):
    return ", ".join(map(str, items))


def loop_map(rank, results):
    """Results are loop numbers, or the text of expressions."""
    spelled = [f"d{result}" if isinstance(result, int) else result for result in results]
    return f"affine_map<({listed(f'd{loop}' for loop in range(rank))}) -> ({listed(spelled)})>"


def operand_group(keyword, *tensors):
    """Such as `ins(%a, %b : tensor<2xf32>, tensor<2xf32>)`."""
    return f"{keyword}({listed(tensor.name for tensor in tensors)} : {listed(tensor.type for tensor in tensors)})"


class Builder:
    """Collects the lines of one function. A generator subclasses it, with a method for each kind of statement."""

    def __init__(self, seed, element="f32"):
        self.random = random.Random(seed)
        self.element = element
        """That of the tensors that it makes."""
        self.lines = []
        self.arguments = []
        """For each: its name, its type, and what the ARGS line passes."""
        self._constants = {}
        self._count = 0

    # Choices

    def chance(self, probability):
        return self.random.random() < probability

    def recent(self, items):
        """Mostly one of the last few, so that ops form chains."""
        return self.random.choice(items[-3:] if self.chance(0.7) else items)

    def edge_integer(self, type_):
        """A number that is small, or near the limits of the type. An index stays small enough not to overflow."""
        if type_ == "i1":
            return self.random.choice([0, 1])
        half = 1 << (12 if type_ == "index" else WIDTHS[type_] - 1)
        return self.random.choice([0, 1, -1, 2, 3, half - 1, half - 2, -half, half // 2])

    # Lines

    def fresh(self):
        self._count += 1
        return f"%v{self._count}"

    def emit(self, op):
        """Adds an op with one result, and gives the name of that."""
        name = self.fresh()
        self.lines.append(f"{name} = {op}")
        return name

    @contextmanager
    def region(self, opening, closing="}"):
        self.lines.append(opening)
        yield
        self.lines.append(closing)

    def constant(self, number, type_="index"):
        """A new constant, right here."""
        return self.emit(f"arith.constant {number} : {type_}")

    def index(self, size):
        """A constant from the start of the function for a number, or else the value itself."""
        return self._constants.setdefault(size, f"%c{size}") if isinstance(size, int) else size

    def affine(self, op, results, *symbols):
        """`results` has a `{0}`, `{1}` and so on for each symbol. Numbers go into the map, and values stay symbols."""
        values = [symbol for symbol in symbols if isinstance(symbol, str)]
        names = [f"s{values.index(symbol)}" if isinstance(symbol, str) else str(symbol) for symbol in symbols]
        header = f"()[{listed(f's{at}' for at in range(len(values)))}]"
        return self.emit(f"affine.{op} affine_map<{header} -> ({results.format(*names)})>()[{listed(values)}]")

    # Arguments

    def argument(self, type_, given="_", name=None):
        """With `given`, the generator knows a value that the passes cannot know."""
        self.arguments.append((name or self.fresh(), type_, given))
        return self.arguments[-1][0]

    def tensor_argument(self, sizes, dynamic):
        tensor = Tensor("", tuple(sizes), tuple(dynamic), self.element)
        return tensor._replace(name=self.argument(tensor.type, tensor_type(sizes, self.element)))

    # Tensors

    def size(self, tensor, dim):
        """A number if it is static, and else a new tensor.dim."""
        if not tensor.dynamic[dim]:
            return tensor.sizes[dim]
        return self.emit(f"tensor.dim {tensor.name}, {self.index(dim)} : {tensor.type}")

    def empty(self, like, dims):
        """A tensor.empty with some dimensions of `like`."""
        sizes = [self.size(like, dim) for dim in dims]
        dynamic = listed(size for size in sizes if isinstance(size, str))
        name = self.emit(f"tensor.empty({dynamic}) : {tensor_type(sizes, like.element)}")
        return Tensor(name, *like.picked(dims), like.element)

    def fill(self, init, scalar):
        op = f"linalg.fill ins({scalar} : {init.element}) {operand_group('outs', init)} -> {init.type}"
        return init._replace(name=self.emit(op))

    # The whole

    def function(self, results, calls=None):
        """The text of @f, which returns `results`: tensors, or pairs of a name and a type.

        There is an ARGS line for each of `calls`, and by default one that passes what the arguments were given.
        """
        pairs = [(result.name, result.type) if isinstance(result, Tensor) else result for result in results]
        names, types = listed(name for name, _ in pairs), listed(type_ for _, type_ in pairs)
        calls = [[given for _, _, given in self.arguments]] if calls is None else calls
        return "\n".join(
            [
                *[f"// ARGS: @f({listed(call)})" for call in calls],
                f"func.func @f({listed(f'{name}: {type_}' for name, type_, _ in self.arguments)}) -> ({types}) {{",
                *[f"{name} = arith.constant {number} : index" for number, name in self._constants.items()],
                *self.lines,
                f"return {names} : {types}" if pairs else "return",
                "}\n",
            ]
        )
