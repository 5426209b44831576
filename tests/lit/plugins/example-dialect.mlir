// A dialect in a user's own file gets custom syntax and checks from its op definitions alone.

// RUN: pyopt %s --load-dialect-plugin=%examples/signal_dialect.py --split-input-file --verify-diagnostics \
// RUN:   --verify-roundtrip | FileCheck %s

// CHECK-LABEL: func.func @echo
// CHECK-NEXT:    %[[LATE:.*]] = signal.delay %arg0 by 3 : tensor<8xf32>
// CHECK-NEXT:    signal.play %arg0 : tensor<8xf32>
// CHECK-NEXT:    signal.play %[[LATE]] on @left : tensor<8xf32>
func.func @echo(%x: tensor<8xf32>) {
  %late = signal.delay %x by 3 : tensor<8xf32>
  signal.play %x : tensor<8xf32>
  "signal.play"(%late) <{channel = "left"}> : (tensor<8xf32>) -> ()
  return
}

// -----

func.func @own_check(%x: tensor<8xf32>) {
  // expected-error @below {{'signal.delay' op cannot look into the future}}
  %early = signal.delay %x by -1 : tensor<8xf32>
  return
}

// -----

func.func @derived_check(%x: tensor<8xi32>) {
  // expected-error-re @below {{'signal.play' op {{.*}}tensor<8xi32>}}
  signal.play %x : tensor<8xi32>
  return
}
