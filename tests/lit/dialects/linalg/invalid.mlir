// Each rule of the linalg verifiers rejects an op that breaks it, and names the cause.
// RUN: pyopt %s --split-input-file --verify-diagnostics

func.func @map_count(%a: memref<4xf32>, %b: memref<4xf32>) {
  // expected-error @+1 {{has 2 operands, but 1 indexing map}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%a : memref<4xf32>) outs(%b : memref<4xf32>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @symbols(%a: memref<4xf32>) {
  // expected-error @+1 {{takes no symbols in its indexing maps}}
  linalg.generic {indexing_maps = [affine_map<(i)[n] -> (i)>], iterator_types = ["parallel"]}
      outs(%a : memref<4xf32>) {
  ^bb0(%x: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @loop_count(%a: memref<4xf32>) {
  // expected-error @+1 {{has 2 loops, but its indexing map 0 is}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel", "parallel"]}
      outs(%a : memref<4xf32>) {
  ^bb0(%x: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @rank(%a: memref<4x4xf32>) {
  // expected-error @+1 {{gives operand 0 1 subscript, but its type is memref<4x4xf32>}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      outs(%a : memref<4x4xf32>) {
  ^bb0(%x: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @loop_without_size(%a: memref<4xf32>) {
  // expected-error @+1 {{cannot tell the size of loop d0}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i * 2)>], iterator_types = ["parallel"]}
      outs(%a : memref<4xf32>) {
  ^bb0(%x: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @sizes_disagree(%a: memref<4xf32>, %b: memref<5xf32>) {
  // expected-error @+1 {{runs loop d0 4 times, but dimension 0 of operand 1 has size 5}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%a : memref<4xf32>) outs(%b : memref<5xf32>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @past_the_end(%a: memref<4xf32>, %b: memref<4xf32>) {
  // expected-error @+1 {{with d0 + 1, which reaches 4}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i + 1)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%a : memref<4xf32>) outs(%b : memref<4xf32>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @before_the_start(%a: memref<4xf32>, %b: memref<4xf32>) {
  // expected-error @+1 {{with d0 - 1, which reaches -1}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i - 1)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%a : memref<4xf32>) outs(%b : memref<4xf32>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @zero_divisor(%a: memref<4xf32>, %b: memref<4xf32>) {
  // expected-error @+1 {{divides by zero in the subscript}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i mod 0)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%a : memref<4xf32>) outs(%b : memref<4xf32>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @mixed(%a: tensor<4xf32>, %b: memref<4xf32>) {
  // expected-error @+1 {{cannot mix tensors and memrefs}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%a : tensor<4xf32>) outs(%b : memref<4xf32>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @unranked(%a: memref<*xf32>) {
  // expected-error @+1 {{needs the rank of each operand}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      outs(%a : memref<*xf32>) {
  ^bb0(%x: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @missing_result(%a: tensor<4xf32>) {
  // expected-error @+1 {{needs result 'results' to be tensor<4xf32>}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      outs(%a : tensor<4xf32>) {
  ^bb0(%x: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @iterator_type(%a: memref<4xf32>) {
  // expected-error @+1 {{has no iterator type "window"}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["window"]}
      outs(%a : memref<4xf32>) {
  ^bb0(%x: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @arguments(%a: memref<4xf32>) {
  // expected-error @+1 {{to take one element of each operand, (f32), but it takes (f32, f32)}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      outs(%a : memref<4xf32>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @yielded_type(%a: memref<4xf32>, %b: memref<4xi8>) {
  // expected-note @+1 {{the inits are given here}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%a : memref<4xf32>) outs(%b : memref<4xi8>) {
  ^bb0(%x: f32, %y: i8):
  // expected-error @+1 {{gives (f32), but the inits of linalg.generic hold (i8)}}
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @terminator(%a: memref<4xf32>) {
  // expected-error @+1 {{needs its body to end with linalg.yield}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      outs(%a : memref<4xf32>) {
  ^bb0(%x: f32):
  // expected-note @+1 {{the body ends here}}
    "other.end"() : () -> ()
  }
  return
}

// -----

func.func @no_such_loop(%a: memref<4xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      outs(%a : memref<4xf32>) {
  ^bb0(%x: f32):
  // expected-error @+1 {{asks for loop 1, but linalg.generic has 1 loop}}
    %j = linalg.index 1 : index
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @stray_index() {
  // expected-error @+1 {{must stand directly in the body of a structured op}}
  %i = linalg.index 0 : index
  return
}

// -----

func.func @no_dictionary(%a: memref<f32>) {
  // expected-error @+1 {{starts with a dictionary}}
  linalg.generic [] outs(%a : memref<f32>) {}
  return
}

// -----

func.func @no_iterators(%a: memref<f32>) {
  // expected-error @+1 {{needs an array 'iterator_types'}}
  linalg.generic {indexing_maps = []} outs(%a : memref<f32>) {}
  return
}

// -----

func.func @type_count(%a: memref<4xf32>) {
  // expected-error @+1 {{has 2 values in ins, but 1 type}}
  linalg.add ins(%a, %a : memref<4xf32>) outs(%a : memref<4xf32>)
  return
}

// -----

func.func @input_count(%a: memref<4xf32>, %b: memref<4xf32>) {
  // expected-error @+1 {{takes 2 inputs and 1 init, but has 1 input and 1 init}}
  linalg.add ins(%a : memref<4xf32>) outs(%b : memref<4xf32>)
  return
}

// -----

func.func @two_element_types(%a: memref<4xf32>, %b: memref<4xf64>, %c: memref<4xf32>) {
  // expected-error @+1 {{needs one element type on both sides of its add, but has f32 and f64}}
  linalg.add ins(%a, %b : memref<4xf32>, memref<4xf64>) outs(%c : memref<4xf32>)
  return
}

// -----

func.func @no_scalar_op(%a: memref<4xf32>, %b: memref<4xf32>, %c: memref<4xf32>) {
  // expected-error @+1 {{cannot compute div_unsigned of f32}}
  linalg.div_unsigned ins(%a, %b : memref<4xf32>, memref<4xf32>) outs(%c : memref<4xf32>)
  return
}

// -----

func.func @floats_only(%a: memref<4xi32>, %b: memref<4xi32>) {
  // expected-error @+1 {{computes exp of floats only, not of i32}}
  linalg.exp ins(%a : memref<4xi32>) outs(%b : memref<4xi32>)
  return
}

// -----

func.func @no_conversion(%a: memref<4xf16>, %b: memref<4xbf16>) {
  // expected-error @+1 {{cannot convert elements of type f16 to bf16}}
  linalg.copy ins(%a : memref<4xf16>) outs(%b : memref<4xbf16>)
  return
}

// -----

func.func @condition(%a: memref<4xi8>, %b: memref<4xf32>, %c: memref<4xf32>, %d: memref<4xf32>) {
  // expected-error @+1 {{needs the elements of its condition to be i1}}
  linalg.select ins(%a, %b, %c : memref<4xi8>, memref<4xf32>, memref<4xf32>) outs(%d : memref<4xf32>)
  return
}

// -----

func.func @choices(%a: memref<4xi1>, %b: memref<4xf32>, %c: memref<4xf64>, %d: memref<4xf32>) {
  // expected-error @+1 {{selects between elements of two types}}
  linalg.select ins(%a, %b, %c : memref<4xi1>, memref<4xf32>, memref<4xf64>) outs(%d : memref<4xf32>)
  return
}

// -----

func.func @fill_type(%a: f64, %b: memref<4xf32>) {
  // expected-error @+1 {{gives elements of type f64, but its init holds f32}}
  linalg.fill ins(%a : f64) outs(%b : memref<4xf32>)
  return
}

// -----

func.func @fill_with_buffer(%a: memref<4xf32>, %b: memref<4xf32>) {
  // expected-error @+1 {{fills with one element, not with memref<4xf32>}}
  linalg.fill ins(%a : memref<4xf32>) outs(%b : memref<4xf32>)
  return
}

// -----

func.func @kind(%a: memref<4xf32>, %b: memref<4xf32>) {
  // expected-error @+1 {{needs 'kind' to be a #linalg.elementwise_kind}}
  linalg.elementwise kind=#linalg.unary_fn<exp> ins(%a : memref<4xf32>) outs(%b : memref<4xf32>)
  return
}

// -----

func.func @stride_count(%a: memref<1x4x1xf32>, %b: memref<1xf32>, %c: memref<1x4x1xf32>) {
  // expected-error @+1 {{needs 'strides' to be a dense tensor<1xi64>}}
  linalg.pooling_nwc_sum {strides = dense<1> : tensor<2xi64>}
    ins(%a, %b : memref<1x4x1xf32>, memref<1xf32>) outs(%c : memref<1x4x1xf32>)
  return
}

// -----

func.func @zero_dilation(%a: memref<1x4x1xf32>, %b: memref<1xf32>, %c: memref<1x4x1xf32>) {
  // expected-error @+1 {{without a 0}}
  linalg.pooling_nwc_sum {dilations = dense<0> : tensor<1xi64>}
    ins(%a, %b : memref<1x4x1xf32>, memref<1xf32>) outs(%c : memref<1x4x1xf32>)
  return
}

// -----

func.func @image_too_small(%a: memref<1x4x1xf32>, %b: memref<1xf32>, %c: memref<1x4x1xf32>) {
  // expected-error @+1 {{with d1 * 2 + d3, which reaches 6}}
  linalg.pooling_nwc_sum {strides = dense<2> : tensor<1xi64>}
    ins(%a, %b : memref<1x4x1xf32>, memref<1xf32>) outs(%c : memref<1x4x1xf32>)
  return
}

// -----

func.func @stale_cache(%a: memref<1x4x1xf32>, %b: memref<1xf32>, %c: memref<1x4x1xf32>) {
  // expected-error @+1 {{has a stale 'linalg.memoized_indexing_maps'}}
  linalg.pooling_nwc_sum {linalg.memoized_indexing_maps = []}
    ins(%a, %b : memref<1x4x1xf32>, memref<1xf32>) outs(%c : memref<1x4x1xf32>)
  return
}

// -----

func.func @matmul_map(%a: memref<4xf32>, %b: memref<4x4xf32>, %c: memref<4x4xf32>) {
  // expected-error @+1 {{needs its indexing map 0 to give (d0, d2) or (d2, d0) or (d2)}}
  linalg.matmul indexing_maps = [
      affine_map<(m, n, k) -> (m)>, affine_map<(m, n, k) -> (k, n)>,
      affine_map<(m, n, k) -> (m, n)>]
    ins(%a, %b : memref<4xf32>, memref<4x4xf32>) outs(%c : memref<4x4xf32>)
  return
}

// -----

func.func @batch_result_map(%a: memref<4x4xf32>, %b: memref<4x4xf32>, %c: memref<4x4x4xf32>) {
  // expected-error @+1 {{needs its indexing map 2 to give (d0, d1, d2)}}
  linalg.batch_matmul indexing_maps = [
      affine_map<(b, m, n, k) -> (m, k)>, affine_map<(b, m, n, k) -> (k, n)>,
      affine_map<(b, m, n, k) -> (b, n, m)>]
    ins(%a, %b : memref<4x4xf32>, memref<4x4xf32>) outs(%c : memref<4x4x4xf32>)
  return
}

// -----

func.func @contract_diagonal(%a: memref<4x4xf32>, %b: memref<4x4xf32>, %c: memref<4x4xf32>) {
  // expected-error @+1 {{needs distinct plain loops as subscripts}}
  linalg.contract indexing_maps = [
      affine_map<(m, n, k) -> (k, k)>, affine_map<(m, n, k) -> (k, n)>,
      affine_map<(m, n, k) -> (m, n)>]
    ins(%a, %b : memref<4x4xf32>, memref<4x4xf32>) outs(%c : memref<4x4xf32>)
  return
}

// -----

func.func @contract_one_sided(%a: memref<4x4xf32>, %b: memref<4x4xf32>, %c: memref<4x4xf32>) {
  // expected-error @+1 {{sums over loop d2, so it must subscript both inputs}}
  linalg.contract indexing_maps = [
      affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (m, n)>,
      affine_map<(m, n, k) -> (m, n)>]
    ins(%a, %b : memref<4x4xf32>, memref<4x4xf32>) outs(%c : memref<4x4xf32>)
  return
}

// -----

func.func @contract_without_sum(%a: memref<4x4xf32>, %b: memref<4x4xf32>, %c: memref<4x4xf32>) {
  // expected-error @+1 {{sums over no loop}}
  linalg.contract indexing_maps = [
      affine_map<(m, n) -> (m, n)>, affine_map<(m, n) -> (m, n)>,
      affine_map<(m, n) -> (m, n)>]
    ins(%a, %b : memref<4x4xf32>, memref<4x4xf32>) outs(%c : memref<4x4xf32>)
  return
}

// -----

func.func @contraction_body(%a: memref<4xf32>, %b: memref<f32>) {
  // expected-error @+1 {{needs a body that adds the product of its inputs to its init}}
  "linalg.dot"(%a, %a, %b) <{operandSegmentSizes = array<i32: 2, 1>}> ({
  ^bb0(%x: f32, %y: f32, %sum: f32):
    %product = arith.mulf %x, %y : f32
    linalg.yield %product : f32
  }) : (memref<4xf32>, memref<4xf32>, memref<f32>) -> ()
  return
}

// -----

func.func @map_shapes(%a: memref<?xf32>, %b: memref<4xf32>) {
  // expected-error @+1 {{needs its inputs and its init to have one shape}}
  linalg.map { math.exp } ins(%a : memref<?xf32>) outs(%b : memref<4xf32>)
  return
}

// -----

func.func @map_inits(%a: memref<4xf32>, %b: memref<4xf32>, %c: memref<4xf32>) {
  // expected-error @+1 {{takes one value in outs, but has 2}}
  linalg.map { math.exp } ins(%a : memref<4xf32>) outs(%b, %c : memref<4xf32>, memref<4xf32>)
  return
}

// -----

func.func @map_without_body(%a: memref<4xf32>, %b: memref<4xf32>) {
  // expected-error @+1 {{needs either one op in braces}}
  linalg.map ins(%a : memref<4xf32>) outs(%b : memref<4xf32>)
  return
}

// -----

func.func @unknown_payload(%a: memref<4xf32>, %b: memref<4xf32>) {
  // expected-error @+1 {{did you mean 'math.exp'?}}
  linalg.map { math.expp } ins(%a : memref<4xf32>) outs(%b : memref<4xf32>)
  return
}

// -----

func.func @reduce_counts(%a: memref<4xf32>, %b: memref<4xf32>, %c: memref<f32>) {
  // expected-error @+1 {{has 2 inputs, but 1 init}}
  linalg.reduce { arith.addf } ins(%a, %b : memref<4xf32>, memref<4xf32>) outs(%c : memref<f32>) dimensions = [0]
  return
}

// -----

func.func @reduce_nothing() {
  // expected-error @+1 {{needs an input and an init}}
  linalg.reduce { arith.addf } dimensions = []
  return
}

// -----

func.func @reduce_order(%a: memref<4x4xf32>, %b: memref<f32>) {
  // expected-error @+1 {{needs its dimensions in increasing order}}
  linalg.reduce { arith.addf } ins(%a : memref<4x4xf32>) outs(%b : memref<f32>) dimensions = [1, 0]
  return
}

// -----

func.func @reduce_dimension(%a: memref<4xf32>, %b: memref<f32>) {
  // expected-error @+1 {{names dimension 1, but its input has rank 1}}
  linalg.reduce { arith.addf } ins(%a : memref<4xf32>) outs(%b : memref<f32>) dimensions = [1]
  return
}

// -----

func.func @reduce_shape(%a: memref<4x8xf32>, %b: memref<4xf32>) {
  // expected-error @+1 {{needs an init of shape [8]}}
  linalg.reduce { arith.addf } ins(%a : memref<4x8xf32>) outs(%b : memref<4xf32>) dimensions = [0]
  return
}

// -----

func.func @permutation(%a: memref<4x4xf32>, %b: memref<4x4xf32>) {
  // expected-error @+1 {{needs a permutation of its input's 2 dimensions}}
  linalg.transpose ins(%a : memref<4x4xf32>) outs(%b : memref<4x4xf32>) permutation = [1, 1]
  return
}

// -----

func.func @transpose_shape(%a: memref<4x?xf32>, %b: memref<4x?xf32>) {
  // expected-error @+1 {{needs an init of shape [?, 4]}}
  linalg.transpose ins(%a : memref<4x?xf32>) outs(%b : memref<4x?xf32>) permutation = [1, 0]
  return
}

// -----

func.func @broadcast_twice(%a: memref<4xf32>, %b: memref<4x4xf32>) {
  // expected-error @+1 {{names a dimension twice}}
  linalg.broadcast ins(%a : memref<4xf32>) outs(%b : memref<4x4xf32>) dimensions = [0, 0]
  return
}

// -----

func.func @broadcast_shape(%a: memref<1xf32>, %b: memref<4x4xf32>) {
  // expected-error @+1 {{needs an input of shape [4]}}
  linalg.broadcast ins(%a : memref<1xf32>) outs(%b : memref<4x4xf32>) dimensions = [0]
  return
}

// -----

func.func @softmax_dimension(%a: memref<4xf32>, %b: memref<4xf32>) {
  // expected-error @+1 {{names dimension 1, but its input has rank 1}}
  linalg.softmax dimension(1) ins(%a : memref<4xf32>) outs(%b : memref<4xf32>)
  return
}

// -----

func.func @softmax_shape(%a: memref<4xf32>, %b: memref<5xf32>) {
  // expected-error @+1 {{needs an init of shape [4]}}
  linalg.softmax dimension(0) ins(%a : memref<4xf32>) outs(%b : memref<5xf32>)
  return
}

// -----

func.func @softmax_unranked(%a: memref<*xf32>, %b: memref<5xf32>) {
  // expected-error @+1 {{needs the rank of its input}}
  linalg.softmax dimension(0) ins(%a : memref<*xf32>) outs(%b : memref<5xf32>)
  return
}

// -----

func.func @softmax_elements(%a: memref<4xf32>, %b: memref<4xf64>) {
  // expected-error @+1 {{needs one element type in its input and its init}}
  linalg.softmax dimension(0) ins(%a : memref<4xf32>) outs(%b : memref<4xf64>)
  return
}

// -----

func.func @zero_tile(%a: tensor<8xf32>, %b: tensor<4x2xf32>) {
  // expected-error @+1 {{cannot have a tile of size 0}}
  linalg.pack %a inner_dims_pos = [0] inner_tiles = [0]
    into %b : tensor<8xf32> -> tensor<4x2xf32>
  return
}

// -----

func.func @zero_tile_value(%a: tensor<8xf32>, %b: tensor<?x?xf32>) {
  %zero = arith.constant 0 : index
  // expected-error @+1 {{cannot have a tile of size 0}}
  linalg.pack %a inner_dims_pos = [0] inner_tiles = [%zero]
    into %b : tensor<8xf32> -> tensor<?x?xf32>
  return
}

// -----

func.func @inner_dims(%a: tensor<8xf32>, %b: tensor<4x2xf32>) {
  // expected-error @+1 {{needs inner_dims_pos to name distinct dimensions}}
  linalg.pack %a inner_dims_pos = [1] inner_tiles = [2]
    into %b : tensor<8xf32> -> tensor<4x2xf32>
  return
}

// -----

func.func @outer_dims(%a: tensor<8xf32>, %b: tensor<4x2xf32>) {
  // expected-error @+1 {{needs outer_dims_perm to be a permutation}}
  linalg.pack %a outer_dims_perm = [1] inner_dims_pos = [0] inner_tiles = [2]
    into %b : tensor<8xf32> -> tensor<4x2xf32>
  return
}

// -----

func.func @tile_count(%a: tensor<8xf32>, %b: tensor<4x2xf32>) {
  // expected-error @+1 {{has 2 tile sizes for 1 tiled dimension}}
  linalg.pack %a inner_dims_pos = [0] inner_tiles = [2, 2]
    into %b : tensor<8xf32> -> tensor<4x2xf32>
  return
}

// -----

func.func @packed_shape(%a: tensor<8xf32>, %b: tensor<5x2xf32>) {
  // expected-error @+1 {{needs a packed tensor of shape [4, 2]}}
  linalg.pack %a inner_dims_pos = [0] inner_tiles = [2]
    into %b : tensor<8xf32> -> tensor<5x2xf32>
  return
}

// -----

func.func @dynamic_tile(%a: tensor<8xf32>, %b: tensor<4x2xf32>, %c: index) {
  // expected-error @+1 {{has tiles of shape [?], which must be the last dimensions}}
  linalg.pack %a inner_dims_pos = [0] inner_tiles = [%c]
    into %b : tensor<8xf32> -> tensor<4x2xf32>
  return
}

// -----

func.func @padding_type(%a: tensor<8xf32>, %b: tensor<3x3xf32>, %c: f64) {
  // expected-error @+1 {{pads with f64, but its source holds f32}}
  linalg.pack %a padding_value(%c : f64) inner_dims_pos = [0] inner_tiles = [3]
    into %b : tensor<8xf32> -> tensor<3x3xf32>
  return
}

// -----

func.func @no_padding(%a: tensor<8xf32>, %b: tensor<3x3xf32>) {
  // expected-error @+1 {{needs a padding_value, because its tiles do not divide dimension 0}}
  linalg.pack %a inner_dims_pos = [0] inner_tiles = [3]
    into %b : tensor<8xf32> -> tensor<3x3xf32>
  return
}

// -----

func.func @tile_operands(%a: tensor<?x?xf32>, %b: tensor<8xf32>) {
  // expected-error @+1 {{needs one operand for each dynamic size}}
  "linalg.unpack"(%a, %b)
    <{inner_dims_pos = array<i64: 0>, static_inner_tiles = array<i64: -9223372036854775808>}>
    : (tensor<?x?xf32>, tensor<8xf32>) -> tensor<8xf32>
  return
}

// -----

func.func @winograd_filter(%a: tensor<7x5x5x2xf32>, %b: tensor<4x4x2x7xf32>) {
  // expected-error @+1 {{needs a filter of 3x3, 3x1 or 1x3}}
  linalg.winograd_filter_transform fmr(F_2_3)
    ins(%a : tensor<7x5x5x2xf32>) outs(%b : tensor<4x4x2x7xf32>) -> tensor<4x4x2x7xf32>
  return
}

// -----

func.func @winograd_new_filter(%a: tensor<7x3x1x2xf32>, %b: tensor<4x4x2x7xf32>) {
  // expected-error @+1 {{needs an init of shape [4, 1, 2, 7]}}
  linalg.winograd_filter_transform fmr(F_2_3)
    ins(%a : tensor<7x3x1x2xf32>) outs(%b : tensor<4x4x2x7xf32>) -> tensor<4x4x2x7xf32>
  return
}

// -----

func.func @winograd_tiles(%a: tensor<1x8x6x5xf32>, %b: tensor<4x4x2x2x1x5xf32>) {
  // expected-error @+1 {{needs an init of shape [4, 4, 3, 2, 1, 5]}}
  linalg.winograd_input_transform fmr(F_2_3)
    ins(%a : tensor<1x8x6x5xf32>) outs(%b : tensor<4x4x2x2x1x5xf32>) -> tensor<4x4x2x2x1x5xf32>
  return
}

// -----

func.func @winograd_span(%a: tensor<6x6x3x2x1x5xf32>, %b: tensor<1x6x4x5xf32>) {
  // expected-error @+1 {{needs the first two sizes of its input to be 4 or 1}}
  linalg.winograd_output_transform fmr(F_2_3)
    ins(%a : tensor<6x6x3x2x1x5xf32>) outs(%b : tensor<1x6x4x5xf32>) -> tensor<1x6x4x5xf32>
  return
}

// -----

func.func @winograd_output(%a: tensor<4x4x3x2x1x5xf32>, %b: tensor<1x8x4x5xf32>) {
  // expected-error @+1 {{needs an init of shape [1, 6, 4, 5]}}
  linalg.winograd_output_transform fmr(F_2_3)
    ins(%a : tensor<4x4x3x2x1x5xf32>) outs(%b : tensor<1x8x4x5xf32>) -> tensor<1x8x4x5xf32>
  return
}
