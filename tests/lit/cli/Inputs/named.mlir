#both = loc("named"("f.py":3:4))
func.func @f(%a: f32 loc("alpha"), %b: f32 loc("2 é!"("x.py":1:2)), %n: index loc(#both), %m: memref<?xf32> loc("arg5")) -> f32 {
  %c = arith.constant 1.0 : f32 loc("cee")
  %d = arith.constant dense<[1, 2, 3]> : tensor<3xi8> loc(callsite("callee"("a.py":1:1) at "b.py":2:2))
  %e = arith.constant dense<[true, false, true]> : tensor<3xi1> loc(callsite("a.py":1:1 at "b.py":2:2 to :9))
  %0 = arith.addf %a, %b : f32 loc("alpha")
  %1:2 = "my.two"() {few = sparse<[[0], [1]], [1, 2]> : tensor<4xi8>, same = dense<1> : tensor<4xi8>} : () -> (f32, f32) loc(#both)
  %2 = arith.addf %a, %b : f32 loc(fused<"how">["p.py":1:1, "q"])
  %3 = arith.constant 2.0 : f32 loc("")
  %4:4 = memref.extract_strided_metadata %m : memref<?xf32> -> memref<f32>, index, index, index loc("parts")
  %5 = scf.for %i = %n to %n step %n iter_args(%x = %a) -> f32 {
    %y = arith.mulf %x, %x : f32 loc(unknown)
    scf.yield %y : f32
  } loc("loop")
  cf.br ^next(%a : f32)
^next(%z: f32 loc("zed")):
  return %z : f32
}
func.func @g(%a: f32 loc("alpha")) {
  %c = arith.constant 1.0 : f32
  %d = arith.addf %c, %c : f32
  return
}
