"""Runs of loops over the same rows, for --fuse-loops. Many must stay apart, for a reason that is easy to miss."""

from tests.random.builder import Builder, Tensor, listed, tensor_type
from tests.random.harness import Program

COLUMNS = 3


class Loops(Builder):
    def __init__(self, seed):
        super().__init__(seed, "i32")
        self.rows = self.random.choice([1, 4, 6, 7, 9])
        self.step = self.random.choice([1, 2, 3, 4])
        self.is_dynamic = self.chance(0.35)
        self.is_parallel = self.chance(0.5)
        self.scalars = [self.argument("i32", "3")]

    def bounds(self, size):
        """Mostly those that all the loops share."""
        lower = self.random.choice([0] * 12 + [1])
        return self.index(lower), self.index(size), self.step if self.chance(0.9) else self.random.randint(1, 3)

    def tile_size(self, size, at, step):
        if isinstance(size, int) and step == 1:
            return 1
        return self.affine("min", "{0} - {1}, {2}", size, at, step)

    def obstacle(self):
        """An assertion that holds, or a division that it might be guarding."""
        divisor = self.scalars[0]
        if self.chance(0.5):
            holds = self.emit(f"arith.cmpi ne, {divisor}, {self.constant(0, 'i32')} : i32")
            self.lines.append(f'cf.assert {holds}, "zero"')
            return divisor
        return self.emit(f"arith.divsi {self.constant(60, 'i32')}, {divisor} : i32")


class TensorLoops(Loops):
    def text(self):
        self.tensors = [self.tensor_argument([self.rows, COLUMNS], [self.is_dynamic, False]) for _ in range(2)]
        self.whole = self.tensors[0].type
        for _ in range(self.random.randint(2, 5)):
            self.tensors.append(self.loop())
            if self.chance(0.3):
                self.between()
        results = [self.tensors[-1]] + [each for each in self.tensors[2:-1] if self.chance(0.3)]
        return self.function(results)

    def between(self):
        source, choice = self.recent(self.tensors), self.random.random()
        if choice < 0.3:
            self.scalars.append(self.obstacle())
        elif choice < 0.6:
            self.scalars.append(self.corner(source.name, source.type))
        else:
            self.tensors.append(self.fill(self.empty(source, [0, 1]), self.random.choice(self.scalars)))

    def corner(self, name, type_):
        return self.emit(f"tensor.extract {name}[{self.index(0)}, {self.index(0)}] : {type_}")

    def view(self, tensor):
        """The same elements behind reshapes, a cast or a slice: flat, as a matrix, or as a batch of one matrix."""
        size, choice = self.size(tensor, 0), self.random.random()
        batch = Tensor("", (1, *tensor.sizes), (False, *tensor.dynamic), "i32")
        if choice < 0.3:
            shape = f"output_shape [1, {size}, {COLUMNS}]"
            view, op = batch, f"tensor.expand_shape {tensor.name} [[0, 1], [2]] {shape} : {tensor.type} into"
        elif choice < 0.5:
            view = Tensor("", (self.rows * COLUMNS,), tensor.dynamic[:1], "i32")
            op = f"tensor.collapse_shape {tensor.name} [[0, 1]] : {tensor.type} into"
        elif choice < 0.6:
            view, op = tensor._replace(dynamic=(True, True)), f"tensor.cast {tensor.name} : {tensor.type} to"
        elif choice < 0.7:
            view, op = tensor, f"tensor.extract_slice {tensor.name}[0, 0] [{size}, {COLUMNS}] [1, 1] : {tensor.type} to"
        else:
            if self.chance(0.3):
                across = Tensor("", tensor.sizes[::-1], tensor.dynamic[::-1], "i32")
                tensor = self.reshaped(tensor, across, [COLUMNS, size])
            return self.reshaped(tensor, batch, [1, size, COLUMNS])
        return view._replace(name=self.emit(f"{op} {view.type}"))

    def reshaped(self, tensor, like, sizes):
        shape_type = tensor_type([len(sizes)], "index")
        shape = self.emit(f"tensor.from_elements {listed(map(self.index, sizes))} : {shape_type}")
        if self.chance(0.1):  # The passes cannot see through this.
            shape = self.emit(f"arith.maxsi {shape}, {shape} : {shape_type}")
        op = f"tensor.reshape {tensor.name}({shape}) : ({tensor.type}, {shape_type}) -> {like.type}"
        return like._replace(name=self.emit(op))

    def sliced(self, source, row, rows, column, width):
        """Some rows and columns of a tensor, which may be taken from the view that the loop has of it."""
        view, type_ = self.views.get(source), tensor_type([rows, width], "i32")
        if view is None or (view.rank == 1 and width != COLUMNS):
            view = self.tensors[0]._replace(name=source)
        if view.rank == 1:
            start = self.affine("apply", "{0} * {1}", row, COLUMNS)
            count = rows * COLUMNS if isinstance(rows, int) else self.affine("apply", "{0} * {1}", rows, COLUMNS)
            flat = tensor_type([count], "i32")
            part = self.emit(f"tensor.extract_slice {view.name}[{start}] [{count}] [1] : {view.type} to {flat}")
            shape = f"output_shape [{rows}, {COLUMNS}]"
            return self.emit(f"tensor.expand_shape {part} [[0, 1]] {shape} : {flat} into {type_}")
        box = [[0, row, column], [1, rows, width], [1, 1, 1]]
        indices = " ".join(f"[{listed(each[-view.rank :])}]" for each in box)
        return self.emit(f"tensor.extract_slice {view.name}{indices} : {view.type} to {type_}")

    def loop(self):
        like = self.recent(self.tensors) if self.chance(0.3) else self.tensors[0]
        size = self.size(like, 0)
        self.views = {each.name: self.view(each) for each in self.tensors[-2:] if self.chance(0.4)}
        if self.views and self.is_dynamic and self.chance(0.4):
            view = self.random.choice(list(self.views.values()))
            if view.rank > 1:
                size = self.size(view, view.rank - 2)
        lower, upper, step = self.bounds(size)
        is_fresh = lower == self.index(0) and self.chance(0.4)
        init = self.empty(like, [0, 1]) if is_fresh else self.recent(self.tensors)
        name, at, out = self.fresh(), self.fresh(), self.fresh()
        is_parallel = self.is_parallel != self.chance(0.05)
        if is_parallel:
            head = f"scf.forall ({at}) = ({lower}) to ({upper}) step ({step}) shared_outs({out} = {init.name})"
        else:
            head = f"scf.for {at} = {lower} to {upper} step {self.index(step)} iter_args({out} = {init.name})"
        with self.region(f"{name} = {head} -> ({self.whole}) {{"):
            rows = self.tile_size(size, at, step)
            start = at if self.chance(0.9) else self.affine("apply", "{0} - {1} - {2}", size, at, rows)
            if is_parallel:
                part, box = self.part(size, start, rows, None if is_fresh else out, 0, COLUMNS, is_parallel)
                with self.region("scf.forall.in_parallel {"):
                    self.lines.append(f"tensor.parallel_insert_slice {part.name} into {out}{box}")
            else:
                self.lines.append(f"scf.yield {self.update(size, start, rows, out, is_fresh)} : {self.whole}")
        return init._replace(name=name)

    def update(self, size, start, rows, out, is_fresh):
        """Replaces some rows of `out`, at once or column by column."""
        if self.chance(0.65):
            part, box = self.part(size, start, rows, None if is_fresh else out, 0, COLUMNS)
            return self.emit(f"tensor.insert_slice {part.name} into {out}{box}")
        name, column, inner = self.fresh(), self.fresh(), self.fresh()
        stop = COLUMNS if is_fresh or self.chance(0.8) else COLUMNS - 1
        head = f"scf.for {column} = {self.index(0)} to {self.index(stop)} step {self.index(1)}"
        with self.region(f"{name} = {head} iter_args({inner} = {out}) -> ({self.whole}) {{"):
            part, box = self.part(size, start, rows, None if is_fresh else inner, column, 1)
            updated = self.emit(f"tensor.insert_slice {part.name} into {inner}{box}")
            self.lines.append(f"scf.yield {updated} : {self.whole}")
        return name

    def part(self, size, start, rows, out, column, width, is_parallel=False):
        """A new tile, and the text that follows its destination in an insertion."""
        type_ = tensor_type([rows, width], "i32")

        def read(source, may_stray=True):
            row, first = start, column
            if may_stray and self.chance(0.1):
                row = self.random.choice([0, self.affine("apply", "{0} - {1}", size, rows)])
            if may_stray and width == 1 and self.chance(0.2):
                first = self.random.randrange(COLUMNS)
            return self.sliced(source, row, rows, first, width)

        first = read(self.recent(self.tensors).name)
        # The iterations of a forall would race if one read another's tile of the shared output.
        second = read(out, not is_parallel) if out and self.chance(0.7) else read(self.recent(self.tensors).name)
        scale = self.random.choice(self.scalars)
        if self.chance(0.12):
            scale = self.obstacle() if self.chance(0.6) else self.corner(self.recent(self.tensors).name, self.whole)
        maps = listed(["affine_map<(i, j) -> (i, j)>"] * 2)
        name = self.fresh()
        head = f'linalg.generic {{indexing_maps = [{maps}], iterator_types = ["parallel", "parallel"]}}'
        with self.region(f"{name} = {head} ins({first} : {type_}) outs({second} : {type_}) {{", f"}} -> {type_}"):
            self.lines += ["^bb0(%x: i32, %y: i32):", f"%p = arith.muli %x, {scale} : i32"]
            self.lines += ["%d = arith.subi %p, %y : i32", "linalg.yield %d : i32"]
        box = f"[{start}, {column}] [{rows}, {width}] [1, 1] : {type_} into {self.whole}"
        return Tensor(name, (), ()), box


class BufferLoops(Loops):
    def text(self):
        self.whole = f"memref<{self.rows + 2}xi32>"
        self.buffers = [self.argument(self.whole + " {llvm.noalias}" * self.chance(0.8)) for _ in range(3)]
        for _ in range(self.random.randint(2, 4)):
            self.loop()
            if self.chance(0.2):
                self.scalars.append(self.obstacle() if self.chance(0.5) else self.load(self.index(1)))
            elif self.chance(0.15):
                self.store(self.scalars[0], self.index(1))
        return self.function([])

    def load(self, at):
        return self.emit(f"memref.load {self.random.choice(self.buffers)}[{at}] : {self.whole}")

    def store(self, value, at):
        self.lines.append(f"memref.store {value}, {self.random.choice(self.buffers)}[{at}] : {self.whole}")

    def loop(self):
        (lower, upper, step), at = self.bounds(self.rows), self.fresh()

        def place():
            shifted = self.random.choice(["{0}"] * 8 + ["{0} + 1", "{0} floordiv 2", "0"])
            return self.affine("apply", shifted, at)

        with self.region(f"scf.for {at} = {lower} to {upper} step {self.index(step)} {{"):
            if self.chance(0.6):
                scale = self.obstacle() if self.chance(0.1) else self.random.choice(self.scalars)
                product = self.emit(f"arith.muli {self.load(place())}, {scale} : i32")
                self.store(self.emit(f"arith.subi {product}, {self.load(place())} : i32"), place())
                return
            size, view = self.random.choice([1, 2, 2]), "memref<{}xi32, strided<[1], offset: ?>>"
            source, dest = (
                self.emit(f"memref.subview {buffer}[{place()}] [{size}] [1] : {self.whole} to {view.format(size)}")
                for buffer in self.random.sample(self.buffers, 2)
            )
            type_ = view.format(size)
            self.lines.append(f"linalg.sub ins({source}, {dest} : {type_}, {type_}) outs({dest} : {type_})")


def generate(seed):
    loops = (BufferLoops if seed % 4 == 3 else TensorLoops)(seed)
    options = "{siblings=false}" * loops.chance(0.1)
    return Program(loops.text(), f"fuse-loops{options}" + ",canonicalize,cse" * loops.chance(0.3))
