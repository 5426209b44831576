// A pair stays unless the next extraction is sure to give back what was inserted, and nothing else needs the update.
// RUN: pyopt %s --loop-invariant-subset-hoisting --explain --verify-diagnostics -o /dev/null
// RUN: pyopt %s --loop-invariant-subset-hoisting --explain=json -o /dev/null 2>&1 | FileCheck %s

// A sliding read sees the updated elements.
// CHECK: "code": "subsets-overlap"
// CHECK-NEXT: "code": "subsets-overlap"
func.func @overlap(%T: tensor<8xi32>) -> tensor<8xi32> {
  %r = affine.for %i = 0 to 4 iter_args(%t = %T) -> tensor<8xi32> {
    // expected-remark@+1 {{not hoisted: tensor.extract_slice may read some of the same elements}}
    %fixed = tensor.extract_slice %t[2] [4] [1] : tensor<8xi32> to tensor<4xi32>
    // expected-note@+2 {{this subset is not proved to lie apart}}
    // expected-note@+1 {{this subset is not proved to lie apart}}
    %sliding = tensor.extract_slice %t[%i] [4] [1] : tensor<8xi32> to tensor<4xi32>
    // expected-remark@+1 {{not hoisted: tensor.extract_slice may read some of the same elements}}
    %next = tensor.insert_slice %sliding into %t[2] [4] [1] : tensor<4xi32> into tensor<8xi32>
    affine.yield %next : tensor<8xi32>
  }
  return %r : tensor<8xi32>
}

// Another op reads the whole tensor.
// CHECK-NEXT: "code": "tensor-used-whole"
// CHECK-NEXT: "code": "tensor-used-whole"
func.func @whole(%T: tensor<8xi32>) -> tensor<8xi32> {
  %r = affine.for %i = 0 to 4 iter_args(%t = %T) -> tensor<8xi32> {
    // expected-remark@+1 {{not hoisted: arith.addi uses all of %t}}
    %s = tensor.extract_slice %t[2] [4] [1] : tensor<8xi32> to tensor<4xi32>
    // expected-note@+2 {{this op needs the whole tensor}}
    // expected-note@+1 {{this op needs the whole tensor}}
    %twice = arith.addi %t, %t : tensor<8xi32>
    // expected-remark@+1 {{not hoisted: arith.addi uses all of %t}}
    %next = tensor.insert_slice %s into %t[2] [4] [1] : tensor<4xi32> into tensor<8xi32>
    affine.yield %next : tensor<8xi32>
  }
  return %r : tensor<8xi32>
}

// One half is only read, and the other only written.
// CHECK-NEXT: "code": "unpaired"
// CHECK-NEXT: "code": "unpaired"
func.func @unpaired(%T: tensor<8xi32>) -> tensor<8xi32> {
  %r = affine.for %i = 0 to 4 iter_args(%t = %T) -> tensor<8xi32> {
    // expected-remark@+1 {{not hoisted: the loop never inserts the same subset}}
    %s = tensor.extract_slice %t[0] [4] [1] : tensor<8xi32> to tensor<4xi32>
    // expected-remark@+1 {{not hoisted: the loop never extracts the same subset}}
    %next = tensor.insert_slice %s into %t[4] [4] [1] : tensor<4xi32> into tensor<8xi32>
    affine.yield %next : tensor<8xi32>
  }
  return %r : tensor<8xi32>
}

// The extraction reads what this iteration inserted.
// CHECK-NEXT: "code": "out-of-order"
// CHECK-NEXT: "code": "out-of-order"
func.func @order(%T: tensor<8xi32>, %new: tensor<4xi32>) -> tensor<8xi32> {
  %r = affine.for %i = 0 to 4 iter_args(%t = %T) -> tensor<8xi32> {
    // expected-remark@+3 {{not hoisted: the subset is not extracted before it is inserted}}
    // expected-note@+2 {{the insertion}}
    // expected-note@+1 {{the insertion}}
    %next = tensor.insert_slice %new into %t[2] [4] [1] : tensor<4xi32> into tensor<8xi32>
    // expected-remark@+1 {{not hoisted: the subset is not extracted before it is inserted}}
    %s = tensor.extract_slice %next[2] [4] [1] : tensor<8xi32> to tensor<4xi32>
    affine.yield %next : tensor<8xi32>
  }
  return %r : tensor<8xi32>
}

// The update never reaches the next iteration.
// CHECK-NEXT: "code": "not-yielded"
// CHECK-NEXT: "code": "not-yielded"
func.func @dropped(%T: tensor<8xi32>, %new: tensor<4xi32>) -> tensor<8xi32> {
  %r = affine.for %i = 0 to 4 iter_args(%t = %T) -> tensor<8xi32> {
    // expected-remark@+1 {{not hoisted: the updated tensor is not what the loop yields}}
    %s = tensor.extract_slice %t[2] [4] [1] : tensor<8xi32> to tensor<4xi32>
    // expected-remark@+3 {{not hoisted: the updated tensor is not what the loop yields}}
    // expected-note@+2 {{the update}}
    // expected-note@+1 {{the update}}
    %next = tensor.insert_slice %new into %t[2] [4] [1] : tensor<4xi32> into tensor<8xi32>
    affine.yield %t : tensor<8xi32>
  }
  return %r : tensor<8xi32>
}

// The write transposes the square that was read.
// CHECK-NEXT: "code": "different-layout"
// CHECK-NEXT: "code": "different-layout"
func.func @transposed(%T: tensor<2x2xi32>, %at: index, %pad: i32) -> tensor<2x2xi32> {
  %r = affine.for %i = 0 to 4 iter_args(%t = %T) -> tensor<2x2xi32> {
    // expected-remark@+1 {{not hoisted: the read and the write permute it differently}}
    %v = vector.transfer_read %t[%at, %at], %pad {in_bounds = [true, true]} : tensor<2x2xi32>, vector<2x2xi32>
    // expected-remark@+3 {{not hoisted: the read and the write permute it differently}}
    // expected-note@+2 {{the write}}
    // expected-note@+1 {{the write}}
    %next = vector.transfer_write %v, %t[%at, %at] {in_bounds = [true, true], permutation_map = affine_map<(i, j) -> (j, i)>} : vector<2x2xi32>, tensor<2x2xi32>
    affine.yield %next : tensor<2x2xi32>
  }
  return %r : tensor<2x2xi32>
}

// Lanes past the end are refilled with padding by each read, but a carried vector would keep them.
// CHECK-NEXT: "code": "padded-lanes"
// CHECK-NEXT: "code": "padded-lanes"
func.func @padded(%T: tensor<8xi32>, %at: index, %pad: i32) -> tensor<8xi32> {
  %r = affine.for %i = 0 to 4 iter_args(%t = %T) -> tensor<8xi32> {
    // expected-remark@+1 {{not hoisted: lanes past the end of the tensor are dropped by the write and padded by the read; if the vector always fits, set in_bounds}}
    %v = vector.transfer_read %t[%at], %pad : tensor<8xi32>, vector<4xi32>
    // expected-remark@+1 {{not hoisted: lanes past the end of the tensor are dropped by the write and padded by the read; if the vector always fits, set in_bounds}}
    %next = vector.transfer_write %v, %t[%at] : vector<4xi32>, tensor<8xi32>
    affine.yield %next : tensor<8xi32>
  }
  return %r : tensor<8xi32>
}

// A lane that only the read's mask turns off is written, but is read back as padding.
// CHECK-NEXT: "code": "masked-transfer"
// CHECK-NEXT: "code": "masked-transfer"
func.func @masked(%T: tensor<8xi32>, %at: index, %pad: i32, %mask: vector<4xi1>) -> tensor<8xi32> {
  %r = affine.for %i = 0 to 4 iter_args(%t = %T) -> tensor<8xi32> {
    // expected-remark@+1 {{not hoisted: the read and the write do not have the same mask}}
    %v = vector.transfer_read %t[%at], %pad, %mask {in_bounds = [true]} : tensor<8xi32>, vector<4xi32>
    // expected-remark@+1 {{not hoisted: the read and the write do not have the same mask}}
    %next = vector.transfer_write %v, %t[%at] {in_bounds = [true]} : vector<4xi32>, tensor<8xi32>
    affine.yield %next : tensor<8xi32>
  }
  return %r : tensor<8xi32>
}

// With a stride of 0, all four elements would be one.
// CHECK-NEXT: "code": "unknown-subset"
// CHECK-NEXT: "code": "unknown-subset"
func.func @stride(%T: tensor<8xi32>, %step: index) -> tensor<8xi32> {
  %r = affine.for %i = 0 to 4 iter_args(%t = %T) -> tensor<8xi32> {
    // expected-remark@+1 {{not hoisted: its extent is not fixed, or a stride is not known to be positive}}
    %s = tensor.extract_slice %t[0] [4] [%step] : tensor<8xi32> to tensor<4xi32>
    // expected-remark@+1 {{not hoisted: its extent is not fixed, or a stride is not known to be positive}}
    %next = tensor.insert_slice %s into %t[0] [4] [%step] : tensor<4xi32> into tensor<8xi32>
    affine.yield %next : tensor<8xi32>
  }
  return %r : tensor<8xi32>
}

// The assertion may be all that keeps the offset in bounds.
// CHECK-NEXT: "code": "after-interruption"
// CHECK-NEXT: "code": "after-interruption"
func.func @assertion(%T: tensor<8xi32>, %at: index, %fits: i1) -> tensor<8xi32> {
  %r = affine.for %i = 0 to 4 iter_args(%t = %T) -> tensor<8xi32> {
    // expected-note@+2 {{this op must come first}}
    // expected-note@+1 {{this op must come first}}
    cf.assert %fits, "bad offset"
    // expected-remark@+1 {{not hoisted: the subset is not proved to be in bounds, and it comes after an op that may stop}}
    %s = tensor.extract_slice %t[%at] [4] [1] : tensor<8xi32> to tensor<4xi32>
    // expected-remark@+1 {{not hoisted: the subset is not proved to be in bounds, and it comes after an op that may stop}}
    %next = tensor.insert_slice %s into %t[%at] [4] [1] : tensor<4xi32> into tensor<8xi32>
    affine.yield %next : tensor<8xi32>
  }
  return %r : tensor<8xi32>
}

// A guard would never be passed.
// CHECK-NEXT: "code": "loop-never-runs"
// CHECK-NEXT: "code": "loop-never-runs"
func.func @empty(%T: tensor<8xi32>, %at: index) -> tensor<8xi32> {
  // expected-note@+2 {{its bounds leave it empty}}
  // expected-note@+1 {{its bounds leave it empty}}
  %r = affine.for %i = 0 to 0 iter_args(%t = %T) -> tensor<8xi32> {
    // expected-remark@+1 {{not hoisted: the subset is not proved to be in bounds, and the loop never runs}}
    %s = tensor.extract_slice %t[%at] [4] [1] : tensor<8xi32> to tensor<4xi32>
    // expected-remark@+1 {{not hoisted: the subset is not proved to be in bounds, and the loop never runs}}
    %next = tensor.insert_slice %s into %t[%at] [4] [1] : tensor<4xi32> into tensor<8xi32>
    affine.yield %next : tensor<8xi32>
  }
  return %r : tensor<8xi32>
}
