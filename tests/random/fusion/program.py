"""The text of one random function, and the tensors in it."""

import random
from typing import NamedTuple


class Tensor(NamedTuple):
    name: str
    sizes: tuple
    """In the one call that the program's ARGS line makes."""
    dynamic: tuple
    """For each dimension, whether the type hides its size."""

    @property
    def type(self):
        return tensor_type(["?" if hidden else size for size, hidden in zip(self.sizes, self.dynamic, strict=True)])

    @property
    def rank(self):
        return len(self.sizes)

    def picked(self, dims):
        """The sizes and the dynamic flags of some dimensions."""
        return tuple(self.sizes[dim] for dim in dims), tuple(self.dynamic[dim] for dim in dims)


def tensor_type(sizes):
    """A size is a number, or anything else for `?`."""
    return f"tensor<{''.join(f'{size}x' if isinstance(size, int) else '?x' for size in sizes)}f32>"


def listed(items):
    return ", ".join(map(str, items))


def loop_map(rank, results):
    """Results are loop numbers, or the text of expressions."""
    spelled = [f"d{result}" if isinstance(result, int) else result for result in results]
    return f"affine_map<({listed(f'd{loop}' for loop in range(rank))}) -> ({listed(spelled)})>"


class Program:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.lines = []
        self.arguments = [("%cell", "memref<1xf32>", "_")]
        self.count = 0
        self.constants = {}
        self.scalars = ["%half"]

    def chance(self, probability):
        return self.random.random() < probability

    def fresh(self):
        self.count += 1
        return f"%v{self.count}"

    def emit(self, op):
        name = self.fresh()
        self.lines.append(f"{name} = {op}")
        return name

    def index(self, size):
        """A value for a number, or the value itself."""
        return self.constants.setdefault(size, f"%c{size}") if isinstance(size, int) else size

    def argument(self, sizes, dynamic):
        tensor = Tensor(self.fresh(), tuple(sizes), tuple(dynamic))
        self.arguments.append((tensor.name, tensor.type, tensor_type(sizes)))
        return tensor

    def size(self, tensor, dim):
        """A number if it is static, and else a new tensor.dim."""
        if not tensor.dynamic[dim]:
            return tensor.sizes[dim]
        return self.emit(f"tensor.dim {tensor.name}, {self.index(dim)} : {tensor.type}")

    def empty(self, like, dims):
        sizes = [self.size(like, dim) for dim in dims]
        name = self.emit(f"tensor.empty({listed(s for s in sizes if isinstance(s, str))}) : {tensor_type(sizes)}")
        return Tensor(name, *like.picked(dims))

    def filled(self, like, dims, scalar="%half"):
        empty = self.empty(like, dims)
        op = f"linalg.fill ins({scalar} : f32) outs({empty.name} : {empty.type}) -> {empty.type}"
        return empty._replace(name=self.emit(op))

    def affine(self, op, results, *symbols):
        """Numbers go into the map. Values become its symbols."""
        values = [symbol for symbol in symbols if isinstance(symbol, str)]
        names = [f"s{values.index(symbol)}" if isinstance(symbol, str) else str(symbol) for symbol in symbols]
        header = f"()[{listed(f's{at}' for at in range(len(values)))}]"
        return self.emit(f"affine.{op} affine_map<{header} -> ({results.format(*names)})>()[{listed(values)}]")

    def text(self, results):
        types = listed(result.type for result in results)
        return "\n".join(
            [
                f"// ARGS: @f({listed(given for _, _, given in self.arguments)})",
                f"func.func @f({listed(f'{name}: {type_}' for name, type_, _ in self.arguments)}) -> ({types}) {{",
                "%half = arith.constant 0.5 : f32",
                *[f"{name} = arith.constant {number} : index" for number, name in self.constants.items()],
                *self.lines,
                f"return {listed(result.name for result in results)} : {types}",
                "}\n",
            ]
        )
