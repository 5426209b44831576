// Values can be numbered through the whole module, or named after their locations.

// RUN: pyopt %S/Inputs/named.mlir --mlir-print-unique-ssa-ids | FileCheck %s --check-prefix=UNIQUE
// RUN: pyopt %S/Inputs/named.mlir --mlir-use-nameloc-as-prefix | pyopt --mlir-print-op-generic > %t
// RUN: pyopt %S/Inputs/named.mlir --mlir-print-op-generic | diff - %t
// RUN: pyopt %S/Inputs/named.mlir --mlir-use-nameloc-as-prefix | FileCheck %s --check-prefix=NAMED

// UNIQUE: @f(%arg1: f32,
// UNIQUE:   %1 = arith.addf %arg1, %arg2
// UNIQUE: @g(%arg0: f32)
// UNIQUE:   %0 = arith.addf %cst, %cst

// NAMED:      @f(%alpha: f32, %_2_C3A921: f32, %named: index, %arg5: memref<?xf32>)
// NAMED-NEXT:   %cee = arith.constant
// NAMED-NEXT:   %callee = arith.constant
// NAMED-NEXT:   %cst = arith.constant
// NAMED-NEXT:   %alpha_0 = arith.addf %alpha, %_2_C3A921
// NAMED-NEXT:   %named_1:2 = "my.two"
// NAMED-NEXT:   %q = arith.addf
// NAMED-NEXT:   %0 = arith.constant
// NAMED-NEXT:   %parts, %parts_2, %parts_3, %parts_4 = memref.extract_strided_metadata
// NAMED-NEXT:   %loop = scf.for %arg4 = %named to %named step %named iter_args(%arg5_5 = %alpha)
// NAMED:      ^bb1(%zed: f32):
// NAMED:      @g(%alpha: f32)
