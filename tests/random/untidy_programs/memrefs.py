"""Views of buffers, through casts that hide their sizes and layouts, and accesses through those views."""

from typing import NamedTuple

from tests.random.builder import Tensor, listed, loop_map
from tests.random.untidy_programs.function import BUFFER
from tests.random.untidy_programs.tensors import described, regrouped, some_hidden


class View(NamedTuple):
    name: str
    shaped: Tensor
    """Its sizes, and which of them its type hides."""
    is_strided: bool = False
    """Whether its type has a layout, in which all is dynamic."""

    @property
    def type(self):
        layout = f", strided<[{listed('?' * self.shaped.rank)}], offset: ?>" * self.is_strided
        return f"memref{self.shaped.type.removeprefix('tensor')[:-1]}{layout}>"


def make(f, op, shaped, is_strided=False):
    """`op` ends where the result's type belongs."""
    view = View("", shaped, is_strided)
    f.values["memref"].append(view._replace(name=f.emit(f"{op} {view.type}")))
    return f.values["memref"][-1]


def any_view(f):
    if f.values["memref"] and f.chance(0.85):
        return f.recent(f.values["memref"])
    rows, columns = f.random.randint(1, 4), f.random.randint(1, 4)
    shape = f"offset: [0], sizes: [{rows}, {columns}], strides: [{columns}, 1]"
    return make(f, f"memref.reinterpret_cast %m to {shape} : {BUFFER} to", described([rows, columns], [False, False]))


def cast(f, source=None):
    """`source` is given where the result must have a layout."""
    is_strided = source is not None or f.chance(0.3)
    source = source or any_view(f)
    shaped = described(source.shaped.sizes, some_hidden(f, source.shaped.sizes))
    return make(f, f"memref.cast {source.name} : {source.type} to", shaped, is_strided or source.is_strided)


def allocation(f, sizes):
    shaped = described(sizes, some_hidden(f, sizes))
    operands = listed(f.operand(size) for size, is_dynamic in shaped.shape if is_dynamic)
    return make(f, f"memref.{f.random.choice(['alloc', 'alloca'])}({operands}) :", shaped)


def copy(f):
    source = any_view(f)
    target = allocation(f, source.shaped.sizes)
    operands = f"ins({source.name} : {source.type}) outs({target.name} : {target.type})"
    by_memref = f"memref.copy {source.name}, {target.name} : {source.type} to {target.type}"
    f.lines.append(by_memref if f.chance(0.5) else f"linalg.copy {operands}")


def fill(f):
    target = any_view(f) if f.chance(0.5) else allocation(f, [f.random.randint(1, 4) for _ in range(2)])
    f.lines.append(f"linalg.fill ins({f.value('i32')} : i32) outs({target.name} : {target.type})")


def subview(f):
    whole = cast(f, any_view(f))
    extents = whole.shaped.sizes
    sizes = [f.random.choice([extent, f.random.randint(1, extent)]) for extent in extents]
    strides = [
        2 if 2 * size - 1 <= extent and f.chance(0.3) else 1 for extent, size in zip(extents, sizes, strict=True)
    ]
    rooms = [extent - 1 - (size - 1) * stride for extent, size, stride in zip(extents, sizes, strides, strict=True)]
    lists = [f.mixed(numbers) for numbers in ([f.random.choice([0, room]) for room in rooms], sizes, strides)]
    kept = [at for at, size in enumerate(lists[1]) if size != 1 or f.chance(0.6)] or [0]
    shaped = described([sizes[at] for at in kept], [isinstance(lists[1][at], str) for at in kept])
    box = " ".join(f"[{listed(items)}]" for items in lists)
    make(f, f"memref.subview {whole.name}{box} : {whole.type} to", shaped, True)


def transposes(f):
    source = cast(f, any_view(f))
    for _ in range(f.random.randint(1, 2)):
        order = f.random.sample(range(source.shaped.rank), source.shaped.rank)
        permutation = loop_map(len(order), order).removeprefix("affine_map<")[:-1]
        op = f"memref.transpose {source.name} {permutation} : {source.type} to"
        source = make(f, op, described(*source.shaped.picked(order)), True)


def reshapes(f):
    source = any_view(f)
    for _ in range(0 if source.is_strided else f.random.randint(1, 3)):
        name, groups, shaped = regrouped(f, source.shaped)
        source = make(f, f"memref.{name} {source.name} {groups} : {source.type} into", shaped)


def reinterpretation(f):
    """Its offset counts from the start of the buffer, whatever the view that it is given."""
    shift = f.random.choice([0, 8])
    window = f"memref<8xi32, strided<[1], offset: {shift}>>"
    source = f.emit(f"memref.subview %m[{shift}] [8] [1] : {BUFFER} to {window}")
    offset, size, stride = [f.random.randint(1, 3) for _ in range(3)]
    shape = f"offset: [{f.operand(offset)}], sizes: [{f.operand(size)}], strides: [{f.operand(stride)}]"
    make(f, f"memref.reinterpret_cast {source} to {shape} : {window} to", described([size], [True]), True)


def access(f):
    view = any_view(f)
    f.define(f"memref.dim {view.name}, {f.operand(f.random.randrange(view.shaped.rank))} : {view.type}", "index")
    place = f"{view.name}[{listed(f.operand(f.random.randrange(size)) for size in view.shaped.sizes)}] : {view.type}"
    loaded = f.define(f"memref.load {place}", "i32")
    if f.chance(0.6):
        f.lines.append(f"memref.store {f.emit(f'arith.subi {f.recent(f.values[f.element])}, {loaded} : i32')}, {place}")


def metadata(f):
    """Takes a view apart, and puts it together again, perhaps with its dimensions reversed."""
    view = cast(f, any_view(f))
    rank, name = view.shaped.rank, f.fresh()
    types = listed(["memref<i32>", *["index"] * (1 + 2 * rank)])
    f.lines.append(f"{name}:{2 + 2 * rank} = memref.extract_strided_metadata {view.name} : {view.type} -> {types}")
    order = range(rank)[:: f.random.choice([1, -1])]
    sizes, strides = [listed(f"{name}#{first + at}" for at in order) for first in (2, 2 + rank)]
    op = f"memref.reinterpret_cast {name}#0 to offset: [{name}#1], sizes: [{sizes}], strides: [{strides}]"
    make(f, f"{op} : memref<i32> to", described(view.shaped.picked(order)[0], [True] * rank), True)


def bytes_viewed(f):
    """Writes through a view that may be shifted, and reads through the buffer."""
    buffer = f.emit("memref.alloc() : memref<8xi8>")
    f.lines.append(f"linalg.fill ins({f.constant(1, 'i8')} : i8) outs({buffer} : memref<8xi8>)")
    shift, hidden = f.random.choice([0, 4]), f.emit(f"memref.cast {buffer} : memref<8xi8> to memref<?xi8>")
    view = f.emit(f"memref.view {hidden}[{f.operand(shift)}][{f.operand(8 - shift)}] : memref<?xi8> to memref<?xi8>")
    f.lines.append(f"memref.store {f.constant(7, 'i8')}, {view}[{f.index(0)}] : memref<?xi8>")
    byte = f.emit(f"memref.load {buffer}[{f.index(4)}] : memref<8xi8>")
    f.define(f"arith.extsi {byte} : i8 to i32", "i32")


def idle_buffer(f):
    """One that is empty, or that is only written."""
    size = f.random.randrange(2)
    buffer = f.emit(f"memref.alloc({f.operand(size)}) : memref<?xi32>")
    if size:
        f.lines.append(f"memref.store {f.value('i32')}, {buffer}[{f.index(0)}] : memref<?xi32>")
    else:
        f.lines.append(f"linalg.fill ins(%i32 : i32) outs({buffer} : memref<?xi32>)")
        f.lines.append(f"memref.copy {buffer}, {buffer} : memref<?xi32> to memref<?xi32>")
    f.lines.append(f"memref.dealloc {buffer} : memref<?xi32>")


def stack_scope(f):
    """It holds no Linalg op or subview, for which MLIR makes control flow that it cannot compile in a scope."""
    with f.scope("memref.alloca_scope {"):
        reshapes(f)
        if f.chance(0.5):
            cell = f.emit("memref.alloca() : memref<i32>")
            f.lines.append(f"memref.store {f.value('i32')}, {cell}[] : memref<i32>")
            f.define(f"memref.load {cell}[] : memref<i32>", "i32")
        access(f)


STATEMENTS = [access] * 4 + [subview, reshapes, cast] * 2 + [copy, fill, transposes, reinterpretation, stack_scope]
STATEMENTS += [metadata, bytes_viewed, idle_buffer]
