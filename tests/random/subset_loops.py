"""Seeded random loops that update parts of a tensor or of a vector.

Where %n is 0, %p is a wild offset, which is used only in loops that then do not run.
"""

from tests.random.builder import Builder, listed
from tests.random.harness import Program

SIZE = 12
TENSOR = f"tensor<{SIZE}x{SIZE}xi32>"
CALLS = [(3, 2, 1), (0, 3, 1 << 40), (2, 0, 3)]
"""%n, %m and %p."""
PIPELINES = [
    "loop-invariant-subset-hoisting",
    "loop-invariant-subset-hoisting{guard=false}",
    "licm,loop-invariant-subset-hoisting",
]
VECTOR, TILE = "vector<2x2xi32>", "tensor<2x2xi32>"


class Writer(Builder):
    def __init__(self, seed):
        super().__init__(seed)
        self.whole = self.random.choice([TENSOR, TENSOR, "tensor<?x?xi32>", f"vector<{SIZE}x{SIZE}xi32>"])
        self.kinds = ["strided", "lane"] if "vector" in self.whole else ["slice", "tile", "vector", "masked", "scalar"]
        self.kinds += ["overhang"] * ("tensor" in self.whole and self.chance(0.5))

    def subset(self, offsets):
        """A kind of subset, where it starts, and for a slice its stride."""
        rng, kind = self.random, self.random.choice(self.kinds)
        numbers = [rng.choice([0, 1, 2, 4, 6, 8]) for _ in "ij"]
        starts = [rng.choice(offsets) if self.chance(0.25) else f"%c{number}" for number in numbers]
        starts = {"overhang": [starts[0], "%c11"], "strided": numbers}.get(kind, starts)
        return kind, listed(starts), rng.choice([1, 1, 2])

    def transfer(self, kind, start, end):
        """Emits a transfer whose mask and attributes go between `start` and `end`. Gives its result."""
        parts = ["in_bounds = [true, true]"] * (kind != "overhang" and self.chance(0.8))
        parts += ["permutation_map = affine_map<(d0, d1) -> (d1, d0)>"] * (kind != "masked" and self.chance(0.1))
        rest = f"{{{listed(parts)}}} : {end}"
        if kind != "masked":
            return self.emit(f"{start} {rest}")
        mask = "%mask" if self.chance(0.9) else "%other_mask"
        if self.chance(0.5):
            return self.emit(f"{start}, {mask} {rest}")
        return self.emit(f"vector.mask {mask} {{ {start} {rest} }} : vector<2x2xi1> -> {end.split(', ')[1]}")

    def mixed(self, lanes):
        """A new value for a vector, which depends on each lane and on their order."""
        flipped = self.emit(f"vector.transpose {lanes}, [1, 0] : {VECTOR} to {VECTOR}")
        scaled = self.emit(f"arith.muli {flipped}, %lanes : {VECTOR}")
        return self.emit(f"arith.addi {lanes}, {scaled} : {VECTOR}")

    def squared(self, number, whole):
        if "?" in self.whole:
            size = self.emit(f"tensor.dim {whole}, %c1 : {self.whole}")
            number = self.emit(f"arith.addi {number}, {self.emit(f'arith.index_cast {size} : index to i32')} : i32")
        return self.emit(f"arith.addi {number}, {self.emit(f'arith.muli {number}, {number} : i32')} : i32")

    def updated_part(self, whole, subset):
        """Extract a subset and compute a new value for it."""
        kind, at, stride = subset
        if kind == "scalar":
            return self.squared(self.emit(f"tensor.extract {whole}[{at}] : {self.whole}"), whole)
        if kind == "lane":
            return self.squared(self.emit(f"vector.extract {whole}[{at}] : i32 from {self.whole}"), whole)
        if kind == "strided":
            box = f"{{offsets = [{at}], sizes = [2, 2], strides = [1, 1]}}"
            return self.mixed(self.emit(f"vector.extract_strided_slice {whole} {box} : {self.whole} to {VECTOR}"))
        if kind not in ("slice", "tile"):
            read = self.transfer(kind, f"vector.transfer_read {whole}[{at}], %pad", f"{self.whole}, {VECTOR}")
            return self.mixed(read)
        part = self.emit(f"tensor.extract_slice {whole}[{at}] [2, 2] [1, {stride}] : {self.whole} to {TILE}")
        if kind == "slice":
            return self.emit(f"linalg.matmul ins({part}, %weights : {TILE}, {TILE}) outs({part} : {TILE}) -> {TILE}")
        lanes = self.mixed(self.transfer(kind, f"vector.transfer_read {part}[%c0, %c0], %pad", f"{TILE}, {VECTOR}"))
        target = self.random.choice([part, "%weights"])
        return self.transfer(kind, f"vector.transfer_write {lanes}, {target}[%c0, %c0]", f"{VECTOR}, {TILE}")

    def insert(self, part, whole, subset):
        kind, at, stride = subset
        if kind == "scalar":
            return self.emit(f"tensor.insert {part} into {whole}[{at}] : {self.whole}")
        if kind == "lane":
            return self.emit(f"vector.insert {part}, {whole}[{at}] : i32 into {self.whole}")
        if kind == "strided":
            box = f"{{offsets = [{at}], strides = [1, 1]}}"
            return self.emit(f"vector.insert_strided_slice {part}, {whole} {box} : {VECTOR} into {self.whole}")
        if kind in ("slice", "tile"):
            box = f"[{at}] [2, 2] [1, {stride}]"
            return self.emit(f"tensor.insert_slice {part} into {whole}{box} : {TILE} into {self.whole}")
        return self.transfer(kind, f"vector.transfer_write {part}, {whole}[{at}]", f"{VECTOR}, {self.whole}")

    def body(self, whole, offsets, depth):
        rng, versions = self.random, [whole]
        if depth < 3 and self.chance(0.3):
            return self.loop(whole, offsets, depth)
        for _ in range(rng.randint(1, 3)):
            roll = rng.random()
            if roll < 0.3 and depth < 3:
                versions.append(self.loop(versions[-1], offsets, depth))
            elif roll < 0.4 and depth < 3:
                result = self.emit(f"scf.if %is_long -> {self.whole} {{")
                self.lines += [f"scf.yield {self.body(versions[-1], offsets, depth + 1)} : {self.whole}", "} else {"]
                self.lines += [f"scf.yield {rng.choice(versions)} : {self.whole}", "}"]
                versions.append(result)
            else:
                read = self.subset(offsets)
                written = (
                    read if self.chance(0.85) else (read[0], "4, 2" if read[0] == "strided" else "%c4, %c2", read[2])
                )
                part = self.updated_part(rng.choice(versions), read)
                versions.append(self.insert(part, rng.choice([*versions, *versions[-1:] * 9]), written))
        return rng.choice([*versions, *versions[-1:] * 19])

    def loop(self, whole, offsets, depth):
        upper, number = self.random.choice(["%c2", "%c2", "%n", "%m"]), len(self.lines)
        carried = f"iter_args(%t{number} = {whole}) -> ({self.whole})"
        result = self.emit(f"scf.for %i{number} = %c0 to {upper} step %c1 {carried} {{")
        yielded = self.body(f"%t{number}", [*offsets, f"%i{number}", *["%p"] * 2 * (upper == "%n")], depth + 1)
        self.lines += [f"scf.yield {yielded} : {self.whole}", "}"]
        return result


def generate(seed):
    writer = Writer(seed)
    for name, type_ in {"%T": TENSOR, "%weights": TILE, "%n": "index", "%m": "index", "%p": "index"}.items():
        writer.argument(type_, name=name)
    for number in (0, 1, 2, 4, 6, 8, 11):
        writer.index(number)
    writer.lines += [
        "%pad = arith.constant 1000 : i32",
        f"%lanes = arith.constant dense<[[2, 3], [5, 7]]> : {VECTOR}",
        "%is_long = arith.cmpi sgt, %m, %c1 : index",
        "%mask = vector.create_mask %c1, %m : vector<2x2xi1>",
        "%other_mask = vector.create_mask %n, %c1 : vector<2x2xi1>",
    ]
    whole = writer.whole
    if "vector" in whole:
        start = writer.emit(f"vector.transfer_read %T[%c0, %c0], %pad : {TENSOR}, {whole}")
        result = writer.emit(f"vector.transfer_write {writer.loop(start, ['%m'], 0)}, %T[%c0, %c0] : {whole}, {TENSOR}")
    else:
        start = writer.emit(f"tensor.cast %T : {TENSOR} to {whole}")
        result = writer.emit(f"tensor.cast {writer.loop(start, ['%m'], 0)} : {whole} to {TENSOR}")
    text = writer.function([(result, TENSOR)], [["_", "_", *call] for call in CALLS])
    pipeline = writer.random.choice(PIPELINES)
    return Program(text, pipeline, settled=pipeline.split(",")[-1])
