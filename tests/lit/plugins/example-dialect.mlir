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

// -----

// Types and attributes are read by their formats, so each is printed in one way. Those without one are kept as text.
// CHECK-LABEL: func.func @types_and_attributes(%arg0: !signal.other< 1 >)
// CHECK-NEXT:    signal.noise #signal.band<low = 20, high = 200> -> !signal.wave<8, tensor<2xf64>>
// CHECK-NEXT:    signal.noise #signal.band<low = 20> -> !signal.wave<8>
!pair = tensor<2xf64>
func.func @types_and_attributes(%x: !signal.other< 1 >) {
  %a = signal.noise #signal.band< high=200,low=0x14 > -> !signal.wave<8,!pair>
  %b = signal.noise #signal<band<low = 20>> -> !signal<wave< 8 >>
  return
}

// -----

// expected-error @below {{this band ends below its start}}
#own_check = #signal.band<low = 20, high = 2>

// -----

// expected-error @below {{#signal.band needs the parameter 'low'}}
#missing = #signal.band<high = 2>

// -----

// expected-error @below {{#signal.band gives 'low' twice}}
#twice = #signal.band<low = 2, low = 2>

// -----

// expected-error @below {{expected an integer, but found 'f32'}}
!misspelt = !signal.wave<f32>

// -----

// expected-error @below {{!signal.wave takes nothing more here}}
!too_long = !signal<wave<8> 9>

// -----

// expected-error @below {{needs its result to be a !signal.wave, but it is f32}}
%a = signal.noise #signal.band<low = 20> -> f32
