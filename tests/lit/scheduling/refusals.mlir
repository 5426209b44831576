// A loop that cannot be peeled or unrolled as asked stays as it is, and the reason is given.
// RUN: pyopt %s --load-pass-plugin=%S/Inputs/marked_steps.py --split-input-file --marked-steps --verify-diagnostics -o /dev/null

func.func @peel(%n: i8) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  // expected-warning @+1 {{not peeled: its step 4 divides its range}}
  scf.for %i = %c0 to %c8 step %c4 {} {peel}
  // expected-warning @+1 {{not peeled: it has no more than one iteration}}
  scf.for %i = %c0 to %c4 step %c8 {} {peel}
  // expected-warning @+1 {{not peeled: it has 1 dimension, so none is number 1}}
  scf.forall (%i) in (5) {} {peel = 1}
  // expected-warning @+1 {{not peeled: only scf.for and scf.forall are peeled, and this is 'affine.for'}}
  affine.for %i = 0 to 7 step 2 {} {peel}
  %three = arith.constant 3 : i8
  // expected-warning @+1 {{not peeled: its step is not positive, or its induction variable is unsigned or may wrap around}}
  scf.for %i = %three to %n step %three : i8 {} {peel}
  %high = arith.constant 200 : i8
  // expected-warning @+1 {{is unsigned or may wrap around}}
  scf.for unsigned %i = %three to %high step %three : i8 {} {peel}
  return
}

// -----

func.func @unroll(%n: index) {
  // expected-warning @+1 {{not unrolled: only scf.for and affine.for are unrolled, and this is 'scf.forall'}}
  scf.forall (%i) in (4) {} {unroll}
  // expected-warning @+1 {{not unrolled: the factor must be at least 1, but is 0}}
  affine.for %i = 0 to 4 {} {unroll = 0}
  // expected-warning @+1 {{not unrolled: it has no iterations}}
  affine.for %i = 4 to 4 {} {unroll}
  // expected-warning @+1 {{not unrolled: the number of its iterations is no constant; give a factor}}
  affine.for %i = 0 to %n {} {unroll}
  // expected-warning @+1 {{not unrolled: its body would have more than 100000 ops; use a smaller factor}}
  affine.for %i = 0 to 1000000000000 {} {unroll}
  // expected-warning @+1 {{not unrolled: a bound is a minimum or a maximum}}
  affine.for %i = 0 to min affine_map<()[n] -> (n, 8)>()[%n] {} {unroll = 2}
  %from = arith.constant -120 : i8
  %to = arith.constant 60 : i8
  %step = arith.constant 50 : i8
  // expected-warning @+1 {{not unrolled: 3 of its steps may not fit in i8}}
  scf.for %i = %from to %to step %step : i8 {} {unroll = 3}
  return
}
