"""A seeded generator of chains of ops that feed loops, for producer fusion alone and with consumer fusion."""

from functools import partial

from tests.random.builder import listed, tensor_type
from tests.random.fusion import consumers
from tests.random.fusion.function import Function
from tests.random.fusion.generator import inspect
from tests.random.fusion.nests import Nest
from tests.random.harness import Program

OPTIONS = ["", "", "", "{recompute}", "{recompute}", "{post-ops}", "{recompute post-ops}"]


def generate(seed):
    program = Function(seed)
    random = program.random
    pool = [program.tensor_argument(*program.random_shape())]
    for _ in range(random.randint(1, 2)):
        for _ in range(random.randint(1, 5)):
            tensor = pool[-1] if program.chance(0.8) else random.choice(pool)
            pool += random.choice(consumers.USERS if program.chance(0.3) else consumers.PURE)(program, pool, tensor)
        tensor = pool[-1] if program.chance(0.8) else random.choice(pool)
        if 0 < tensor.rank < 4:
            pool.append(random.choice([nest_over, nest_over, guarded_sum])(program, pool, tensor))
    results = [tensor for tensor in pool[1:-1] if program.chance(0.15)] + pool[-1:]
    passes = [f"fuse-producer{random.choice(OPTIONS)}"]
    if program.chance(0.3):
        passes.insert(random.randint(0, 1), "fuse-consumer")
    text = program.function(results)
    return Program(text, ",".join(passes), inspect=partial(inspect, text, 0))


def nest_over(program, pool, tensor):
    """Loops that read the tensor tile by tile, and that may start from another tensor of the chain."""
    alike = [other for other in pool if other.shape == tensor.shape]
    init = program.random.choice(alike) if program.chance(0.4) else None
    return Nest(program, tensor.sizes, tensor.dynamic, tensor, init).result


def guarded_sum(program, pool, tensor):
    """Adds up windows of the tensor. They may overlap, and those that would stick out are skipped.

    What skips them is a branch, or an inner loop that then does not run.
    """
    random, dim = program.random, program.random.randrange(tensor.rank)
    size, step, stride = random.randint(1, 4), random.randint(1, 4), random.choice([1, 1, 1, 2])
    reach, extents = (size - 1) * stride + 1, [program.size(tensor, at) for at in range(tensor.rank)]
    if reach > tensor.sizes[dim] and not tensor.dynamic[dim]:
        size, reach = 1, 1
    sizes = [size if at == dim else extent for at, extent in enumerate(extents)]
    real = [size if at == dim else extent for at, extent in enumerate(tensor.sizes)]
    start = program.tensor_argument(real, [isinstance(each, str) for each in sizes])
    index, type_ = program.index, tensor_type(sizes)
    outer, first, inner, carried = (program.fresh() for _ in range(4))

    loop = f"scf.for {outer} = {index(0)} to {index(extents[dim])} step {index(step)}"
    result = program.emit(f"{loop} iter_args({first} = {start.name}) -> ({type_}) {{")
    fits = program.emit(
        f"arith.cmpi sle, {program.affine('apply', '{} + {}', outer, reach)}, {index(extents[dim])} : index"
    )
    has_branch = program.chance(0.5)
    count = index(2) if has_branch else program.emit(f"arith.select {fits}, {index(2)}, {index(0)} : index")
    loop = f"scf.for {inner} = {index(0)} to {count} step {index(1)}"
    repeated = program.emit(f"{loop} iter_args({carried} = {first}) -> ({type_}) {{")
    chosen = program.emit(f"scf.if {fits} -> ({type_}) {{") if has_branch else None
    offsets, strides = (
        [mine if at == dim else other for at in range(tensor.rank)] for mine, other in ((outer, 0), (stride, 1))
    )
    box = f"[{listed(offsets)}] [{listed(sizes)}] [{listed(strides)}]"
    part = program.emit(f"tensor.extract_slice {tensor.name}{box} : {tensor.type} to {type_}")
    total = program.emit(f"linalg.add ins({part}, {carried} : {type_}, {type_}) outs({carried} : {type_}) -> {type_}")
    if has_branch:
        program.lines.append(f"scf.yield {total} : {type_}\n}} else {{\nscf.yield {carried} : {type_}\n}}")
    program.lines.append(f"scf.yield {chosen or total} : {type_}\n}}\nscf.yield {repeated} : {type_}\n}}")
    return start._replace(name=result)
