"""The nests of `loop_nests`, with more of what promotion, versioning, and hoisting from scopes look for."""

from tests.random import loop_nests
from tests.random.builder import listed, loop_map
from tests.random.loop_nests import ROW, SIZE, Buffer

LANES = "vector<3xi32>"


class Writer(loop_nests.Writer):
    pipelines = ("licm", "affine-licm", "licm{guard=false}", "licm{version=true}", "affine-licm{version=true}")
    nest_count = 2

    def __init__(self, seed):
        super().__init__(seed, with_scf=True)
        self.variance = self.random.choice([0.1, 0.3, 0.6])
        self.locations = {}
        """Elements that several statements use, each with the buffer that it is in."""
        kinds = {self.accumulate: 4, self.load: 2, self.store: 1, self.compute: 1, self.loop: 5, self.branch: 1}
        rare = [self.accumulate_lanes, self.scratch, self.scope, self.generic, self.windows, self.one_armed, self.check]
        rare += [self.carried_address, self.chosen_window, self.switch, self.repeat, self.sized_loop, self.prefix]
        kinds.update(dict.fromkeys(self.random.sample(rare, 3), 2))
        kinds.update(dict.fromkeys(self.random.sample([self.call, self.view, self.fill_buffer, self.divide], 1), 0.5))
        self.kinds, self.weights = list(kinds), list(kinds.values())

    def access(self, place):
        """Often an element that was used before, so that accesses at several depths have to share one iter_arg."""
        buffer = self.random.choice(place.buffers)
        if self.chance(0.5):
            return super().access(place)
        at = self.locations.setdefault(buffer, listed(self.random.randrange(size) for size in buffer.shape))
        return "affine", f"{buffer.name}[{at}] : {buffer.type}"

    def accumulate(self, place):
        return self.update(place, *self.access(place))

    def update(self, place, dialect, element):
        old = self.emit(f"{dialect}.load {element}")
        new = self.emit(f"arith.addi {self.emit(f'arith.muli {old}, %seven : i32')}, {self.integer(place)} : i32")
        if self.chance(0.2):
            with self.region(f"scf.if {self.emit(f'arith.cmpi sgt, {new}, {old} : i32')} {{"):
                self.lines.append(f"{dialect}.store {new}, {element}")
        else:
            self.lines.append(f"{dialect}.store {new}, {element}")
        return self.defined(place, old)

    def accumulate_lanes(self, place):
        row, hangs_over = self.random.choice(self.rows(place)).name, self.chance(0.15)
        at = f"{row}[{self.constant(SIZE - 2) if hangs_over else self.position(place, SIZE - 2)}]"
        promise = "" if hangs_over else self.random.choice(["", "{in_bounds = [true]}"])
        if hangs_over or self.chance(0.5):
            old = self.emit(f"vector.transfer_read {at}, %k {promise} : {ROW}, {LANES}")
        else:
            old = self.emit(f"vector.load {at} : {ROW}, {LANES}")
        turned = self.emit(f"vector.shuffle {old}, {old} [1, 2, 0] : {LANES}, {LANES}")
        step = self.emit(f"vector.broadcast {self.integer(place)} : i32 to {LANES}")
        new = self.emit(f"arith.addi {turned}, {step} : {LANES}")
        if hangs_over or self.chance(0.5):
            self.lines.append(f"vector.transfer_write {new}, {at} {promise} : {LANES}, {ROW}")
        else:
            self.lines.append(f"vector.store {new}, {at} : {ROW}, {LANES}")

    def scratch(self, place):
        if place.depth >= 5:
            return place
        is_on_heap, size = self.chance(0.5), self.random.choice(["", "%c4", self.constant(4)])
        type_ = f"memref<{'?' if size else 4}xi32>"
        buffer = self.emit(f"memref.{'alloc' if is_on_heap else 'alloca'}({size}) : {type_}")
        self.lines.append(f"linalg.fill ins({self.integer(place)} : i32) outs({buffer} : {type_})")
        own = Buffer(buffer, type_, (4,))
        inner = self.block(place._replace(buffers=(*place.buffers, own, own), depth=place.depth + 1), 3)
        last = self.emit(f"affine.load {buffer}[{self.locations.get(own, 0)}] : {type_}")
        self.lines += [f"memref.dealloc {buffer} : {type_}"] * is_on_heap
        return self.defined(inner._replace(buffers=place.buffers, depth=place.depth), last)

    def scope(self, place):
        if place.depth >= 5:
            return place
        if self.chance(0.3):
            # MLIR cannot lower a loop or a branch in this kind of scope.
            result = self.emit("memref.alloca_scope -> i32 {")
            inner = self.compute(self.load(place))
            self.store(inner)
            self.lines += [f"memref.alloca_scope.return {self.integer(inner)} : i32", "}"]
            return self.defined(place, result)
        result = self.emit("scf.execute_region -> i32 {")
        inner = self.block(place._replace(depth=place.depth + 1), 3)
        self.lines += [f"scf.yield {self.integer(inner)} : i32", "}"]
        return self.defined(place, result)

    def generic(self, place):
        """A Linalg op on a part of a row, which is empty where %n is 0."""
        row, size = self.random.choice(self.rows(place)).name, self.random.choice(["%n", "%m", 2])
        type_ = f"memref<{'?' if size != 2 else 2}xi32, strided<[1], offset: 5>>"
        part = self.emit(f"memref.subview {row}[5] [{size}] [1] : {ROW} to {type_}")
        element, loops = self.fresh(), f'indexing_maps = [{loop_map(1, [0])}], iterator_types = ["parallel"]'
        with self.region(f"linalg.generic {{{loops}}} outs({part} : {type_}) {{ ^bb0({element}: i32):"):
            inner = place._replace(n_is_positive=place.n_is_positive or size == "%n")
            inner = self.defined(
                inner, self.emit(f"arith.index_cast {self.emit('linalg.index 0 : index')} : index to i32")
            )
            for _ in range(3):
                inner = self.random.choice([self.compute, self.divide])(inner)
            self.lines.append(f"linalg.yield {self.emit(f'arith.addi {element}, {inner.integers[-1]} : i32')} : i32")

    def windows(self, place):
        """Two subviews of one buffer, which are apart, interleaved, or overlapping."""
        made = []
        source = self.random.choice([buffer for buffer in place.buffers if buffer.shape[0] == SIZE] or self.rows(place))
        for _ in range(2):
            stride = self.random.choice([1, 1, 2])
            offset = self.position(place, SIZE - 3 * stride)
            if len(source.shape) == 1:
                box, step = f"[{offset}] [4] [{stride}]", stride
            elif self.chance(0.5):
                box, step = f"[{self.position(place, SIZE)}, {offset}] [1, 4] [1, {stride}]", stride
            else:
                box, step = f"[{offset}, {self.position(place, SIZE)}] [4, 1] [{stride}, 1]", stride * SIZE
            type_ = f"memref<4xi32, strided<[{step}], offset: ?>>"
            made.append(Buffer(self.emit(f"memref.subview {source.name}{box} : {source.type} to {type_}"), type_, (4,)))
        return place._replace(buffers=(*place.buffers[-1:], *made))

    def chosen_window(self, place):
        """A select between views, which hides from versioning which buffer is written."""
        window, half = "memref<6xi32, strided<[1], offset: ?>>", self.position(place, SIZE - 5)
        rows = [self.random.choice(self.rows(place)).name for _ in range(2)]
        views = [self.emit(f"memref.subview {row}[{half}] [6] [1] : {ROW} to {window}") for row in rows]
        chosen = Buffer(self.emit(f"arith.select %flag, {listed(views)} : {window}"), window, (6,))
        self.store(self.load(place)._replace(buffers=(chosen,)))

    def prefix(self, place):
        """Updates of the first %n or %m elements of a row, which may be none at all."""
        row, size, type_ = self.random.choice(self.rows(place)).name, self.random.choice(["%n", "%m"]), "memref<?xi32>"
        layout = "memref<?xi32, strided<[1]>>"
        view = self.emit(f"memref.subview {row}[0] [{size}] [1] : {ROW} to {layout}")
        view = self.emit(f"memref.cast {view} : {layout} to {type_}")
        length = self.emit(f"memref.dim {view}, %c0 : {type_}")
        with self.region(f"scf.for {self.fresh()} = %c0 to {length} step %c1 {{"):
            self.update(self.load(place), "memref", f"{view}[%c0] : {type_}")

    def carried_address(self, place):
        """The subscript is an iter_arg, which may or may not change."""
        at, row = self.fresh(), self.random.choice(self.rows(place)).name
        self.emit(f"affine.for {self.fresh()} = 0 to %m iter_args({at} = %c1) -> index {{")
        self.update(place, "memref", f"{row}[{at}] : {ROW}")
        self.lines += [f"affine.yield {self.random.choice([at, '%c1', '%c2'])} : index", "}"]

    def sized_loop(self, place):
        """Adds up the sizes of two carried buffers, which keep their size, swap it, or shrink."""
        type_, row = "memref<?xi32, strided<[1]>>", self.random.choice(self.rows(place)).name
        sizes = [self.random.choice(["%n", "%m"]) for _ in range(2)]
        inits = [self.emit(f"memref.subview {row}[0] [{size}] [1] : {ROW} to {type_}") for size in sizes]
        first, second, total, results = (self.fresh() for _ in range(4))
        carried = f"iter_args({first} = {inits[0]}, {second} = {inits[1]}, {total} = %k) -> ({type_}, {type_}, i32)"
        with self.region(f"{results}:3 = scf.for {self.fresh()} = %c0 to %c4 step %c1 {carried} {{"):
            size = self.emit(f"memref.dim {first}, %c0 : {type_}")
            kept = self.random.choice([size, self.emit(f"arith.divui {size}, %c2 : index")])
            part = self.emit(f"memref.subview {first}[0] [{kept}] [1] : {type_} to {type_}")
            more = self.emit(f"arith.addi {total}, {self.emit(f'arith.index_cast {size} : index to i32')} : i32")
            passed = listed(self.random.sample([part, second], 2))
            self.lines.append(f"scf.yield {passed}, {more} : {type_}, {type_}, i32")
        return self.defined(place, f"{results}#2")

    def switch(self, place):
        if place.depth < 5:
            self.lines.append(f"scf.index_switch {self.random.choice(['%m', *place.dims, *place.indices])}")
            for label in ("case 1", "case 2", "default"):
                with self.region(f"{label} {{", "scf.yield }"):
                    self.block(place._replace(depth=place.depth + 2), 2)

    def repeat(self, place):
        """An scf.while that counts up to %n."""
        if place.depth < 4:
            before, after, inner = self.fresh(), self.fresh(), place._replace(depth=place.depth + 2)
            self.emit(f"scf.while ({before} = %c0) : (index) -> index {{")
            self.block(inner, 2)
            test = self.emit(f"arith.cmpi slt, {before}, %n : index")
            self.lines += [f"scf.condition({test}) {before} : index", f"}} do {{ ^bb0({after}: index):"]
            self.block(inner._replace(n_is_positive=True), 2)
            self.lines += [f"scf.yield {self.emit(f'arith.addi {after}, %c1 : index')} : index", "}"]

    def one_armed(self, place):
        if place.depth < 5:
            test = self.emit(f"arith.cmpi slt, {self.integer(place)}, {self.integer(place)} : i32")
            with self.region(f"scf.if {self.random.choice([test, '%flag'])} {{"):
                self.block(place._replace(depth=place.depth + 1), 2)

    def check(self, place):
        """An assertion that holds, although no pass can know that."""
        holds = self.emit("arith.cmpi sle, %m, %c4 : index")
        self.lines.append(f'cf.assert {holds}, "m is too large"')


def generate(seed):
    return loop_nests.program(Writer(seed))
