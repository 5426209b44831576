"""The function that the nests and the consumers are written into."""

from tests.random.builder import Builder


class Function(Builder):
    def __init__(self, seed):
        super().__init__(seed)
        self.argument("memref<1xf32>", name="%cell")
        self.lines.append("%half = arith.constant 0.5 : f32")
        self.scalars = ["%half"]

    def filled(self, like, dims, scalar="%half"):
        return self.fill(self.empty(like, dims), scalar)
