// mlir-opt reads case values as 64 bits, so a switch with a wider one is printed in generic form.
// RUN: pyopt %s | FileCheck %s

// CHECK: "cf.switch"(%arg0)[^bb1, ^bb1] {{.*}}case_values = dense<-1> : vector<1xi128>
func.func @wide(%n: i128) {
  cf.switch %n : i128, [default: ^done, -1: ^done]
^done:
  return
}
