"""`python benchmarks/workload.py KIND N` prints a benchmark input in custom form.

kernels    N pairs of functions of varied shapes: a tiled matmul with three consumers, and an affine kernel
chain      one tiled loop, then N consumers in a row
big        the same on 2048x2048 tensors with a thin matmul, for timing the compiled code
body       one affine loop nest whose body holds N load-add-store groups, half of the loads invariant
block      one function with N ops in one block
weights    a model with N MB of weights as hexadecimal strings
resources  the same with dense_resource blobs
"""

# ruff: noqa: E501  (a line of MLIR is easier to read whole)

import random
import sys
from collections.abc import Callable, Iterator

SAME = "affine_map<(d0, d1) -> (d0, d1)>"
COLUMN = "affine_map<(d0, d1) -> (d1)>"


def tiled_matmul(name: str, m: int, n: int, k: int, tile: int, consumers: int) -> str:
    a, b, c, bias = (f"tensor<{dims}xf32>" for dims in (f"{m}x{k}", f"{k}x{n}", f"{m}x{n}", n))
    ta, tb, tc = (f"tensor<{dims}xf32>" for dims in (f"{tile}x{k}", f"{k}x{tile}", f"{tile}x{tile}"))
    lines = [
        f"""func.func @{name}(%a: {a}, %b: {b}, %c: {c}, %bias: {bias}) -> {c} {{
  %zero = arith.constant 0.0 : f32
  %v0 = scf.forall (%i, %j) = (0, 0) to ({m}, {n}) step ({tile}, {tile}) shared_outs(%o = %c) -> ({c}) {{
    %ta = tensor.extract_slice %a[%i, 0] [{tile}, {k}] [1, 1] : {a} to {ta}
    %tb = tensor.extract_slice %b[0, %j] [{k}, {tile}] [1, 1] : {b} to {tb}
    %tc = tensor.extract_slice %o[%i, %j] [{tile}, {tile}] [1, 1] : {c} to {tc}
    %t = linalg.matmul ins(%ta, %tb : {ta}, {tb}) outs(%tc : {tc}) -> {tc}
    scf.forall.in_parallel {{
      tensor.parallel_insert_slice %t into %o[%i, %j] [{tile}, {tile}] [1, 1] : {tc} into {c}
    }}
  }}"""
    ]
    for v in range(consumers):
        lines.append(f"""  %e{v} = tensor.empty() : {c}
  %v{v + 1} = linalg.generic {{indexing_maps = [{SAME}, {COLUMN}, {SAME}], iterator_types = ["parallel", "parallel"]}}
      ins(%v{v}, %bias : {c}, {bias}) outs(%e{v} : {c}) {{
  ^bb0(%x: f32, %y: f32, %out: f32):
    %s = arith.{("addf", "mulf", "subf")[v % 3]} %x, %y : f32
    %r = arith.maximumf %s, %zero : f32
    linalg.yield %r : f32
  }} -> {c}""")
    return "\n".join([*lines, f"  return %v{consumers} : {c}", "}"])


def affine_kernel(name: str, m: int, n: int, groups: int) -> str:
    scale, data = f"memref<{m}x{groups}xf32>", f"memref<{m}x{n + groups}xf32>"
    lines = [
        f"func.func @{name}(%s: {scale} {{llvm.noalias}}, %d: {data} {{llvm.noalias}}, %alpha: f32) {{",
        f"  affine.for %i = 0 to {m} {{",
        f"    affine.for %j = 0 to {n} {{",
    ]
    for g in range(groups):
        lines += [
            f"      %s{g} = affine.load %s[%i, {g}] : {scale}",
            f"      %m{g} = arith.mulf %s{g}, %alpha : f32",
            f"      %d{g} = affine.load %d[%i, %j + {g}] : {data}",
            f"      %r{g} = arith.addf %d{g}, %m{g} : f32",
            f"      affine.store %r{g}, %d[%i, %j + {g}] : {data}",
        ]
    return "\n".join([*lines, "    }", "  }", "  return", "}"])


def kernels(count: int) -> Iterator[str]:
    rng = random.Random(0)
    for number in range(count):
        tile = rng.choice([8, 16, 32])
        m, n, k = tile * rng.randint(2, 8), tile * rng.randint(2, 8), 16 * rng.randint(1, 8)
        yield tiled_matmul(f"layer{number}", m, n, k, tile, 3)
        yield affine_kernel(f"scale{number}", 8 * rng.randint(1, 12), 8 * rng.randint(1, 12), rng.randint(2, 5))


def block(count: int) -> Iterator[str]:
    """Every fourth op is a constant of its own, so that not all lines are alike."""
    yield "func.func @block(%v0: i64) -> i64 {"
    for number in range(1, count + 1):
        if number % 4 == 1:
            yield f"  %v{number} = arith.constant {number} : i64"
        else:
            op = ("xori", "", "addi", "muli")[number % 4]
            yield f"  %v{number} = arith.{op} %v{number - 1}, %v{max(number - 2, 0)} : i64"
    yield f"  return %v{count} : i64\n}}"


def model(megabytes: int, as_resources: bool) -> Iterator[str]:
    """A chain of layers, each with 2 MB of text for its weights."""
    rng, matrix, layers = random.Random(0), "tensor<512x512xf32>", range(max(megabytes // 2, 1))

    def digits() -> str:
        return rng.randbytes(512 * 512 * 4).hex().upper()

    yield f"func.func @model(%x0: {matrix}, %zero: {matrix}) -> {matrix} {{"
    for layer in layers:
        literal = f"dense_resource<w{layer}>" if as_resources else f'dense<"0x{digits()}">'
        yield f"  %w{layer} = arith.constant {literal} : {matrix}"
        yield f"  %x{layer + 1} = linalg.matmul ins(%x{layer}, %w{layer} : {matrix}, {matrix}) outs(%zero : {matrix}) -> {matrix}"
    yield f"  return %x{len(layers)} : {matrix}\n}}"
    if as_resources:
        yield "{-#\n  dialect_resources: {\n    builtin: {"
        for layer in layers:
            yield f'      w{layer}: "0x04000000{digits()}"{"" if layer == layers[-1] else ","}'
        yield "    }\n  }\n#-}"


KINDS: dict[str, Callable[[int], Iterator[str]]] = {
    "kernels": kernels,
    "chain": lambda count: iter([tiled_matmul("chain", 128, 128, 64, 32, count)]),
    "big": lambda count: iter([tiled_matmul("big", 2048, 2048, 4, 64, count)]),
    "body": lambda count: iter([affine_kernel("body", 16, 16, count)]),
    "block": block,
    "weights": lambda megabytes: model(megabytes, as_resources=False),
    "resources": lambda megabytes: model(megabytes, as_resources=True),
}

if __name__ == "__main__":
    if len(sys.argv) != 3 or sys.argv[1] not in KINDS:
        sys.exit(__doc__)
    for piece in KINDS[sys.argv[1]](int(sys.argv[2])):
        print(piece)
