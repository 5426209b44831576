// The flags for names, locations and constants give mlir-opt's bytes, and each tool runs the other's reproducer.

// REQUIRES: mlir
// DEFINE: %{flags} =
// DEFINE: %{compare} = mlir-opt-22 --allow-unregistered-dialect %S/Inputs/named.mlir %{flags} > %t \
// DEFINE:   && pyopt %S/Inputs/named.mlir %{flags} | diff - %t

// REDEFINE: %{flags} = --mlir-print-unique-ssa-ids --mlir-print-elementsattrs-with-hex-if-larger=1
// RUN: %{compare}
// REDEFINE: %{flags} = --mlir-use-nameloc-as-prefix --mlir-print-debuginfo
// RUN: %{compare}
// REDEFINE: %{flags} = --mlir-use-nameloc-as-prefix --mlir-print-op-generic --mlir-print-debuginfo --mlir-pretty-debuginfo
// RUN: %{compare}

// This file has no transform script, so that pass fails.
// RUN: not mlir-opt-22 %s --cse --transform-interpreter --mlir-pass-pipeline-crash-reproducer=%t.theirs
// RUN: not pyopt %s --cse --transform-interpreter --mlir-pass-pipeline-crash-reproducer=%t.ours
// RUN: not pyopt %t.theirs --run-reproducer --dump-pass-pipeline 2>&1 | FileCheck %s
// RUN: not mlir-opt-22 %t.ours --run-reproducer --dump-pass-pipeline 2>&1 | FileCheck %s

// CHECK: cse,
// CHECK: transform-interpreter
// CHECK: error: {{.*}}__transform_main
