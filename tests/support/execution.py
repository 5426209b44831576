"""Compile a module with real MLIR, call its public functions on fixed inputs, and compare two modules."""

import math
import re
import struct
import tempfile
from dataclasses import dataclass

from tests.support import upstream

DECOMPOSE = """
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %s = transform.structured.match ops{["linalg.softmax"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.structured.decompose_interface %s : (!transform.any_op) -> !transform.any_op
    %p = transform.structured.match ops{["linalg.pack"]} in %root : (!transform.any_op) -> !transform.op<"linalg.pack">
    transform.structured.lower_pack %p : (!transform.op<"linalg.pack">)
      -> (!transform.op<"tensor.pad">, !transform.op<"tensor.expand_shape">, !transform.op<"linalg.transpose">)
    %u = transform.structured.match ops{["linalg.unpack"]} in %root
      : (!transform.any_op) -> !transform.op<"linalg.unpack">
    transform.structured.lower_unpack %u : (!transform.op<"linalg.unpack">)
      -> (!transform.op<"tensor.empty">, !transform.op<"linalg.transpose">,
          !transform.op<"tensor.collapse_shape">, !transform.op<"tensor.extract_slice">)
    transform.yield
  }
}
"""
TO_BUFFERS = [
    "--convert-elementwise-to-linalg",
    "--empty-tensor-to-alloc-tensor",
    "--one-shot-bufferize=bufferize-function-boundaries allow-return-allocs-from-loops copy-before-write "
    "function-boundary-type-conversion=identity-layout-map",
]
TO_LOOPS = [
    "--convert-bufferization-to-memref",
    "--scf-forall-to-for",
    "--convert-linalg-to-loops",
    "--lower-vector-mask",
    "--convert-vector-to-scf",
    "--affine-expand-index-ops",
    "--lower-affine",
]
TO_LLVM = [
    "--memref-expand",
    "--expand-strided-metadata",
    "--lower-affine",
    "--arith-expand",
    "--convert-scf-to-cf",
    "--convert-vector-to-llvm",
    "--convert-math-to-llvm",
    "--convert-math-to-libm",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
]
SHAPED = re.compile(r"(tensor|memref|vector)<((?:(?:\d+|\?)x)*)(b?f\d+|i\d+|index)(?:, (.*))?>$")
SCALAR = re.compile(r"b?f\d+$|i\d+$|index$")
DEFAULT_EXTENT = 6


class CannotRun(Exception):
    """The first module itself cannot be compiled, run or judged."""


@dataclass
class Call:
    name: str
    inputs: list[str]
    results: list[str]
    given: list[str]


def items(text: str) -> list[str]:
    """Split at the commas that stand outside all brackets."""
    parts, depth, start = [], 0, 0
    for found in re.finditer(r"->|[<(\[>)\],]", text):
        mark = found.group()
        depth += (mark in "<([") - (mark in ">)]")
        if mark == "," and depth == 0:
            parts.append(text[start : found.start()].strip())
            start = found.end()
    return [*parts, text[start:].strip()] if text.strip() else []


def calls_of(source: str) -> list[Call]:
    header = re.compile(
        r'"func\.func"\(\) <\{.*?function_type = \((.*?)\) -> (.*?), '
        r'(?:no_inline, )?(?:res_attrs = .*, )?sym_name = "([^"]+)"(, sym_visibility = "private")?'
    )
    calls = []
    for inputs, results, name, private in header.findall(upstream.generic(source)):
        if private:
            continue
        inputs, results = items(inputs), items(results[1:-1] if results.startswith("(") else results)
        lines = re.findall(rf"// ARGS: @{re.escape(name)}\((.*)\)", source)
        for given in [items(line) for line in lines] or [["_"] * len(inputs)]:
            if len(given) != len(inputs):
                raise CannotRun(f"ARGS gives @{name} {len(given)} items for {len(inputs)} arguments")
            calls.append(Call(name, inputs, results, given))
    if not calls:
        raise CannotRun("no public function")
    return calls


class Driver:
    """Writes the function that fills arguments, makes the calls and prints every element."""

    def __init__(self, positive: bool) -> None:
        self.lines: list[str] = []
        self.positive = positive

    def emit(self, op: str) -> str:
        name = f"%v{len(self.lines)}"
        self.lines.append(f"{name} = {op}")
        return name

    def index(self, value: int) -> str:
        return self.emit(f"arith.constant {value} : index")

    def open_loops(self, extents: list[str]) -> list[str]:
        zero, one, ivs = self.index(0), self.index(1), []
        for extent in extents:
            ivs.append(f"%i{len(self.lines)}")
            self.lines.append(f"scf.for {ivs[-1]} = {zero} to {extent} step {one} {{")
        return ivs

    def noise(self, ivs: list[str], element: str, seed: int) -> str:
        state = self.index(seed * 7919 + 17)
        for iv in [*ivs, state]:
            state = self.emit(f"arith.addi {state}, {iv} : index")
            state = self.emit(f"arith.muli {state}, {self.index(6364136223846793005)} : index")
            high = self.emit(f"arith.shrui {state}, {self.index(29)} : index")
            state = self.emit(f"arith.xori {state}, {high} : index")
        real = "f" in element
        span = 128 if real else 2 if element == "i1" else 5
        value = self.emit(f"arith.remui {state}, {self.index(span)} : index")
        if not real:
            value = self.emit(f"arith.addi {value}, {self.index(1)} : index")
            return value if element == "index" else self.emit(f"arith.index_cast {value} : index to {element}")
        value = self.emit(f"arith.index_cast {value} : index to i32")
        value = self.emit(f"arith.sitofp {value} : i32 to {element}")
        shift = self.emit(f"arith.constant {0.5 if self.positive else -63.5} : {element}")
        scale = self.emit(f"arith.constant 0.015625 : {element}")
        value = self.emit(f"arith.addf {value}, {shift} : {element}")
        return self.emit(f"arith.mulf {value}, {scale} : {element}")

    def argument(self, kind: str, given: str, seed: int) -> str:
        if SCALAR.match(kind):
            if kind == "i1":
                return self.emit(f"arith.constant {'false' if given in ('0', 'false') else 'true'}")
            if "f" in kind:
                return self.emit(f"arith.constant {0.75 + seed / 8 if given == '_' else float(given):e} : {kind}")
            return self.emit(f"arith.constant {3 if given == '_' else given} : {kind}")
        shaped = SHAPED.match(kind)
        if not shaped:
            raise CannotRun(f"no inputs can be made for {kind}")
        family, _, element, suffix = shaped.groups()
        dims = SHAPED.match(kind if given == "_" else given).group(2).replace("?", str(DEFAULT_EXTENT))
        space = re.search(r"(?:^|, )(\d+)$", suffix or "") if family == "memref" else None
        static = f"memref<{dims}{element}{', ' + space.group(1) if space else ''}>"
        buffer = self.emit(f"memref.alloc() : {static}")
        ivs = self.open_loops([self.index(int(n)) for n in dims.split("x")[:-1]])
        self.lines.append(f"memref.store {self.noise(ivs, element, seed)}, {buffer}[{', '.join(ivs)}] : {static}")
        self.lines.append("}" * len(ivs))
        if family == "vector":
            origin = ", ".join([self.index(0)] * len(ivs))
            padding = self.noise([], element, seed)
            return self.emit(f"vector.transfer_read {buffer}[{origin}], {padding} : {static}, {kind}")
        if family == "tensor":
            tensor = f"tensor<{dims}{element}>"
            buffer = self.emit(f"bufferization.to_tensor {buffer} restrict writable : {static} to {tensor}")
            static = tensor
        return buffer if static == kind else self.emit(f"{family}.cast {buffer} : {static} to {kind}")

    def show(self, value: str, kind: str) -> None:
        if SCALAR.match(kind):
            if "f" in kind:
                wide = value if kind == "f64" else self.emit(f"arith.extf {value} : {kind} to f64")
                value, kind = self.emit(f"arith.bitcast {wide} : f64 to i64"), "i64"
                self.lines.append("func.call @printComma() : () -> ()")  # marks the line as a float's bits
            self.lines.append(f"vector.print {value} : {kind}")
            return
        shaped = SHAPED.match(kind)
        if not shaped:
            raise CannotRun(f"cannot print {kind}")
        family, dims, element, _ = shaped.groups()
        rank = dims.count("x")
        if family == "vector":
            buffer = self.emit(f"memref.alloc() : memref<{dims}{element}>")
            origin = ", ".join([self.index(0)] * rank)
            self.lines.append(f"vector.transfer_write {value}, {buffer}[{origin}] : {kind}, memref<{dims}{element}>")
            return self.show(buffer, f"memref<{dims}{element}>")
        extents = [self.emit(f"memref.dim {value}, {self.index(d)} : {kind}") for d in range(rank)]
        self.lines += [f"vector.print {extent} : index" for extent in extents]
        ivs = self.open_loops(extents)
        self.show(self.emit(f"memref.load {value}[{', '.join(ivs)}] : {kind}"), element)
        self.lines.append("}" * rank)

    def call(self, call: Call) -> None:
        """Call the bufferized function: a tensor of the original is a memref here."""
        inputs, results = (
            [kind.replace("tensor<", "memref<") for kind in kinds] for kinds in (call.inputs, call.results)
        )
        values = [self.argument(*pair, seed) for seed, pair in enumerate(zip(inputs, call.given, strict=False))]
        op = f"func.call @{call.name}({', '.join(values)}) : ({', '.join(inputs)}) -> ({', '.join(results)})"
        name = f"%r{len(self.lines)}"
        self.lines.append(f"{name}:{len(results)} = {op}" if results else op)
        shown = [(f"result {n}", f"{name}#{n}", kind) for n, kind in enumerate(results)]
        shown += [
            (f"argument {n}", value, kind)
            for n, (value, kind) in enumerate(zip(values, call.inputs, strict=False))
            if kind.startswith("memref")
        ]
        for label, value, kind in shown:
            self.lines.append(f'vector.print str "@{call.name}({", ".join(call.given)}) {label}\\n"')
            self.show(value, kind)


def _reading(initial: dict[str, str], line: str) -> str:
    """The line with each shared_out replaced by its initial value, except as the destination of an insertion."""
    written = re.search(r'parallel_insert_slice"\([^,]+, ()', line)
    destination = written.start(1) if written else -1
    return re.sub(r"%\w+", lambda use: use[0] if use.start() == destination else initial.get(use[0], use[0]), line)


def without_races(generic: str) -> str:
    """Make each scf.forall iteration read its shared_outs as they were at the start, so that a race shows."""
    lines = generic.splitlines()
    for at in range(len(lines)):
        loop = re.match(r'( *).*"scf\.forall"\((.*?)\) <.*operandSegmentSizes = array<i32: .*?(\d+)>', lines[at])
        if not loop or loop[3] == "0":
            continue
        count = int(loop[3])
        initial = dict(zip(re.findall(r"(%\w+):", lines[at + 1])[-count:], loop[2].split(", ")[-count:], strict=False))
        for inner in range(at + 2, len(lines)):
            if lines[inner].startswith(loop[1] + "})"):
                break
            lines[inner] = _reading(initial, lines[inner])
    return "\n".join(lines)


def decomposed(module: str) -> str:
    """Without the Linalg ops that no pass of MLIR lowers."""
    if not re.search(r"linalg\.(softmax|pack|unpack)", module):
        return module
    with tempfile.NamedTemporaryFile("w", suffix=".mlir") as script:
        script.write(DECOMPOSE)
        script.flush()
        library = f"--transform-preload-library=transform-library-paths={script.name}"
        return upstream.opt(module, library, "--transform-interpreter")


def bufferized(source: str) -> str:
    """With copy-before-write, MLIR 22 crashes or hangs at random on a call that passes a tensor, so leave none."""
    module = upstream.opt(without_races(upstream.generic(source)), "--test-transform-dialect-erase-schedule")
    module = decomposed(module)
    if re.search(r"\bcall @.*tensor<", module):
        module = upstream.opt(module, "--inline")
    if re.search(r"\bcall @.*tensor<", module):
        raise upstream.Failed("a call that passes a tensor cannot be inlined")
    return upstream.opt(module, *TO_BUFFERS, "--mlir-print-local-scope")


def execute(source: str, calls: list[Call], positive: bool) -> list[str]:
    driver = Driver(positive)
    for call in calls:
        driver.call(call)
    module = bufferized(source)
    end = re.search(r"^\}", module, re.M).start()
    declaration = "" if "@printComma(" in module else "func.func private @printComma()\n"
    entry = "func.func @same_result_entry() {\n" + "\n".join(driver.lines) + "\nreturn\n}\n"
    module = module[:end] + declaration + entry + module[end:]
    module = upstream.opt(module, *TO_LOOPS, "--generate-runtime-verification=verbose-level=0", *TO_LLVM)
    libraries = ",".join(map(upstream.library, ["mlir_c_runner_utils", "mlir_runner_utils"]))
    runner = [
        upstream.tool("mlir-runner"),
        "-O0",
        "-e",
        "same_result_entry",
        "--entry-point-result=void",
        f"--shared-libs={libraries}",
    ]
    return [line for line in upstream.run(runner, module).splitlines() if line]


def number(line: str) -> float | str:
    return struct.unpack("d", struct.pack("q", int(line[2:])))[0] if re.match(r", -?\d+$", line) else line


def mostly_finite(lines: list[str]) -> bool:
    floats = [value for value in map(number, lines) if isinstance(value, float)]
    return 2 * sum(map(math.isfinite, floats)) >= len(floats)


def close(a: float | str, b: float | str) -> bool:
    if isinstance(a, float) and isinstance(b, float):
        return math.isclose(a, b, rel_tol=1e-5, abs_tol=1e-6) or (math.isnan(a) and math.isnan(b))
    return a == b


def baseline(source: str, calls: list[Call]) -> tuple[list[str], bool]:
    """What the module prints, and whether it needed positive inputs (as variances and logarithms do)."""
    for positive in (False, True):
        try:
            printed = execute(source, calls, positive)
        except upstream.Failed as failure:
            reason = str(failure)
            continue
        if mostly_finite(printed):
            return printed, positive
        reason = "most results are NaN or infinite, so agreement would prove little"
    raise CannotRun(reason)


def difference(before: str, after: str) -> str | None:
    """How `after` behaves unlike `before`, or None if every result and buffer agrees."""
    try:
        calls = calls_of(before)
    except upstream.Failed as failure:
        raise CannotRun(str(failure)) from None
    expected, positive = baseline(before, calls)
    try:
        actual = execute(after, calls, positive)
    except upstream.Failed as failure:
        return f"the second module fails: {failure}"
    place, start = "output", 0
    for at, (want, got) in enumerate(zip(map(number, expected), map(number, actual), strict=False)):
        if not close(want, got):
            return f"{place}, printed item {at - start}: {want} became {got}"
        if str(want).startswith("@"):
            place, start = want, at
    return None if len(expected) == len(actual) else "the outputs differ in length"
