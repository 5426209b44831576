"""What each op of a script does. Importing this package fills the table of handlers."""

from pyopt.transforms.transform_interpreter.ops import (  # noqa: F401
    control,
    finding,
    fusion,
    loops,
    showing,
    structured,
    tidying,
    tiling,
)
