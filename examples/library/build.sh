#!/bin/bash
# build.sh IN.mlir OUT.so [--threads]: compile a module on tensors to a shared library, with stock MLIR and LLVM 22.
# Nothing here tiles, fuses or vectorizes. With --threads, the scf.forall loops run on OpenMP's threads.
set -euo pipefail
input=$1 output=$2
llvm=$(dirname "$(realpath "$(command -v mlir-opt-22)")")/../lib
target=("--mtriple=$(cc -dumpmachine)" --mcpu=native)
forall=--scf-forall-to-for threads=() libraries=("$llvm"/libmlir_c_runner_utils.so.* -lm)
if [ "${3-}" = --threads ]; then
    # Each thread gets a memref.alloca_scope, which must be lowered while the loops in it are still structured.
    forall=--scf-forall-to-parallel threads=(--convert-scf-to-openmp --finalize-memref-to-llvm)
    libraries+=(-l:libomp.so.5)
fi

mlir-opt-22 "$input" --llvm-request-c-wrappers --convert-elementwise-to-linalg \
    --lower-vector-mask --lower-vector-multi-reduction --eliminate-empty-tensors --empty-tensor-to-alloc-tensor \
    --one-shot-bufferize="bufferize-function-boundaries allow-return-allocs-from-loops
                          function-boundary-type-conversion=identity-layout-map" \
    --canonicalize --cse --canonicalize "$forall" \
    --buffer-loop-hoisting --promote-buffers-to-stack --buffer-deallocation-pipeline \
    --convert-bufferization-to-memref --convert-linalg-to-loops --test-math-polynomial-approximation \
    --fold-memref-alias-ops --canonicalize --convert-vector-to-scf=full-unroll \
    --affine-expand-index-ops --expand-strided-metadata --lower-affine --arith-expand \
    --convert-vector-to-llvm="vector-contract-lowering=outerproduct vector-transpose-lowering=shuffle1d" \
    "${threads[@]}" --convert-scf-to-cf --convert-math-to-llvm --convert-math-to-libm --convert-to-llvm \
    --reconcile-unrealized-casts |
    mlir-translate-22 --mlir-to-llvmir |
    opt-22 -O3 "${target[@]}" |
    llc-22 -O3 "${target[@]}" --relocation-model=pic --filetype=obj -o "$output.o"
cc -shared "$output.o" "${libraries[@]}" "-Wl,-rpath,$llvm" -o "$output"
rm "$output.o"
