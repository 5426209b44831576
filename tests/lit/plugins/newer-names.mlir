// A plugin that is older than a built-in flag or pass may have a pass of the same name. It keeps working: the plugin's
// pass runs, and it does not take the next word as the flag would.

// RUN: pyopt --mlir-output-format --load-pass-plugin %S/Inputs/newer_names.py --run-reproducer=word=again \
// RUN:   --optimize -O=word=short --transform-interpreter %s 2>&1 | FileCheck %s

// CHECK:      warning: the plugin ran
// CHECK:      warning: the plugin ran again
// CHECK:      warning: the plugin ran{{$}}
// CHECK:      warning: the plugin ran short
// CHECK:      warning: the plugin ran{{$}}
// CHECK:      {{^}}module @mine
module @mine {}
