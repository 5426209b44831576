"""Seeded random loops that update parts of a tensor.

Where %n is 0, %p is a wild offset, which is used only in loops that then do not run.
"""

from tests.random.builder import Builder
from tests.random.harness import Program

SIZE = 12
TENSOR = f"tensor<{SIZE}x{SIZE}xi32>"
CALLS = [(3, 2, 1), (0, 3, 1 << 40), (2, 0, 3)]
"""%n, %m and %p."""
PIPELINES = ["loop-invariant-subset-hoisting", "licm,loop-invariant-subset-hoisting"]


class Writer(Builder):
    def subset(self, offsets):
        """A kind of subset, where it starts, and for a slice its stride."""
        rng = self.random
        starts = [rng.choice(offsets) if rng.random() < 0.25 else f"%c{rng.choice([0, 1, 2, 4, 6, 8])}" for _ in "ij"]
        kind = rng.choice(["slice", "slice", "vector", "scalar", "overhang"])
        return kind, ", ".join([starts[0], "%c11"] if kind == "overhang" else starts), rng.choice([1, 1, 2])

    def transfer_attributes(self, kind):
        parts = ["in_bounds = [true, true]"] * (kind == "vector" and self.random.random() < 0.7)
        parts += ["permutation_map = affine_map<(d0, d1) -> (d1, d0)>"] * (self.random.random() < 0.15)
        return f"{{{', '.join(parts)}}}"

    def updated_part(self, tensor, subset):
        """Extract a subset and compute a new value for it, which depends on each lane and on their order."""
        kind, at, stride = subset
        if kind == "scalar":
            part = self.emit(f"tensor.extract {tensor}[{at}] : {TENSOR}")
            return self.emit(f"arith.addi {part}, {self.emit(f'arith.muli {part}, {part} : i32')} : i32")
        if kind == "slice":
            part = self.emit(f"tensor.extract_slice {tensor}[{at}] [2, 2] [1, {stride}] : {TENSOR} to tensor<2x2xi32>")
            operands = f"ins({part}, %weights : tensor<2x2xi32>, tensor<2x2xi32>) outs({part} : tensor<2x2xi32>)"
            return self.emit(f"linalg.matmul {operands} -> tensor<2x2xi32>")
        attributes = self.transfer_attributes(kind)
        part = self.emit(f"vector.transfer_read {tensor}[{at}], %pad {attributes} : {TENSOR}, vector<2x2xi32>")
        flipped = self.emit(f"vector.transpose {part}, [1, 0] : vector<2x2xi32> to vector<2x2xi32>")
        scaled = self.emit(f"arith.muli {flipped}, %lanes : vector<2x2xi32>")
        return self.emit(f"arith.addi {part}, {scaled} : vector<2x2xi32>")

    def insert(self, part, tensor, subset):
        kind, at, stride = subset
        if kind == "scalar":
            return self.emit(f"tensor.insert {part} into {tensor}[{at}] : {TENSOR}")
        if kind == "slice":
            box = f"[{at}] [2, 2] [1, {stride}]"
            return self.emit(f"tensor.insert_slice {part} into {tensor}{box} : tensor<2x2xi32> into {TENSOR}")
        attributes = self.transfer_attributes(kind)
        return self.emit(f"vector.transfer_write {part}, {tensor}[{at}] {attributes} : vector<2x2xi32>, {TENSOR}")

    def body(self, tensor, offsets, depth):
        rng, versions = self.random, [tensor]
        if depth < 3 and rng.random() < 0.3:
            return self.loop(tensor, offsets, depth)
        for _ in range(rng.randint(1, 3)):
            roll = rng.random()
            if roll < 0.3 and depth < 3:
                versions.append(self.loop(versions[-1], offsets, depth))
            elif roll < 0.4 and depth < 3:
                result = self.emit(f"scf.if %is_long -> {TENSOR} {{")
                self.lines += [f"scf.yield {self.body(versions[-1], offsets, depth + 1)} : {TENSOR}", "} else {"]
                self.lines += [f"scf.yield {rng.choice(versions)} : {TENSOR}", "}"]
                versions.append(result)
            else:
                read = self.subset(offsets)
                written = read if rng.random() < 0.85 else (read[0], "%c4, %c2", read[2])
                part = self.updated_part(rng.choice(versions), read)
                versions.append(self.insert(part, rng.choice([*versions, *versions[-1:] * 9]), written))
        return rng.choice([*versions, *versions[-1:] * 19])

    def loop(self, tensor, offsets, depth):
        upper, number = self.random.choice(["%c2", "%c2", "%n", "%m"]), len(self.lines)
        carried = f"iter_args(%t{number} = {tensor}) -> ({TENSOR})"
        result = self.emit(f"scf.for %i{number} = %c0 to {upper} step %c1 {carried} {{")
        yielded = self.body(f"%t{number}", [*offsets, f"%i{number}", *["%p"] * 2 * (upper == "%n")], depth + 1)
        self.lines += [f"scf.yield {yielded} : {TENSOR}", "}"]
        return result


def generate(seed):
    writer = Writer(seed)
    for name, type_ in {
        "%T": TENSOR,
        "%weights": "tensor<2x2xi32>",
        "%n": "index",
        "%m": "index",
        "%p": "index",
    }.items():
        writer.argument(type_, name=name)
    for number in (0, 1, 2, 4, 6, 8, 11):
        writer.index(number)
    writer.lines += [
        "%pad = arith.constant 1000 : i32",
        "%lanes = arith.constant dense<[[2, 3], [5, 7]]> : vector<2x2xi32>",
        "%is_long = arith.cmpi sgt, %m, %c1 : index",
    ]
    result = writer.loop("%T", ["%m"], 0)
    text = writer.function([(result, TENSOR)], [["_", "_", *call] for call in CALLS])
    return Program(text, writer.random.choice(PIPELINES), settled="loop-invariant-subset-hoisting")
