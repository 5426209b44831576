"""Plugins: modules whose `PASSES` and `DIALECTS` are added to the built-in ones."""

from __future__ import annotations

import os
import re
import sys
import types
from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple

from pyopt.dialects import STANDARD
from pyopt.ir.dialect import Dialect, Registry
from pyopt.pipeline.options import options_of
from pyopt.pipeline.passes import Pass, PipelineError
from pyopt.pipeline.table import BUILT_IN, RESERVED
from pyopt.syntax.format import format_of

ENTRY_POINT_GROUP = "pyopt.plugins"


class Catalog(NamedTuple):
    """The passes and dialects that one run knows."""

    passes: Mapping[str, Pass]
    dialects: Registry

    def extended(self, passes: Iterable[Pass], dialects: Collection[Dialect], origin: str) -> Catalog:
        known = dict(self.passes)
        for definition in passes:
            if not re.fullmatch(r"\w[\w-]*", definition.name):
                raise PipelineError(f"{origin} has a pass '{definition.name}', which cannot be the name of a flag")
            holder = known.get(definition.name, definition)
            if holder != definition and (definition.name in RESERVED or holder is not BUILT_IN.get(definition.name)):
                raise PipelineError(f"{origin} has a pass '{definition.name}', but that name is taken")
            known[definition.name] = definition
            options_of(definition)  # So that a pass with unusable options fails here, where its origin is known.
        added = [dialect for dialect in dialects if dialect not in self.dialects.added]
        for dialect in added:
            if dialect.name in self.dialects.names and dialect.name not in self.dialects.on_demand:
                raise PipelineError(f"{origin} has a dialect '{dialect.name}', but that name is taken")
            for op in dialect.ops.values():
                if op.syntax is not None:
                    format_of(op)  # Likewise for a mistake in a format.
            for defined in dialect.types_and_attributes:
                defined.format  # noqa: B018
        return Catalog(known, self.dialects.extended(added) if added else self.dialects)


def load_catalog(files: Iterable[str] = ()) -> Catalog:
    """What is built in, what installed packages add, and what the Python files in `files` add."""
    catalog = Catalog(BUILT_IN, STANDARD)
    sources: dict[str, Any] = {f"installed plugin '{entry.name}'": entry for entry in _entry_points()}
    sources |= {f"plugin '{path}'": path for path in {os.path.realpath(path): path for path in files}.values()}
    for origin, source in sources.items():
        try:
            module = _run_file(source) if isinstance(source, str) else source.load()
            catalog = catalog.extended(*_contents(module, origin), origin)
        except PipelineError:
            raise
        except Exception as error:
            raise PipelineError(f"cannot load {origin}: {_describe(error, source)}") from error
    return catalog


def _entry_points() -> Iterable[Any]:
    if not any(_declares_plugins(folder or ".") for folder in sys.path):
        return ()
    from importlib.metadata import entry_points

    return entry_points(group=ENTRY_POINT_GROUP)


def _declares_plugins(folder: str) -> bool:
    """A quick look, since importlib.metadata takes longer to import than a small file takes to process."""
    for name in os.listdir(folder) if os.path.isdir(folder) and os.access(folder, os.R_OK) else ():
        path = f"{folder}/{name}/entry_points.txt"
        if name.endswith((".dist-info", ".egg-info")) and os.access(path, os.R_OK):
            with open(path, "rb") as file:
                if ENTRY_POINT_GROUP.encode() in file.read():
                    return True
    return False


def _run_file(path: str) -> types.ModuleType:
    if path.endswith((".so", ".dylib", ".dll")):
        raise PipelineError(f"cannot load '{path}': a plugin for pyopt is a Python file, not a shared library")
    with open(path, "rb") as file:
        code = compile(file.read(), path, "exec", dont_inherit=True)
    # Annotations are resolved through sys.modules. No import can name, and so be shadowed by, a path.
    module = sys.modules[os.path.realpath(path)] = types.ModuleType(os.path.realpath(path))
    module.__file__ = path
    exec(code, module.__dict__)
    return module


def _contents(module: object, origin: str) -> tuple[list[Pass], list[Dialect]]:
    passes, dialects = list(getattr(module, "PASSES", ())), list(getattr(module, "DIALECTS", ()))
    if not passes and not dialects:
        raise PipelineError(f"{origin} defines neither PASSES nor DIALECTS")
    if not all(isinstance(item, Pass) for item in passes) or not all(isinstance(item, Dialect) for item in dialects):
        raise PipelineError(f"{origin} must make PASSES a list of pyopt.Pass, and DIALECTS a list of pyopt.Dialect")
    return passes, dialects


def _describe(error: Exception, source: object) -> str:
    import traceback

    if isinstance(error, OSError) and error.filename == source:
        return error.strerror or str(error)
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == source]
    return f"{type(error).__name__}: {error}{f' (line {lines[-1]})' if lines else ''}"
