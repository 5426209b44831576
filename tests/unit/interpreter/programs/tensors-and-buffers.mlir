// Slices and reshapes of tensors, and views of buffers, which must alias.

func.func @slices(%a: tensor<6x8xf32>, %at: index) -> (tensor<6x8xf32>, tensor<2x2xf32>) {
  %row = tensor.extract_slice %a[%at, 1] [1, 4] [1, 2] : tensor<6x8xf32> to tensor<4xf32>
  %b = tensor.insert_slice %row into %a[1, %at] [4, 1] [1, 1] : tensor<4xf32> into tensor<6x8xf32>
  %square = tensor.expand_shape %row [[0, 1]] output_shape [2, 2] : tensor<4xf32> into tensor<2x2xf32>
  return %b, %square : tensor<6x8xf32>, tensor<2x2xf32>
}

func.func @rows_reversed(%a: tensor<4x3xf32>) -> tensor<12xf32> {
  %r = scf.forall (%i) in (4) shared_outs(%out = %a) -> tensor<4x3xf32> {
    %other = affine.apply affine_map<(i) -> (3 - i)>(%i)
    %row = tensor.extract_slice %out[%other, 0] [1, 3] [1, 1] : tensor<4x3xf32> to tensor<3xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %row into %out[%i, 0] [1, 3] [1, 1] : tensor<3xf32> into tensor<4x3xf32>
    }
  }
  %flat = tensor.collapse_shape %r [[0, 1]] : tensor<4x3xf32> into tensor<12xf32>
  return %flat : tensor<12xf32>
}

func.func @made(%a: tensor<2x?xindex>, %n: index) -> (tensor<?x?xindex>, tensor<?x3xindex>) {
  %padded = tensor.pad %a low[1, %n] high[%n, 0] {
  ^bb0(%i: index, %j: index):
    %x = arith.subi %i, %j : index
    tensor.yield %x : index
  } : tensor<2x?xindex> to tensor<?x?xindex>
  %generated = tensor.generate %n {
  ^bb0(%i: index, %j: index):
    %x = arith.shli %i, %j : index
    tensor.yield %x : index
  } : tensor<?x3xindex>
  %c1 = arith.constant 1 : index
  %width = tensor.dim %padded, %c1 : tensor<?x?xindex>
  %listed = tensor.from_elements %n, %width, %c1 : tensor<1x3xindex>
  %same = tensor.splat %width : tensor<2x3xindex>
  %joined = tensor.concat dim(0) %generated, %listed, %same : (tensor<?x3xindex>, tensor<1x3xindex>, tensor<2x3xindex>) -> tensor<?x3xindex>
  return %padded, %joined : tensor<?x?xindex>, tensor<?x3xindex>
}

func.func @views(%a: memref<4x6xi32>, %x: i32) -> (index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %column = memref.subview %a[1, 2] [3, 1] [1, 1] : memref<4x6xi32> to memref<3xi32, strided<[6], offset: 8>>
  %old = memref.atomic_rmw addi %x, %column[%c2] : (i32, memref<3xi32, strided<[6], offset: 8>>) -> i32
  %flat = memref.collapse_shape %a [[0, 1]] : memref<4x6xi32> into memref<24xi32>
  %cube = memref.expand_shape %flat [[0, 1, 2]] output_shape [2, 3, 4] : memref<24xi32> into memref<2x3x4xi32>
  %turned = memref.transpose %cube (i, j, k) -> (k, i, j) : memref<2x3x4xi32> to memref<4x2x3xi32, strided<[1, 12, 4]>>
  %big = arith.muli %old, %old : i32
  memref.store %big, %turned[%c2, %c0, %c1] : memref<4x2x3xi32, strided<[1, 12, 4]>>
  %diagonal = memref.reinterpret_cast %a to offset: [2], sizes: [3], strides: [7] : memref<4x6xi32> to memref<3xi32, strided<[7], offset: 2>>
  %saved = memref.alloca() : memref<3xi32>
  memref.copy %column, %saved : memref<3xi32, strided<[6], offset: 8>> to memref<3xi32>
  memref.copy %saved, %diagonal : memref<3xi32> to memref<3xi32, strided<[7], offset: 2>>
  %base, %offset, %size, %stride = memref.extract_strided_metadata %column : memref<3xi32, strided<[6], offset: 8>> -> memref<i32>, index, index, index
  return %offset, %stride : index, index
}

func.func @bytes(%a: memref<16xi8>, %x: f32) -> i16 {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %floats = memref.view %a[%c4][] : memref<16xi8> to memref<3xf32>
  %halves = memref.view %a[%c8][] : memref<16xi8> to memref<2xi16>
  memref.store %x, %floats[%c1] : memref<3xf32>
  %high = memref.load %halves[%c1] : memref<2xi16>
  return %high : i16
}

memref.global "private" constant @table : memref<2x2xf16> = dense<[[1.5, -0.1], [3.0, 4.0]]>

func.func @constants() -> (memref<2x2xf16>, tensor<3xi1>, tensor<2x3xi32>) {
  %table = memref.get_global @table : memref<2x2xf16>
  %flags = arith.constant dense<[true, false, true]> : tensor<3xi1>
  %sparse = arith.constant sparse<[[0, 2], [1, 0]], [5, -6]> : tensor<2x3xi32>
  return %table, %flags, %sparse : memref<2x2xf16>, tensor<3xi1>, tensor<2x3xi32>
}

func.func @atomic(%t: tensor<2x3xi32>, %rows: memref<2x3xi32>) -> (index, memref<4xi32>) {
  %c1 = arith.constant 1 : index
  %rank = tensor.rank %t : tensor<2x3xi32>
  %old = memref.generic_atomic_rmw %rows[%c1, %c1] : memref<2x3xi32> {
  ^bb0(%x: i32):
    %y = arith.shli %x, %x : i32
    memref.atomic_yield %y : i32
  }
  %copy = memref.alloc() : memref<4xi32>
  linalg.fill ins(%old : i32) outs(%copy : memref<4xi32>)
  return %rank, %copy : index, memref<4xi32>
}
