"""Random nests of loops that fill a tensor tile by tile. Most do it properly, and some have a flaw."""

from typing import NamedTuple

from tests.random.builder import listed, loop_map, tensor_type

STYLES = ["stepped", "stepped", "counted", "threads", "reversed", "interleaved", "rows"]
FLAWS = ["stops short", "starts late", "overlaps", "repeats", "diagonal", "wraps"]


class Span(NamedTuple):
    """Each is a number or the name of a value."""

    offset: object
    size: object
    stride: object = 1
    limit: int | None = None
    """The size of a full tile, if `size` is that number cut off at the end of the tensor."""


class Nest:
    """Writes one nest. `depth` is how many of its loops an elementwise consumer must enter at least."""

    def __init__(self, program, sizes, dynamic, source=None, init=None):
        """Unless they are given, it reads a new argument and starts from an argument or a fill."""
        self.program, self.random = program, program.random
        self.source = source = source or program.tensor_argument(sizes, dynamic)
        self.depth, self.is_sound = 0, 0 not in sizes
        dims = range(source.rank)
        is_given = init is not None or program.chance(0.25)
        if init is None and is_given:
            longer = [
                size + (is_dynamic and program.chance(0.3)) for size, is_dynamic in zip(sizes, dynamic, strict=True)
            ]
            init = program.tensor_argument(longer, dynamic)
            program.has_gaps |= longer != list(sizes)
        init = init or program.filled(source, dims)
        if is_given and any(dynamic):
            self.is_sound = False  # Nothing says that it has the sizes of the source.
        extents = [program.size(source, dim) for dim in dims]
        whole = [Span(0, extent) for extent in extents]
        name = self._level(self.random.randint(1, 3), source.name, init.name, extents, whole)
        self.result = init._replace(name=name)

    def _level(self, levels, source, dest, extents, box):
        """Update `box` of `dest`, a tensor of those `extents`, and give the new tensor."""
        program = self.program
        free = [dim for dim, span in enumerate(box) if span == Span(0, extents[dim])]
        is_parallel = program.chance(0.4)
        flaw = self.random.choice(FLAWS) if program.chance(0.12) else None
        if is_parallel and flaw in ("overlaps", "repeats", "wraps"):
            flaw = None  # That would be a race in the input.
        dims = self.random.sample(free, min(len(free), self.random.randint(1, 2)))
        if flaw == "repeats" or not dims:
            return self._repeat(lambda carried: self._body(levels, source, carried, extents, box), dest, extents)
        is_flat = not is_parallel and len(dims) == 2 and program.chance(0.5)
        dims = dims if is_parallel or is_flat or flaw == "diagonal" else dims[:1]
        self.is_sound &= flaw is None
        program.has_gaps |= flaw is not None
        self.depth += self.is_sound
        styles = [self._style(extents[dim], is_flat or flaw == "diagonal", flaw) for dim in dims]
        bounds = [bound for bound, _ in styles]
        if is_flat:
            bounds = [(0, program.affine("apply", "{} * {}", bounds[0][1], bounds[1][1]), 1)]
        elif flaw == "diagonal":
            bounds = [(0, program.affine("min", listed("{}" for _ in bounds), *[bound[1] for bound in bounds]), 1)]
        result, carried, variables = self._open(is_parallel, bounds, dest, extents)
        if is_flat:
            columns = styles[1][0][1]
            variables = [
                program.affine("apply", f"{{}} {op} {{}}", variables[0], columns) for op in ("floordiv", "mod")
            ]
        box = list(box)
        for at, dim in enumerate(dims):
            box[dim] = styles[at][1](variables[min(at, len(variables) - 1)])
        if is_parallel:
            tile, type_ = self._tile(levels, source, carried, extents, box)
            insertion = f"{tile} into {carried}{_spelled(box)} : {type_} into {tensor_type(extents)}"
            program.lines.append(f"scf.forall.in_parallel {{ tensor.parallel_insert_slice {insertion} }}\n}}")
        else:
            passed_on = self._body(levels, source, carried, extents, box)
            program.lines.append(f"scf.yield {passed_on} : {tensor_type(extents)}\n}}")
        return result

    def _repeat(self, body, dest, extents):
        """A reduction loop. Nothing can be fused in it, nor in the loops inside it."""
        self.is_sound = False
        result, carried, _ = self._open(False, [(0, self.random.choice([0, 2, 2, 3]), 1)], dest, extents)
        passed_on = body(carried)
        self.program.lines.append(f"scf.yield {passed_on} : {tensor_type(extents)}\n}}")
        return result

    def _body(self, levels, source, dest, extents, box):
        program = self.program
        if levels > 1 and program.chance(0.5):
            was_sound = self.is_sound
            inner = self._level(levels - 1, source, dest, extents, box)
            if was_sound and not self.is_sound:
                self.depth = 0  # A flaw in a perfect nest spoils the loops around it.
            return inner
        if levels == 1 and program.chance(0.2):
            return self._repeat(lambda carried: self._insert(1, source, carried, extents, box), dest, extents)
        return self._insert(levels, source, dest, extents, box)

    def _insert(self, levels, source, dest, extents, box):
        is_plain = all(span.stride == 1 for span in box) and self.source.sizes and 0 not in self.source.sizes
        if (
            levels == 1
            and is_plain
            and all(isinstance(span.limit or span.size, int) for span in box)
            and self.program.chance(0.5)
        ):
            return self._write_vector(source, dest, extents, box)
        tile, type_ = self._tile(levels, source, dest, extents, box)
        return self.program.emit(
            f"tensor.insert_slice {tile} into {dest}{_spelled(box)} : {type_} into {tensor_type(extents)}"
        )

    def _write_vector(self, source, dest, extents, box):
        """A vector that sticks out of the tensor is masked, or is not promised to be in bounds."""
        program, type_ = self.program, tensor_type(extents)
        shape = "".join(f"{span.limit or span.size}x" for span in box)
        vector, at, mask = f"vector<{shape}f32>", f"[{listed(program.index(span.offset) for span in box)}]", ""
        if box and program.chance(0.3):
            sizes = listed(program.index(span.size) for span in box)
            mask = ", " + program.emit(f"vector.create_mask {sizes} : vector<{shape}i1>")
        promises = ["true" if (mask or not span.limit) and program.chance(0.7) else "false" for span in box]
        fits = f"{mask} {{in_bounds = [{listed(promises)}]}}"
        part, old = (
            program.emit(f"vector.transfer_read {whole}{at}, %half{fits} : {type_}, {vector}")
            for whole in (source, self.random.choice([source, dest]))
        )
        total = program.emit(f"arith.addf {part}, {old} : {vector}")
        if mask or "false" in promises:
            self.is_sound, self.depth = False, 0
        return program.emit(f"vector.transfer_write {total}, {dest}{at}{fits} : {vector}, {type_}")

    def _tile(self, levels, source, dest, extents, box):
        """Cut the box out, and compute it: at once, or in more loops."""
        program = self.program
        sizes = [span.size for span in box]
        if sizes.count(1) == 1 and program.chance(0.6):
            sizes.remove(1)
        type_ = tensor_type(sizes)
        part, start = (
            program.emit(f"tensor.extract_slice {whole}{_spelled(box)} : {tensor_type(extents)} to {type_}")
            for whole in (source, dest)
        )
        if levels > 1:
            return self._level(levels - 1, part, start, sizes, [Span(0, size) for size in sizes]), type_
        same = loop_map(len(sizes), range(len(sizes)))
        kinds = listed(['"parallel"'] * len(sizes))
        op = f"""linalg.generic {{indexing_maps = [{same}, {same}], iterator_types = [{kinds}]}}
            ins({part} : {type_}) outs({start} : {type_}) {{
          ^bb0(%x: f32, %old: f32):
            %sum = arith.addf %x, %old : f32
            linalg.yield %sum : f32
          }} -> {type_}"""
        return program.emit(op), type_

    def _open(self, is_parallel, bounds, dest, extents):
        program, type_ = self.program, tensor_type(extents)
        variables, carried = [program.fresh() for _ in bounds], program.fresh()
        if is_parallel:
            lower, upper, step = (listed(part) for part in zip(*bounds, strict=True))
            header = f"scf.forall ({listed(variables)}) = ({lower}) to ({upper}) step ({step}) shared_outs"
        elif all(isinstance(bound, int) and bound < 100 for bound in bounds[0]) and program.chance(0.25):
            counter = self.random.choice(["i8", "i16", "i32", "i64"])
            lower, upper, step = (program.constant(bound, counter) for bound in bounds[0])
            header = f"scf.for {variables[0]} = {lower} to {upper} step {step} iter_args"
            result = program.emit(f"{header}({carried} = {dest}) -> ({type_}) : {counter} {{")
            return result, carried, [program.emit(f"arith.index_cast {variables[0]} : {counter} to index")]
        else:
            lower, upper, step = map(program.index, bounds[0])
            header = f"scf.for {variables[0]} = {lower} to {upper} step {step} iter_args"
        return program.emit(f"{header}({carried} = {dest}) -> ({type_}) {{"), carried, variables

    def _style(self, extent, counts_from_zero, flaw):
        """The bounds of a loop along one dimension, and a function from its variable to the span."""
        program, tile = self.program, self.random.choice([1, 2, 2, 3, 4, 4, 6])
        affine, is_static = program.affine, isinstance(extent, int)
        style = self.random.choice(["counted", "reversed"] if counts_from_zero else STYLES)
        count = -(-extent // tile) if is_static else affine("apply", "{} ceildiv {}", extent, tile)

        def from_offset(offset, size=tile + (flaw == "overlaps")):
            if is_static and extent % tile == 0 and size == tile:
                return Span(offset, tile)
            if program.chance(0.7):
                return Span(offset, affine("min", "{} - {}, {}", extent, offset, size), limit=size)
            left = program.emit(f"arith.subi {program.index(extent)}, {offset} : index")
            return Span(offset, program.emit(f"arith.minsi {left}, {program.index(size)} : index"), limit=size)

        def from_narrow_offset(offset):
            narrow = program.emit(f"arith.index_cast {offset} : index to i3")
            return from_offset(program.emit(f"arith.index_castui {narrow} : i3 to index"))

        if flaw == "wraps" and not counts_from_zero and (not is_static or extent % tile or 8 % tile == 0):
            return (0, extent, tile), from_narrow_offset

        if flaw in ("stops short", "starts late", "overlaps") and not counts_from_zero:
            upper = affine("max", "{} - {}, 0", extent, tile) if flaw == "stops short" else extent
            return (tile * (flaw == "starts late"), upper, tile), from_offset
        if style == "stepped":
            return (0, extent, tile), from_offset
        if style == "counted":
            return (0, count, 1), lambda at: from_offset(affine("apply", "{} * {}", at, tile))
        if style == "reversed":
            return (0, count, 1), lambda at: from_offset(affine("apply", "({} - 1 - {}) * {}", count, at, tile))
        if style == "rows":
            return (0, extent, 1), lambda at: Span(at, 1)
        threads = self.random.randint(2, 3)
        if style == "interleaved" and is_static and extent >= threads:
            if extent % threads == 0:
                return (0, threads, 1), lambda at: Span(at, extent // threads, threads)
            return (0, threads, 1), lambda at: Span(
                at, affine("apply", "({} - {}) ceildiv {}", extent, at, threads), threads
            )
        share = -(-extent // threads) if is_static else affine("apply", "{} ceildiv {}", extent, threads)

        def by_thread(at):
            offset = affine("apply", "{} * {}", at, share)
            size = affine("max", "{}, 0", affine("min", "{} - {}, {}", extent, offset, share))
            return Span(offset, size, limit=share if is_static else None)

        return (0, threads, 1), by_thread


def _spelled(box):
    return " ".join(f"[{listed(part)}]" for part in list(zip(*box, strict=True))[:3]) if box else "[] [] []"
