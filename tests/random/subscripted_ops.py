"""One linalg.generic with any indexing maps, on tensors or on buffers that may overlap, for --linalg-tile."""

import itertools

from tests.random.builder import Builder, listed, loop_map
from tests.random.harness import Program

COMBINERS = {
    "i32": ["addi", "muli", "andi", "ori", "xori", "minsi", "maxsi", "minui", "maxui", "subi"],
    "f32": ["addf", "maximumf", "minimumf", "maxnumf", "minnumf"],
}


class Generic(Builder):
    def __init__(self, seed):
        super().__init__(seed)
        self.element = self.random.choice(["i32", "i32", "i32", "f32"])
        self.extents = [self.random.choice([1, 2, 4, 5, 6, 6, 8, 12]) for _ in range(self.random.randint(1, 3))]
        self.loops = range(len(self.extents))
        self.kind = "memref" if self.chance(0.35) else "tensor"
        self.share_of_dynamic = self.random.choice([0, 0, 0.5])

    def subscript(self, depth=2):
        """An expression in Python's spelling that is never negative."""
        loop, number = self.random.choice(self.loops), self.random.choice([2, 2, 3, 4, 6])
        if depth == 0 or self.chance(0.15):
            return f"d{loop}"
        inner = self.subscript(depth - 1)
        shapes = [f"({inner}) // {number}", f"({inner}) % {number}", f"{self.highest(inner)} - ({inner})"] * 2
        shapes += [f"({inner}) + d{loop}", f"({inner}) * 2", f"({inner}) + {number}", str(number)]
        return self.random.choice(shapes)

    def highest(self, subscript):
        compute = eval(f"lambda {listed(f'd{loop}' for loop in self.loops)}: {subscript}")
        return max(itertools.starmap(compute, itertools.product(*map(range, self.extents))))

    def operand(self, subscripts):
        """A new argument that is just large enough: its name, its type and its subscripts."""
        sizes = [self.highest(subscript) + 1 for subscript in subscripts]
        shown = ["?" if self.chance(self.share_of_dynamic) else size for size in sizes]
        type_, real = (
            f"{self.kind}<{''.join(f'{size}x' for size in shape)}{self.element}>" for shape in (shown, sizes)
        )
        promise = " {llvm.noalias}" * (self.kind == "memref" and self.chance(0.9))
        return self.argument(type_ + promise, real), type_, subscripts

    def result_subscripts(self):
        kept = [f"d{loop}" for loop in self.random.sample(self.loops, len(self.loops)) if self.chance(0.7)]
        if kept and self.chance(0.3):
            loop = kept[0]
            kept[0] = self.random.choice([f"{self.highest(loop)} - {loop}"] * 3 + [f"{loop} + 1", f"{loop} // 2"])
        return kept + self.random.choice([[]] * 8 + [kept[-1:], ["1"]])

    def overlapping_views(self):
        """Two views of one buffer, each with a dimension for each loop. They overlap unless the shift is large."""
        shift, every = self.random.choice([0, 1, self.extents[0]]), [f"d{loop}" for loop in self.loops]
        sizes = [self.extents[0] * 2, *self.extents[1:]]
        whole = f"memref<{'x'.join(map(str, sizes))}x{self.element}>"
        buffer, strides = self.argument(whole + " {llvm.noalias}"), [1]
        for size in reversed(sizes[1:]):
            strides.insert(0, strides[0] * size)
        for first in self.random.sample([0, shift], 2):
            layout = f"strided<{strides}, offset: {first * strides[0]}>"
            type_ = f"memref<{'x'.join(map(str, self.extents))}x{self.element}, {layout}>"
            box = f"{[first] + [0] * len(sizes[1:])} {self.extents} {[1] * len(sizes)}"
            yield self.emit(f"memref.subview {buffer}{box} : {whole} to {type_}"), type_, every

    def text(self):
        if self.kind == "memref" and self.chance(0.3):
            plain, init = self.overlapping_views()
        else:
            plain, init = self.operand([f"d{loop}" for loop in self.loops]), self.operand(self.result_subscripts())
            init = plain if self.chance(0.1) else init
        operands = [plain, self.operand([self.subscript() for _ in range(self.random.randint(1, 2))]), init]
        spelled = [[each.replace("//", "floordiv").replace("%", "mod") for each in at] for _, _, at in operands]
        is_one_to_one = [any(f"d{loop}" == at or at.endswith(f"- d{loop}") for at in init[2]) for loop in self.loops]
        kinds = listed('"parallel"' if flag else '"reduction"' for flag in is_one_to_one)
        maps = listed(loop_map(len(self.loops), at) for at in spelled)
        names, types = zip(*[operand[:2] for operand in operands], strict=True)
        op = f"linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}}"
        op += f" ins({listed(names[:2])} : {listed(types[:2])}) outs({names[2]} : {types[2]}) attrs = {{chosen}} {{"
        is_tensor = self.kind == "tensor"
        with self.region("%result = " * is_tensor + op, "}" + f" -> {types[2]}" * is_tensor):
            self.body()
        return self.function([("%result", types[2])] * is_tensor)

    def body(self):
        element = self.element
        self.lines.append(f"^bb0(%x: {element}, %y: {element}, %sum: {element}):")
        term = self.emit(f"arith.sub{element[0]} %x, %y : {element}")
        if element == "i32" and self.chance(0.4):
            position = self.emit(f"linalg.index {self.random.choice(self.loops)} : index")
            term = self.emit(f"arith.muli {term}, {self.emit(f'arith.index_cast {position} : index to i32')} : i32")
        combined = self.emit(f"arith.{self.random.choice(COMBINERS[element])} {term}, %sum : {element}")
        self.lines.append(f"linalg.yield {combined} : {element}")

    def tiling(self):
        options = [f"sizes={listed(self.random.choice([0, 1, 2, 2, 3, 4, 6]) for _ in self.loops).replace(' ', '')}"]
        order = ",".join(map(str, self.random.sample(self.loops, len(self.loops))))
        choices = ["loop=forall", "split-reduction", "where=chosen", f"interchange={order}"]
        return f"linalg-tile{{{' '.join(options + [choice for choice in choices if self.chance(0.3)])}}}"


def generate(seed):
    generic = Generic(seed)
    text = generic.text()
    passes = [generic.tiling() for _ in range(generic.random.choice([1, 1, 2]))]
    return Program(text, ",".join(passes + ["canonicalize"] * generic.chance(0.4)))
