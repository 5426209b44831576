"""The function that the nests and the consumers are written into."""

from tests.random.builder import Builder


class Function(Builder):
    def __init__(self, seed):
        super().__init__(seed)
        self.argument("memref<1xf32>", name="%cell")
        self.lines.append("%half = arith.constant 0.5 : f32")
        self.scalars = ["%half"]
        self.has_gaps = False
        """Whether some loop may leave a part of its tensor unwritten."""

    def random_shape(self):
        """The sizes of a first tensor, and which of them are dynamic. Only a dynamic size is ever 0."""
        rank, has_dynamic = self.random.choice([1, 2, 2, 2, 3]), self.chance(0.4)
        dynamic = [has_dynamic and self.chance(0.6) for _ in range(rank)]
        choices = [1, 2, 4, 4, 5, 6, 6, 7, 8, 8, 9, 12][: 12 if rank < 3 else 7]
        sizes = [0 if is_dynamic and self.chance(0.1) else self.random.choice(choices) for is_dynamic in dynamic]
        return [sizes[0]] * rank if self.chance(0.15) and not has_dynamic else sizes, dynamic

    def filled(self, like, dims, scalar="%half"):
        return self.fill(self.empty(like, dims), scalar)
