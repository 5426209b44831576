"""The passes for transform scripts."""

from pyopt.pipeline.manager import ManagingPass
from pyopt.pipeline.passes import Pass

PASSES = (
    ManagingPass(
        "transform-interpreter",
        "Run the transform script in the input, or in a library, on the rest of the input.",
        "pyopt.pipeline.scripts:interpret",
        {
            "entry-point": "The named sequence to start at.",
            "distinct-operands": "Take it that function arguments do not overlap where one Linalg op uses them.",
            "debug-payload-root-tag": "Run on the op that has this string as its transform.target_tag.",
            "debug-bind-trailing-args": "The entry point's other arguments: ops by name, ^ for their results, or #4;8.",
            "disable-expensive-checks": "Does nothing, since checking handles costs little here.",
        },
    ),
    ManagingPass(
        "transform-preload-library",
        "Read named sequences for --transform-interpreter from other files.",
        "pyopt.pipeline.scripts:preload",
        {"transform-library-paths": "Files, or folders of .mlir files."},
    ),
    Pass(
        "test-transform-dialect-erase-schedule",
        "Erase the transform scripts, and leave the program.",
        "pyopt.transforms.transform_interpreter.erase_schedule",
    ),
)
