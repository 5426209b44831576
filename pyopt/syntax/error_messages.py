"""The wording of syntax errors: what was expected, in words, and today's name for an old spelling."""

from __future__ import annotations

import re
from collections.abc import Iterable

from pyopt.ir.diagnostics import DiagnosticError, did_you_mean
from pyopt.ir.dialect import Registry
from pyopt.ir.locations import Location, Source

_IN_WORDS = {
    "$OP_START": "an op",
    "$VALUE": "a value such as %x",
    "$TYPE": "a type",
    "$ATTRIBUTE": "an attribute",
    "$INTEGER": "an integer",
    "$FLOAT": "a float",
    "$STRING": "a string",
    "$SYMBOL": "a symbol such as @name",
    "$BLOCK": "a block such as ^bb0",
    "$WORD": "a name",
    "$SHAPE": "a size followed by 'x'",
    "$ATTRIBUTE_ALIAS": "an alias definition",
    "$DICTIONARY": "an attribute dictionary",
}
_MOST_CHOICES = 8
_BINARY_WINDOW = 256

_RENAMED = {
    "arith.maxf": "arith.maximumf",
    "arith.minf": "arith.minimumf",
    "bufferization.to_memref": "bufferization.to_buffer",
    "divi_signed": "arith.divsi",
    "divi_unsigned": "arith.divui",
    "linalg.batch_matmul_transpose_a": "linalg.batch_matmul indexing_maps = [...]",
    "linalg.batch_matmul_transpose_b": "linalg.batch_matmul indexing_maps = [...]",
    "linalg.elemwise_binary": "linalg.elementwise",
    "linalg.elemwise_unary": "linalg.elementwise",
    "linalg.indexed_generic": "linalg.generic",
    "linalg.init_tensor": "tensor.empty",
    "linalg.matmul_transpose_a": "linalg.matmul indexing_maps = [...]",
    "linalg.matmul_transpose_b": "linalg.matmul indexing_maps = [...]",
    "linalg.pad_tensor": "tensor.pad",
    "linalg.tensor_collapse_shape": "tensor.collapse_shape",
    "linalg.tensor_expand_shape": "tensor.expand_shape",
    "math.abs": "math.absf",
    "memref.buffer_cast": "bufferization.to_buffer",
    "memref.tensor_load": "bufferization.to_tensor",
    "memref.tensor_store": "bufferization.materialize_in_destination",
    "remi_signed": "arith.remsi",
    "remi_unsigned": "arith.remui",
    "scf.foreach_thread": "scf.forall",
    "scf.foreach_thread.perform_concurrently": "scf.forall.in_parallel",
    "sexti": "arith.extsi",
    "subtensor": "tensor.extract_slice",
    "subtensor_insert": "tensor.insert_slice",
    "tensor.pack": "linalg.pack",
    "tensor.unpack": "linalg.unpack",
    "vector.extractelement": "vector.extract",
    "vector.insertelement": "vector.insert",
    "vector.splat": "vector.broadcast",
    "zexti": "arith.extui",
}
_OLD_SYNTAX = (
    (r"!\S+ = type\b", "!name = i32, without 'type'"),
    (r"\bmemref<[^<>]*\boffset ?:", "memref<4xf32, strided<[1], offset: 0>>"),
    (r"\bvector\.extract (?!.*\bfrom\b)", "vector.extract %v[0] : f32 from vector<4xf32>"),
    (r"\.expand_shape (?!.*\boutput_shape\b)", "expand_shape %t [[0, 1]] output_shape [2, %n] : ..."),
    (r"\.to_tensor (?!.* to )", "bufferization.to_tensor %m : memref<4xf32> to tensor<4xf32>"),
    (r"\bscf\.reduce ?\([^:]*\) *:", "scf.reduce(%x : f32) { ... }"),
)
"""What a line of an older MLIR looks like, and an example of what it has become."""
_WAYS_OUT = (
    "; give it in generic form, as `--mlir-print-op-generic` or Python's `print_generic_op_form=True` prints it, or "
    "define it in a plugin"
)
_OLD_SYNTAX_WINDOW = 300
_HEIRS_OF_STD = ("arith", "func", "cf", "memref", "math", "tensor", "builtin")
"""The dialects that took over the ops that were once written without a prefix."""


def unexpected(source: Source, expected: Iterable[str], consumed: int, start: int, end: int) -> DiagnosticError:
    """The error for the token at `start`, where the one before it ends at `consumed`."""
    text = source.text
    kinds = set(expected)
    token = re.compile(r'"[^"\n]{0,40}"?|[%^#!@]?[\w$.]{1,40}|->|.', re.DOTALL).match(text, start, end)
    found = "the input ends here" if token is None else f"found '{token[0]}'"
    hint = did_you_mean(token[0], _words(kinds)) if token and token[0][0].isalpha() else ""
    hint = _todays_syntax(text, consumed) or hint
    # Like mlir-opt, point at the line that was left unfinished, and not at the start of the next.
    is_unfinished = token is None or ("\n" in text[consumed:start] and not _wants_word(kinds))
    where = Location(source, consumed if is_unfinished else start)
    return DiagnosticError(where, f"expected {_choices(kinds)}, but {found}{hint}")


def _todays_syntax(text: str, offset: int) -> str:
    """A hint, if the line that could be read only as far as `offset` is in an old syntax."""
    before, after = text[max(offset - _OLD_SYNTAX_WINDOW, 0) : offset], text[offset : offset + _OLD_SYNTAX_WINDOW]
    line = before.rpartition("\n")[2] + after.partition("\n")[0]
    return next((f"; in MLIR 22 it is written like {today}" for old, today in _OLD_SYNTAX if re.search(old, line)), "")


def _wants_word(kinds: set[str]) -> bool:
    """Where an op, a name or an op's keyword is missing, the fault is what stands in its place, on whatever line."""
    if kinds & {"$OP_START", "$WORD", "$SYMBOL"}:
        return True
    return kinds != {"at"} and all(kind[0].isalpha() for kind in kinds - {"$DICTIONARY"})


def not_text(source: Source, offset: int, end: int) -> DiagnosticError | None:
    """A better error than the one at `offset`, where that one comes of a stray byte or of a binary file."""
    stray = re.compile("[\0\udc80-\udcff]").search(source.text, offset, min(offset + _BINARY_WINDOW, end))
    if stray is None:
        return None
    # Text in another encoding may have such bytes in the comments and strings that follow a real mistake.
    if re.search('["/]', source.text[offset : stray.start()]) and "\0" not in source.text[offset : stray.endpos]:
        return None
    byte = stray[0].encode("utf-8", "surrogateescape")[0]
    return DiagnosticError(
        Location(source, stray.start()), f"the input is not UTF-8 text: it has the byte 0x{byte:02X}"
    )


def _words(kinds: set[str]) -> list[str]:
    types = ["tensor", "memref", "vector", "complex", "tuple", "index"] if kinds & {"$TYPE", "$ATTRIBUTE"} else []
    attributes = ["dense", "affine_map", "affine_set", "array", "strided"] if "$ATTRIBUTE" in kinds else []
    return [*sorted(kind for kind in kinds if kind[0].isalpha()), *types, *attributes]


def _choices(kinds: set[str]) -> str:
    literals = [f"'{kind}'" for kind in sorted(kinds) if not kind.startswith("$") and kind != "{-#"]
    choices = [*literals, *(words for kind, words in _IN_WORDS.items() if kind in kinds)][:_MOST_CHOICES]
    return " or ".join(filter(None, [", ".join(choices[:-1]), *choices[-1:]])) or "nothing more"


def unknown_op(name: str, registry: Registry, is_generic: bool) -> str:
    """Why there is no op of this name, in custom form or in one of the registry's dialects."""
    prefix, _, mnemonic = name.partition(".")
    dialect = registry.dialect(prefix) if mnemonic else None
    if today := _todays_name(name, registry):
        return f"unknown op '{name}'; in MLIR 22 it is written '{today}'"
    if dialect is not None:
        if name in dialect.ops:
            return f"'{name}' has no custom syntax; write it in generic form"
        # The prefix is left out of the comparison, or any two short names would be near.
        is_near = did_you_mean(mnemonic, [known.partition(".")[2] for known in dialect.ops])
        hint = did_you_mean(name, dialect.ops) if is_near else ""
        if dialect.is_open:
            return f"cannot read the custom syntax of '{name}', which pyopt does not define{_WAYS_OUT}{hint}"
        remedy = "; --allow-unknown-ops keeps it as it is" if is_generic and not hint else ""
        return f"the {prefix} dialect has no op '{name}'{hint}{remedy}"
    if not mnemonic:
        return f"unknown op '{name}'{did_you_mean(name, ['return', 'call', 'module'])}"
    near = [f"{known}.{mnemonic}" for known in registry.names if did_you_mean(prefix, [known])]
    hint = did_you_mean(name, filter(registry.find, near))
    return (
        f"cannot read the custom syntax of '{name}', since pyopt does not define the {prefix} dialect{_WAYS_OUT}{hint}"
    )


def _todays_name(name: str, registry: Registry) -> str | None:
    bare = name.removeprefix("std.")
    heirs = [] if "." in bare else [f"{dialect}.{bare}" for dialect in _HEIRS_OF_STD]
    return _RENAMED.get(bare) or next((heir for heir in heirs if registry.find(heir)), None)
