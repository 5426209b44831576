// Each part stands alone, a bad one does not stop the rest, and lines keep their numbers.

// RUN: not pyopt %s -split-input-file 2>&1 | FileCheck %s
// RUN: not pyopt %s --split-input-file --output-split-marker=CUT 2>/dev/null | FileCheck %s --check-prefix=CUT
// RUN: echo 'module @a {} ;; module @b {}' | pyopt --split-input-file=';;' | FileCheck %s --check-prefix=OWN

#alias = 1 : i32
func.func private @same_name() attributes {x = #alias}

// -----

func.func private @bad() attributes {x = #alias}

// -----

func.func private @same_name(i1)

// CHECK:      func.func private @same_name() attributes {x = 1 : i32}
// CHECK:      {{^// -{5}$}}
// CHECK-NEXT: split-input-file.mlir:12:42: error: {{.*}}#alias
// CHECK:      {{^// -{5}$}}
// CHECK-NEXT: module {
// CHECK-NEXT:   func.func private @same_name(i1)

// CUT:      @same_name()
// CUT:      {{^CUT$}}
// CUT-NEXT: {{^CUT$}}
// CUT-NEXT: module {

// OWN:      {{^}}module @a {
// OWN:      {{^// -{5}$}}
// OWN-NEXT: {{^}}module @b {
