"""Bytecode holds all that text does, passes to and from mlir-opt, and is refused in few words when it is broken."""

import random
import re
import subprocess
import tracemalloc

import pytest

import pyopt
from pyopt.bytecode.layout import NEWEST, AttributeCode
from pyopt.bytecode.stream import Cursor, Emitter
from pyopt.ir.attributes import UNIT, ArrayAttr
from tests.support import samples, upstream

needs_mlir = pytest.mark.skipif(not upstream.INSTALLED, reason="needs mlir-opt-22")

EVERY_KIND = """
#place = loc("model.py":3:7)
module @outer attributes {
  my.numbers = [1 : i1, -3 : i7, 200 : ui8, -5 : i32, -1 : i128, 18446744073709551616 : i100, 2.5 : f16, 1.5 : f80, 0.5 : f8E5M2],
  my.arrays = [array<i1: true, false>, array<i32: -1, 2>, array<f64: 0.25>, array<i64>],
  my.dense = [dense<true> : tensor<20xi1>, dense<[true, false, true]> : tensor<3xi1>, dense<> : tensor<0xi1>,
              dense<[1.0, 2.0]> : vector<2xf32>, dense<(1, 2)> : tensor<4xcomplex<i8>>, dense<["a", "b"]> : tensor<2x!my.text>,
              sparse<[[0, 1]], [7]> : tensor<2x2xi32>, dense_resource<weights> : tensor<2xi16>, dense_resource<absent> : tensor<2xi8>],
  my.others = [unit, "caf\\C3\\A9\\FF\\00", "typed" : i32, @a, @a::@b, distinct[0]<1>, distinct[0]<1>, distinct[1]<1>, #my.thing<"x">],
  my.types = [none, index, tuple<bf16, f128>, vector<[4]x2xi8>, tensor<*xf64>, tensor<?xi8, "code">, memref<*xi8, 1>,
              memref<*xi8>, memref<2x?xsi16, strided<[?, 1]>, 3>, (i1) -> (),
              !quant.uniform<i8<-127:127>:f32, 5.000000e-01:3>, !quant.uniform<u8:f32:1, {2.000000e+00:120,2.500000e-01}>,
              !quant.any<i8:f32>, !quant.any<u4>, !quant.calibrated<f32<-1.000000e+00:2.000000e+00>>]
} {
  "my.graph"() <{size = 3}> ({
    %early = "my.use"(%late) : (i32) -> i32 loc(callsite("f"(#place) at fused<"why">[#place, "b.py":1:2 to 3:4]))
    %late = "my.use"(%early) : (i32) -> i32 loc(fused[#place, "b.py":1:2 to :9])
  }, {}) : () -> () loc(unknown)
  func.func @f(%flag: i1 loc(#place), %n: index loc(unknown)) -> index {
    cf.cond_br %flag, ^last(%n : index), ^middle
  ^last(%result: index):
    return %result : index
  ^middle:
    %buffer = memref.alloca(%n) {alignment = 8} : memref<?xindex>
    %at = affine.linearize_index disjoint [%n, %n] by (4, 4) : index
    %loaded = memref.load %buffer[%at] : memref<?xindex>
    cf.br ^last(%loaded : index)
  }
}
{-#
  dialect_resources: { builtin: { weights: "0x0800000001000200" } },
  external_resources: { tool: { flag: true, name: "text", blob: "0x01000000FF" } }
#-}
"""  # noqa: E501


def whole_text(module):
    return module.to_text(generic=True, debug_info=True)


def through_mlir(data, *flags):
    command = [upstream.tool("mlir-opt"), "--allow-unregistered-dialect", *flags]
    return subprocess.run(command, input=data, capture_output=True, check=True).stdout


def error_of(data):
    with pytest.raises(pyopt.DiagnosticError) as caught:
        pyopt.parse(data, "in.mlirbc")
    return str(caught.value.diagnostic)


@pytest.mark.parametrize("number", [0, 127, 128, 2**14, 2**56 - 1, 2**56, 2**64 - 1])
def test_numbers_of_every_length(number):
    out = Emitter()
    out.number(number)
    data = memoryview(b"".join(out.finished()))
    cursor = Cursor(data, 0, len(data))
    assert (cursor.number(), cursor.is_done) == (number, True)


def test_every_kind_of_attribute_comes_back_whole():
    module = pyopt.parse(EVERY_KIND)
    assert whole_text(pyopt.parse(module.to_bytecode())) == whole_text(module)


def test_our_samples_come_back_whole():
    refused, form = 0, {"generic": True, "debug_info": True, "local_scope": True}
    # A distinct attribute inside one of another dialect is a limit that docs/bytecode.md states.
    for text in [text for text in samples.valid_chunks() if not re.search(r"#\w+\.\w+<.*distinct", text)]:
        module = pyopt.parse(text)
        try:
            data = module.to_bytecode()
        except pyopt.DiagnosticError as error:
            assert "does not know how MLIR stores its properties" in error.diagnostic.message
            refused += 1
        else:
            assert pyopt.parse(data).to_text(**form) == module.to_text(**form)
    assert refused < 10


@needs_mlir
def test_mlir_reads_ours():
    flags = "--mlir-print-op-generic", "--mlir-print-debuginfo"
    ours = pyopt.parse(EVERY_KIND, "<stdin>").to_bytecode()
    assert through_mlir(ours, *flags) == through_mlir(EVERY_KIND.encode(), *flags)


@needs_mlir
@pytest.mark.parametrize("version", range(NEWEST + 1))
def test_we_read_each_version_that_mlir_writes(version):
    # Versions before 5 have no properties.
    text = EVERY_KIND if version >= 5 else EVERY_KIND.replace("<{size = 3}>", "").replace(" disjoint", "")
    theirs = through_mlir(text.encode(), "--emit-bytecode", f"--emit-bytecode-version={version}")
    assert whole_text(pyopt.parse(theirs)) == whole_text(pyopt.parse(text, "<stdin>"))


@needs_mlir
def test_what_only_another_dialect_can_decode_is_named():
    op = through_mlir(b"%size = shape.const_size 3", "--emit-bytecode")
    assert "'shape.const_size' stores its properties in a way that only its dialect knows" in error_of(op)
    attribute = through_mlir(b'"my.op"() {file = #llvm.di_file<"a" in "b">} : () -> ()', "--emit-bytecode")
    assert "an attribute of the llvm dialect has an encoding that pyopt does not know" in error_of(attribute)


def test_a_newer_version_is_named():
    assert error_of(b"ML\xefR\x0f") == (
        "in.mlirbc:0:0: error: this is bytecode of version 7, which is newer than MLIR 22's version 6"
    )


def test_a_fault_is_located_where_the_op_came_from():
    module = pyopt.parse('func.func @f(%x: i32) -> i32 { return %x : i32 loc("op"("model.py":3:7)) }')
    [op] = pyopt.parse(module.to_bytecode()).walk("func.return")
    assert str(op.location) == "model.py:3:7"


def test_every_truncation_is_an_error():
    data = pyopt.parse(EVERY_KIND).to_bytecode()
    for size in range(4, len(data)):
        assert len(error_of(data[:size])) < 300


def test_mutations_give_a_module_or_a_short_error():
    chooser = random.Random(0)
    texts = [EVERY_KIND] * 10 + chooser.sample(samples.valid_chunks("hoisting/*.mlir"), 5)
    files, refused = [pyopt.parse(text).to_bytecode() for text in texts], 0
    for _ in range(1500):
        data = bytearray(chooser.choice(files))
        for _ in range(chooser.randint(1, 3)):
            at = chooser.randrange(4, len(data))
            data[at] = chooser.choice(
                [0, 0x80, 0xFF, chooser.randrange(256), (data[at] + 2) % 256, (data[at] - 2) % 256]
            )
        try:
            assert len(whole_text(pyopt.parse(bytes(data)))) < 1 << 20
        except pyopt.DiagnosticError as error:
            refused += 1
            assert len(error.diagnostic.message) < 1000
    assert 500 < refused < 1500


def module_with(attribute):
    module = pyopt.parse("module {}")
    module.op.set_attribute("my.value", attribute)
    return module


def test_an_attribute_that_doubles_at_each_level_is_refused():
    attribute = UNIT
    for _ in range(60):
        attribute = ArrayAttr([attribute, attribute])
    assert "longer than the input" in error_of(module_with(attribute).to_bytecode())


def test_an_attribute_that_holds_itself_is_refused():
    def array_of(number):
        out = Emitter()
        out.numbers(AttributeCode.ARRAY, 3, number, number, number)
        return b"".join(out.finished())

    data = module_with(ArrayAttr([UNIT] * 3)).to_bytecode()
    [unit] = [number for number in range(9) if array_of(number) in data]
    assert "not in a circle" in error_of(data.replace(array_of(unit), array_of(unit + 1)))


@pytest.mark.parametrize("spelling", ['dense<"0x{}"> : {}', "dense_resource<w> : {1}"])
def test_weights_are_copied_once(spelling):
    size = 16 << 20
    digits = random.Random(spelling).randbytes(size).hex().upper()
    text = f"%w = arith.constant {spelling.format(digits, f'tensor<{size}xi8>')}"
    data = pyopt.parse(text + f'{{-# dialect_resources: {{builtin: {{w: "0x01000000{digits}"}}}} #-}}').to_bytecode()
    tracemalloc.start()
    pyopt.parse(data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.4 * len(digits)
