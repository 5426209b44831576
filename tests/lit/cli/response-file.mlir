// A response file stands for its words, passes and the input included, and keeps its place among the others.

// RUN: echo "--cse '--canonicalize=top-down=false max-iterations=2'" > %t
// RUN: pyopt --licm @%t --symbol-dce --dump-pass-pipeline %s 2>&1 | FileCheck %s

// CHECK: any(licm,cse,canonicalize{top-down=false max-iterations=2},symbol-dce)
// CHECK: module @mine
module @mine {}
