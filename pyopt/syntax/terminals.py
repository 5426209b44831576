"""Which of the grammar's terminals a piece of text could be. The lexer chooses among them by the parser's state."""

from __future__ import annotations

from typing import Final

from pyopt.syntax.lalr import END, OP_START
from pyopt.syntax.rows import Rows
from pyopt.syntax.tokens import NUMBER, RESULTS, SPACE, SUFFIX, VALUE, WORD, is_scalar_type, pattern

_SHORTEST: Final = rf'{WORD}|->|::|\#-}}|{NUMBER}|[#!^]{SUFFIX}|@{WORD}|@"|{{-\#|.|\Z'

SHORTEST_TOKEN: Final = pattern(rf"{SPACE}({VALUE}|{_SHORTEST})")
"""The least text that any token at this place has. That of a string is its opening quote."""

# Where a type or an attribute usually ends. A wrong extent is harmless, since a text is remembered only if its parse
# ended at the same place. But these must not match where the text that follows could extend what they match.
_ANGLED: Final = r'<(?:[^<>"-]++|->?|<[^<>"]*+>)*+>'
_RESULT_TYPES: Final = rf"(?:\([^()]*+\)(?!{SPACE}->)|!?[\w$.-]++(?:{_ANGLED}|(?!<)))"
_IN_BRACES: Final = r'(?:[^{}"]++|"[^"]{0,200}+"|\{[^{}"]*+\})*+\}'

WHOLE: Final[dict[str, tuple[str, str]]] = {
    "$TYPE": ("type", rf"(?:\([^()]*+\) -> )?{_RESULT_TYPES}"),
    "$ATTRIBUTE": (
        "attribute",
        rf'\{{{_IN_BRACES}|(?:\[[^]["]*+\]|\[(?:"\w*+"(?:, )?)++\]|"[^"]{{0,200}}+"|#?[\w$.+-]++(?:{_ANGLED}|(?!<)))'
        rf"(?: : \w++(?!<))?(?!{SPACE}:)",
    ),
    "$DICTIONARY": ("dictionary", rf"\{{{_IN_BRACES}"),
    "$LOCATION": ("trailing_location", r"loc\([^()]*+\)"),
}
"""For each token that is made by a parse of its own: its start rule, and its usual extent."""

_GENERIC_NAME: Final = r'"\w++\.[\w.]*+"(?=\()'
_INTEGER_LIST: Final = r"\[(?:\d{1,18}+(?:, |(?=\]))){1,16}+(?<! )\]"
_WHOLE_LEXEMES: Final = "|".join(
    [
        rf"(?:tensor|memref|vector|array|affine_map|!{SUFFIX}){_ANGLED}",
        rf"\([^()%]*+\) -> {_RESULT_TYPES}",
        rf"\{{(?=\w){_IN_BRACES}",
        _INTEGER_LIST,
        _GENERIC_NAME,
        # Only in a list is it plain that no `: type` follows these.
        rf'(?:"\w{{0,200}}+"|#{SUFFIX}{_ANGLED})(?=[],}}])',
        # A name must not pass for an alias where a body follows it.
        rf"[#!]{SUFFIX}<",
    ]
)

LEXEME: Final = pattern(
    rf"[ \t\r\n]*+(?://[^\r\n]*+{SPACE}|)"  # The same as SPACE, but quicker where there is no comment.
    rf"(?:([]),<>=]|:(?!:)|(?!%)(?:{_WHOLE_LEXEMES}|{_SHORTEST})|%(?![\w$.-]))"
    rf"|(%{SUFFIX}) = ([a-z]\w*+\.[\w$.]*+|{_GENERIC_NAME})|({VALUE})(?:(?= : [a-z!])()|))"
)
"""Group 1 is a whole type or attribute in its usual spelling, or else the shortest token. Groups 2 and 3 are the two
names of `%a = dialect.op`. Group 4 is any other value, and the empty group 5 says that a type follows it."""

_PLAIN_NUMBER: Final = r"\s*+-?\d{1,50}+(?:\.\d{0,50}+(?:[eE][-+]?\d{1,9}+)?)?\s*+"
_ALIAS_DEFINITION: Final = rf"[#!]{SUFFIX}{SPACE}="
_OF_A_DIALECT: Final = rf"[#!](?:{SUFFIX}<|(?!\d)[\w$-]*+\.)"

CONDITIONS: Final[dict[str, str]] = {
    OP_START: rf'[A-Za-z_]|{RESULTS}|"(?:[^"\\\n]++|\\.)*+"{SPACE}\(',
    "$SHAPE": rf"(?:(?:\d++|[?*]|\[{SPACE}\d++{SPACE}\]){SPACE}x{SPACE})++",
    "$NUMBER_ROW": rf"\[{_PLAIN_NUMBER}(?:,{_PLAIN_NUMBER})*+\]",
    "$INTEGER_LIST": _INTEGER_LIST,
    "$HEX_STRING": '"0x',
    "$ATTRIBUTE_ALIAS": _ALIAS_DEFINITION,
    "$TYPE_ALIAS": _ALIAS_DEFINITION,
    "$DIALECT_ATTRIBUTE": _OF_A_DIALECT,
    "$DIALECT_TYPE": _OF_A_DIALECT,
}
"""For the kinds that their shortest token does not settle: what the text must start with."""

_BY_TEXT: Final[dict[str, tuple[str, ...]]] = {
    "(": ("(", "$TYPE", "$ATTRIBUTE", END),
    "[": ("$SHAPE", "$NUMBER_ROW", "$INTEGER_LIST", "[", "$ATTRIBUTE", END),
    "{": ("{", "$DICTIONARY", "$ATTRIBUTE", END),
    "-": ("-", "$ATTRIBUTE", END),
    "?": ("$SHAPE", "?", END),
    "*": ("$SHAPE", "*", END),
    '"': ("$HEX_STRING", OP_START, "$STRING", "$ATTRIBUTE", END),
    "": ("$END_OF_FILE", END),
    **{mark: (mark, END) for mark in ("->", "::", "#-}", "{-#", *"])}<>,:=+")},
}
_BY_SIGIL: Final[dict[str, tuple[str, ...]]] = {
    "%": (OP_START, "$VALUE", END),
    "^": ("$BLOCK", END),
    "@": ("$SYMBOL", "$ATTRIBUTE", END),
    "#": ("$ATTRIBUTE_ALIAS", "$DIALECT_ATTRIBUTE", "$ATTRIBUTE_NAME", "$ATTRIBUTE", END),
    "!": ("$TYPE_ALIAS", "$DIALECT_TYPE", "$TYPE_NAME", "$TYPE", "$ATTRIBUTE", END),
}


def candidates(shortest: str, rows: Rows) -> tuple[str, ...]:
    """The kinds that a token which starts with this text could be, best first. A literal's kind is its own text."""
    if shortest in _BY_TEXT:
        return _BY_TEXT[shortest]
    first = shortest[0]
    if first in _BY_SIGIL and len(shortest) > 1:
        return _BY_SIGIL[first]
    if first in "0123456789-":
        literal = (shortest,) if len(shortest) == 1 else ()
        # After an operand, the `-1` of `%i -1` is a subtraction.
        sign = ("-",) if first == "-" else ()
        return "$SHAPE", *literal, "$FLOAT" if "." in shortest else "$INTEGER", "$ATTRIBUTE", *sign, END
    if not first.isascii() or not (first.isalpha() or first == "_"):
        return shortest, END
    if "." in shortest:
        return shortest, OP_START, "$WORD", END
    if shortest in rows.first("type"):
        return shortest, "$WORD", "$TYPE", "$ATTRIBUTE", END
    if is_scalar_type(shortest):
        return shortest, "$WORD", "$SCALAR_TYPE", "$TYPE", "$ATTRIBUTE", END
    if shortest in rows.first("attribute"):
        return shortest, *(("$LOCATION",) if shortest == "loc" else ()), "$WORD", "$ATTRIBUTE", END
    return shortest, "$WORD", OP_START, END
