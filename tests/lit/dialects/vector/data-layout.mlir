// An index has 64 bits, unless a data layout, which only the dlti dialect can read, may say otherwise.
// RUN: pyopt %s --split-input-file --verify-diagnostics | FileCheck %s

// CHECK: vector.bitcast %arg0 : vector<3xindex> to vector<3xi32>
module attributes {dlti.dl_spec = #dlti.dl_spec<index = 32 : i64>} {
  func.func @narrow(%indices: vector<3xindex>) {
    %words = vector.bitcast %indices : vector<3xindex> to vector<3xi32>
    return
  }
}

// -----

func.func @wide(%indices: vector<3xindex>) {
  // expected-error @below {{cannot turn rows of 192 bits into rows of 96}}
  %words = vector.bitcast %indices : vector<3xindex> to vector<3xi32>
  return
}
