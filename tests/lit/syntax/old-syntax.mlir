// A line in the syntax of an older MLIR is answered with an example of today's.
// RUN: pyopt %s --split-input-file --verify-diagnostics

// expected-error @below {{written like !name = i32, without 'type'}}
!word = type i16

// -----

// expected-error @below {{written like memref<4xf32, strided<[1], offset: 0>>}}
func.func private @rows(memref<2x8xf32, offset: ?, strides: [8, 1]>)

// -----

func.func @lane(%lanes: vector<8xi8>) {
  %lane = vector.extract %lanes[3] : vector<8xi8>
  // expected-error @below {{written like vector.extract %v[0] : f32 from vector<4xf32>}}
  return
}

// -----

func.func @split(%flat: tensor<6xi8>) {
  // expected-error @below {{written like expand_shape %t [[0, 1]] output_shape}}
  %grid = tensor.expand_shape %flat [[0, 1]] : tensor<6xi8> into tensor<2x3xi8>
}

// -----

func.func @wrap(%buffer: memref<6xi8>) {
  %tensor = bufferization.to_tensor %buffer : memref<6xi8>
  // expected-error @below {{written like bufferization.to_tensor %m : memref<4xf32> to tensor<4xf32>}}
  return
}

// -----

func.func @sum(%term: f32) {
  // expected-error @below {{written like scf.reduce(%x : f32)}}
  scf.reduce(%term) : f32 {
  }
}

// -----

// expected-error @below {{in MLIR 22 it is written 'linalg.matmul indexing_maps = [...]'}}
linalg.matmul_transpose_b

// -----

// A name that shares only its prefix with the dialect's ops gets no suggestion.
// expected-error @below {{has no op 'arith.foo'; --allow-unknown-ops keeps it}}
"arith.foo"() : () -> ()
