// Every op of the dialect is read, and printed as mlir-opt prints it, also after a trip through generic form.
// RUN: pyopt %s --split-input-file --mlir-print-op-generic | pyopt --split-input-file --mlir-print-local-scope \
// RUN:   | FileCheck %s

// CHECK:      func.func @elementwise(%arg0: tensor<4xf32>, %arg1: tensor<4xi32>, %arg2: tensor<4xi1>, %arg3: tensor<1xf32>, %arg4: tensor<1xi8>, %arg5: tensor<*xf32>) {
// CHECK-NEXT: %0 = tosa.abs %arg0 : (tensor<4xf32>) -> tensor<4xf32>
// CHECK-NEXT: %1 = tosa.ceil %arg0 : (tensor<4xf32>) -> tensor<4xf32>
// CHECK-NEXT: %2 = tosa.cos %arg0 : (tensor<4xf32>) -> tensor<4xf32>
// CHECK-NEXT: %3 = tosa.erf %arg0 : (tensor<4xf32>) -> tensor<4xf32>
// CHECK-NEXT: %4 = tosa.exp %arg0 : (tensor<4xf32>) -> tensor<4xf32>
// CHECK-NEXT: %5 = tosa.floor %arg0 : (tensor<4xf32>) -> tensor<4xf32>
// CHECK-NEXT: %6 = tosa.identity %arg0 : (tensor<4xf32>) -> tensor<4xf32>
// CHECK-NEXT: %7 = tosa.log %arg0 : (tensor<4xf32>) -> tensor<4xf32>
// CHECK-NEXT: %8 = tosa.reciprocal %arg0 : (tensor<4xf32>) -> tensor<4xf32>
// CHECK-NEXT: %9 = tosa.rsqrt %arg0 : (tensor<4xf32>) -> tensor<4xf32>
// CHECK-NEXT: %10 = tosa.sigmoid %arg0 : (tensor<4xf32>) -> tensor<4xf32>
// CHECK-NEXT: %11 = tosa.sin %arg0 : (tensor<4xf32>) -> tensor<4xf32>
// CHECK-NEXT: %12 = tosa.tanh %arg0 : (tensor<4xf32>) -> tensor<4xf32>
// CHECK-NEXT: %13 = tosa.bitwise_not %arg1 : (tensor<4xi32>) -> tensor<4xi32>
// CHECK-NEXT: %14 = tosa.clz %arg1 : (tensor<4xi32>) -> tensor<4xi32>
// CHECK-NEXT: %15 = tosa.logical_not %arg2 : (tensor<4xi1>) -> tensor<4xi1>
// CHECK-NEXT: %16 = tosa.add %arg0, %arg3 : (tensor<4xf32>, tensor<1xf32>) -> tensor<4xf32>
// CHECK-NEXT: %17 = tosa.sub %arg0, %arg3 : (tensor<4xf32>, tensor<1xf32>) -> tensor<4xf32>
// CHECK-NEXT: %18 = tosa.pow %arg0, %arg3 : (tensor<4xf32>, tensor<1xf32>) -> tensor<4xf32>
// CHECK-NEXT: %19 = tosa.maximum %arg0, %arg3 : (tensor<4xf32>, tensor<1xf32>) -> tensor<4xf32>
// CHECK-NEXT: %20 = tosa.bitwise_and %arg1, %arg1 : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
// CHECK-NEXT: %21 = tosa.bitwise_or %arg1, %arg1 : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
// CHECK-NEXT: %22 = tosa.bitwise_xor %arg1, %arg1 : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
// CHECK-NEXT: %23 = tosa.intdiv %arg1, %arg1 : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
// CHECK-NEXT: %24 = tosa.logical_left_shift %arg1, %arg1 : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
// CHECK-NEXT: %25 = tosa.logical_right_shift %arg1, %arg1 : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
// CHECK-NEXT: %26 = tosa.logical_and %arg2, %arg2 : (tensor<4xi1>, tensor<4xi1>) -> tensor<4xi1>
// CHECK-NEXT: %27 = tosa.logical_or %arg2, %arg2 : (tensor<4xi1>, tensor<4xi1>) -> tensor<4xi1>
// CHECK-NEXT: %28 = tosa.logical_xor %arg2, %arg2 : (tensor<4xi1>, tensor<4xi1>) -> tensor<4xi1>
// CHECK-NEXT: %29 = tosa.equal %arg0, %arg0 : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xi1>
// CHECK-NEXT: %30 = tosa.greater %arg0, %arg0 : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xi1>
// CHECK-NEXT: %31 = tosa.greater_equal %arg0, %arg0 : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xi1>
// CHECK-NEXT: %32 = tosa.add %arg0, %arg5 : (tensor<4xf32>, tensor<*xf32>) -> tensor<?xf32>
// CHECK-NEXT: %33 = tosa.minimum %arg0, %arg0 {a.note = unit, nan_mode = IGNORE} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
// CHECK-NEXT: %34 = tosa.minimum %arg0, %arg0 : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
// CHECK-NEXT: %35 = tosa.minimum %arg0, %arg0 {a = [1], z = 1 : i64} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
// CHECK-NEXT: %36 = tosa.arithmetic_right_shift %arg1, %arg1 {round = true} : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
// CHECK-NEXT: %37 = tosa.mul %arg0, %arg0, %arg4 : (tensor<4xf32>, tensor<4xf32>, tensor<1xi8>) -> tensor<4xf32>
// CHECK-NEXT: %38 = tosa.negate %arg0, %arg3, %arg3 : (tensor<4xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<4xf32>
// CHECK-NEXT: %39 = tosa.select %arg2, %arg0, %arg0 : (tensor<4xi1>, tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
// CHECK-NEXT: %40 = tosa.clamp %arg0 {max_val = 6.000000e+00 : f32, min_val = 0.000000e+00 : f32} : (tensor<4xf32>) -> tensor<4xf32>
// CHECK-NEXT: %41 = tosa.clamp %arg0 {max_val = 6.000000e+00 : f32, min_val = 0.000000e+00 : f32, nan_mode = IGNORE, z = 2 : i64} : (tensor<4xf32>) -> tensor<4xf32>
// CHECK-NEXT: %42 = tosa.cast %arg0 : (tensor<4xf32>) -> tensor<4xi32>
// CHECK-NEXT: return
// CHECK-NEXT: }
!f = tensor<4xf32>
!i = tensor<4xi32>
!b = tensor<4xi1>
func.func @elementwise(%x: !f, %n: !i, %b: !b, %zero: tensor<1xf32>, %shift: tensor<1xi8>, %any: tensor<*xf32>) {
  tosa.abs %x : (!f) -> !f
  tosa.ceil %x : (!f) -> !f
  tosa.cos %x : (!f) -> !f
  tosa.erf %x : (!f) -> !f
  tosa.exp %x : (!f) -> !f
  tosa.floor %x : (!f) -> !f
  tosa.identity %x : (!f) -> !f
  tosa.log %x : (!f) -> !f
  tosa.reciprocal %x : (!f) -> !f
  tosa.rsqrt %x : (!f) -> !f
  tosa.sigmoid %x : (!f) -> !f
  tosa.sin %x : (!f) -> !f
  tosa.tanh %x : (!f) -> !f
  tosa.bitwise_not %n : (!i) -> !i
  tosa.clz %n : (!i) -> !i
  tosa.logical_not %b : (!b) -> !b
  tosa.add %x, %zero : (!f, tensor<1xf32>) -> !f
  tosa.sub %x, %zero : (!f, tensor<1xf32>) -> !f
  tosa.pow %x, %zero : (!f, tensor<1xf32>) -> !f
  tosa.maximum %x, %zero : (!f, tensor<1xf32>) -> !f
  tosa.bitwise_and %n, %n : (!i, !i) -> !i
  tosa.bitwise_or %n, %n : (!i, !i) -> !i
  tosa.bitwise_xor %n, %n : (!i, !i) -> !i
  tosa.intdiv %n, %n : (!i, !i) -> !i
  tosa.logical_left_shift %n, %n : (!i, !i) -> !i
  tosa.logical_right_shift %n, %n : (!i, !i) -> !i
  tosa.logical_and %b, %b : (!b, !b) -> !b
  tosa.logical_or %b, %b : (!b, !b) -> !b
  tosa.logical_xor %b, %b : (!b, !b) -> !b
  tosa.equal %x, %x : (!f, !f) -> !b
  tosa.greater %x, %x : (!f, !f) -> !b
  tosa.greater_equal %x, %x : (!f, !f) -> !b
  tosa.add %x, %any : (!f, tensor<*xf32>) -> tensor<?xf32>
  tosa.minimum %x, %x {nan_mode = IGNORE, a.note = unit} : (!f, !f) -> !f
  tosa.minimum %x, %x {nan_mode = #tosa.nan_mode<PROPAGATE>} : (!f, !f) -> !f
  tosa.minimum %x, %x {z = 1, a = [1]} : (!f, !f) -> !f
  tosa.arithmetic_right_shift %n, %n {round = true} : (!i, !i) -> !i
  tosa.mul %x, %x, %shift : (!f, !f, tensor<1xi8>) -> !f
  tosa.negate %x, %zero, %zero : (!f, tensor<1xf32>, tensor<1xf32>) -> !f
  tosa.select %b, %x, %x : (!b, !f, !f) -> !f
  tosa.clamp %x {min_val = 0.0 : f32, max_val = 6.0 : f32} : (!f) -> !f
  tosa.clamp %x {nan_mode = IGNORE, min_val = 0.0 : f32, max_val = 6.0 : f32, z = 2} : (!f) -> !f
  tosa.cast %x : (!f) -> !i
  return
}

// -----

// CHECK:      func.func @reductions_and_layout(%arg0: tensor<2x3xf32>, %arg1: tensor<2xi1>, %arg2: tensor<1xf32>) {
// CHECK-NEXT: %0 = tosa.const_shape  {values = dense<[2, 3]> : tensor<2xindex>} : () -> !tosa.shape<2>
// CHECK-NEXT: %1 = tosa.const_shape  {values = dense<0> : tensor<2xindex>} : () -> !tosa.shape<2>
// CHECK-NEXT: %2 = tosa.const_shape  {values = dense<1> : tensor<4xindex>} : () -> !tosa.shape<4>
// CHECK-NEXT: %3 = "tosa.const"() <{values = dense<1.000000e+00> : tensor<2x3xf32>}> : () -> tensor<2x3xf32>
// CHECK-NEXT: %4 = tosa.argmax %arg0 {axis = 1 : i32} : (tensor<2x3xf32>) -> tensor<2xi32>
// CHECK-NEXT: %5 = tosa.reduce_all %arg1 {axis = 0 : i32} : (tensor<2xi1>) -> tensor<1xi1>
// CHECK-NEXT: %6 = tosa.reduce_any %arg1 {axis = 0 : i32} : (tensor<2xi1>) -> tensor<1xi1>
// CHECK-NEXT: %7 = tosa.reduce_max %arg0 {axis = 1 : i32, nan_mode = IGNORE} : (tensor<2x3xf32>) -> tensor<2x1xf32>
// CHECK-NEXT: %8 = tosa.reduce_min %arg0 {axis = 1 : i32} : (tensor<2x3xf32>) -> tensor<2x1xf32>
// CHECK-NEXT: %9 = tosa.reduce_product %arg0 {axis = 1 : i32} : (tensor<2x3xf32>) -> tensor<2x1xf32>
// CHECK-NEXT: %10 = tosa.reduce_sum %arg0 {axis = 1 : i32} : (tensor<2x3xf32>) -> tensor<2x1xf32>
// CHECK-NEXT: %11 = tosa.concat %arg0, %arg0 {axis = 0 : i32} : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<4x3xf32>
// CHECK-NEXT: %12 = tosa.pad %arg0, %2, %arg2 : (tensor<2x3xf32>, !tosa.shape<4>, tensor<1xf32>) -> tensor<4x5xf32>
// CHECK-NEXT: %13 = tosa.reshape %arg0, %0 : (tensor<2x3xf32>, !tosa.shape<2>) -> tensor<2x3xf32>
// CHECK-NEXT: %14 = tosa.reverse %arg0 {axis = 0 : i32} : (tensor<2x3xf32>) -> tensor<2x3xf32>
// CHECK-NEXT: %15 = tosa.slice %arg0, %1, %0 : (tensor<2x3xf32>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<2x3xf32>
// CHECK-NEXT: %16 = tosa.tile %arg0, %0 : (tensor<2x3xf32>, !tosa.shape<2>) -> tensor<4x9xf32>
// CHECK-NEXT: %17 = tosa.transpose %arg0 {perms = array<i32: 1, 0>} : (tensor<2x3xf32>) -> tensor<3x2xf32>
// CHECK-NEXT: return
// CHECK-NEXT: }
!m = tensor<2x3xf32>
func.func @reductions_and_layout(%m: !m, %b: tensor<2xi1>, %zero: tensor<1xf32>) {
  %shape = tosa.const_shape {values = dense<[2, 3]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %zeros = tosa.const_shape {values = dense<0> : tensor<2xindex>} : () -> !tosa.shape<2>
  %pads = tosa.const_shape {values = dense<1> : tensor<4xindex>} : () -> !tosa.shape<4>
  "tosa.const"() <{values = dense<1.0> : !m}> : () -> !m
  tosa.argmax %m {axis = 1 : i32} : (!m) -> tensor<2xi32>
  tosa.reduce_all %b {axis = 0 : i32} : (tensor<2xi1>) -> tensor<1xi1>
  tosa.reduce_any %b {axis = 0 : i32} : (tensor<2xi1>) -> tensor<1xi1>
  tosa.reduce_max %m {axis = 1 : i32, nan_mode = IGNORE} : (!m) -> tensor<2x1xf32>
  tosa.reduce_min %m {axis = 1 : i32} : (!m) -> tensor<2x1xf32>
  tosa.reduce_product %m {axis = 1 : i32} : (!m) -> tensor<2x1xf32>
  tosa.reduce_sum %m {axis = 1 : i32} : (!m) -> tensor<2x1xf32>
  tosa.concat %m, %m {axis = 0 : i32} : (!m, !m) -> tensor<4x3xf32>
  tosa.pad %m, %pads, %zero : (!m, !tosa.shape<4>, tensor<1xf32>) -> tensor<4x5xf32>
  tosa.reshape %m, %shape : (!m, !tosa.shape<2>) -> !m
  tosa.reverse %m {axis = 0 : i32} : (!m) -> !m
  tosa.slice %m, %zeros, %shape : (!m, !tosa.shape<2>, !tosa.shape<2>) -> !m
  tosa.tile %m, %shape : (!m, !tosa.shape<2>) -> tensor<4x9xf32>
  tosa.transpose %m {perms = array<i32: 1, 0>} : (!m) -> tensor<3x2xf32>
  return
}

// -----

// CHECK:      func.func @tensors(%arg0: tensor<1x4x4x1xf32>, %arg1: tensor<1x1x1x1x1xf32>, %arg2: tensor<1x1x1x1xf32>, %arg3: tensor<1x4x4xf32>, %arg4: tensor<1xf32>, %arg5: tensor<1x4xi32>) {
// CHECK-NEXT: %0 = tosa.avg_pool2d %arg0, %arg4, %arg4 {acc_type = f32, kernel = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x4x4x1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x4x4x1xf32>
// CHECK-NEXT: %1 = tosa.max_pool2d %arg0 {kernel = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x4x4x1xf32>) -> tensor<1x4x4x1xf32>
// CHECK-NEXT: %2 = tosa.conv2d %arg0, %arg2, %arg4, %arg4, %arg4 {acc_type = f32, dilation = array<i64: 1, 1>, local_bound = true, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x4x4x1xf32>, tensor<1x1x1x1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x4x4x1xf32>
// CHECK-NEXT: %3 = tosa.depthwise_conv2d %arg0, %arg2, %arg4, %arg4, %arg4 {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x4x4x1xf32>, tensor<1x1x1x1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x4x4x1xf32>
// CHECK-NEXT: %4 = tosa.transpose_conv2d %arg0, %arg2, %arg4, %arg4, %arg4 {acc_type = f32, out_pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x4x4x1xf32>, tensor<1x1x1x1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x4x4x1xf32>
// CHECK-NEXT: %5 = tosa.conv3d %arg1, %arg1, %arg4, %arg4, %arg4 {acc_type = f32, dilation = array<i64: 1, 1, 1>, pad = array<i64: 0, 0, 0, 0, 0, 0>, stride = array<i64: 1, 1, 1>} : (tensor<1x1x1x1x1xf32>, tensor<1x1x1x1x1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x1x1x1x1xf32>
// CHECK-NEXT: %6 = tosa.matmul %arg3, %arg3, %arg4, %arg4 : (tensor<1x4x4xf32>, tensor<1x4x4xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x4x4xf32>
// CHECK-NEXT: %output_real, %output_imag = tosa.fft2d %arg3, %arg3 {inverse = false} : (tensor<1x4x4xf32>, tensor<1x4x4xf32>) -> (tensor<1x4x4xf32>, tensor<1x4x4xf32>)
// CHECK-NEXT: %output_real_0, %output_imag_1 = tosa.rfft2d %arg3 : (tensor<1x4x4xf32>) -> (tensor<1x4x3xf32>, tensor<1x4x3xf32>)
// CHECK-NEXT: %7 = tosa.gather %arg3, %arg5 : (tensor<1x4x4xf32>, tensor<1x4xi32>) -> tensor<1x4x4xf32>
// CHECK-NEXT: %8 = tosa.scatter %arg3, %arg5, %arg3 : (tensor<1x4x4xf32>, tensor<1x4xi32>, tensor<1x4x4xf32>) -> tensor<1x4x4xf32>
// CHECK-NEXT: %9 = tosa.const_shape  {values = dense<1> : tensor<4xindex>} : () -> !tosa.shape<4>
// CHECK-NEXT: %10 = tosa.const_shape  {values = dense<0> : tensor<2xindex>} : () -> !tosa.shape<2>
// CHECK-NEXT: %11 = tosa.resize %arg0, %9, %10, %10 {mode = BILINEAR} : (tensor<1x4x4x1xf32>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x4x4x1xf32>
// CHECK-NEXT: %12:2 = tosa.custom %arg3, %arg4 {domain_name = "d", implementation_attrs = "", operator_name = "o"} : (tensor<1x4x4xf32>, tensor<1xf32>) -> (tensor<1xf32>, tensor<1xf32>)
// CHECK-NEXT: return
// CHECK-NEXT: }
!image = tensor<1x4x4x1xf32>
!volume = tensor<1x1x1x1x1xf32>
!kernel = tensor<1x1x1x1xf32>
!batch = tensor<1x4x4xf32>
!one = tensor<1xf32>
func.func @tensors(%image: !image, %v: !volume, %k: !kernel, %b: !batch, %z: !one, %at: tensor<1x4xi32>) {
  tosa.avg_pool2d %image, %z, %z {acc_type = f32, kernel = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>,
      stride = array<i64: 1, 1>} : (!image, !one, !one) -> !image
  tosa.max_pool2d %image {kernel = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>}
      : (!image) -> !image
  tosa.conv2d %image, %k, %z, %z, %z {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>,
      stride = array<i64: 1, 1>, local_bound = true} : (!image, !kernel, !one, !one, !one) -> !image
  tosa.depthwise_conv2d %image, %k, %z, %z, %z {acc_type = f32, dilation = array<i64: 1, 1>,
      pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (!image, !kernel, !one, !one, !one) -> !image
  tosa.transpose_conv2d %image, %k, %z, %z, %z {acc_type = f32, out_pad = array<i64: 0, 0, 0, 0>,
      stride = array<i64: 1, 1>} : (!image, !kernel, !one, !one, !one) -> !image
  tosa.conv3d %v, %v, %z, %z, %z {acc_type = f32, dilation = array<i64: 1, 1, 1>, pad = array<i64: 0, 0, 0, 0, 0, 0>,
      stride = array<i64: 1, 1, 1>} : (!volume, !volume, !one, !one, !one) -> !volume
  tosa.matmul %b, %b, %z, %z : (!batch, !batch, !one, !one) -> !batch
  tosa.fft2d %b, %b {inverse = false} : (!batch, !batch) -> (!batch, !batch)
  tosa.rfft2d %b : (!batch) -> (tensor<1x4x3xf32>, tensor<1x4x3xf32>)
  tosa.gather %b, %at : (!batch, tensor<1x4xi32>) -> !batch
  tosa.scatter %b, %at, %b : (!batch, tensor<1x4xi32>, !batch) -> !batch
  %scale = tosa.const_shape {values = dense<1> : tensor<4xindex>} : () -> !tosa.shape<4>
  %none = tosa.const_shape {values = dense<0> : tensor<2xindex>} : () -> !tosa.shape<2>
  tosa.resize %image, %scale, %none, %none {mode = BILINEAR}
      : (!image, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> !image
  tosa.custom %b, %z {domain_name = "d", implementation_attrs = "", operator_name = "o"} : (!batch, !one) -> (!one, !one)
  return
}

// -----

// CHECK:      func.func @quantized(%arg0: tensor<4xi8>, %arg1: tensor<1xi8>, %arg2: tensor<1xi32>, %arg3: tensor<256xi8>, %arg4: i32, %arg5: i8, %arg6: tensor<1x1x32xf32>, %arg7: tensor<4x!quant.uniform<i8:f32, 5.000000e-01>>) attributes {a = #tosa.unary_quant<input_zp = -1, output_zp = 2>, b = #tosa.conv_quant<input_zp = 1, weight_zp = 2>, c = #tosa.matmul_quant<a_zp = 1, b_zp = 2>, d = #tosa.pad_quant<input_zp = 1>, e = [#tosa.prof<pro_int>, #tosa.ext<int16>, #tosa.level<none>], f = #tosa.target_env<specification_version = "1.1.draft", level = "8k", profiles = [pro_int, pro_fp], extensions = [bf16]>, g = #tosa.target_env<specification_version = "1.0", level = none, profiles = [none], extensions = [none]>} {
// CHECK-NEXT: %0 = tosa.table %arg0, %arg3 : (tensor<4xi8>, tensor<256xi8>) -> tensor<4xi8>
// CHECK-NEXT: %1 = tosa.identity %arg7 : (tensor<4x!quant.uniform<i8:f32, 5.000000e-01>>) -> tensor<4x!quant.uniform<i8:f32, 5.000000e-01>>
// CHECK-NEXT: %2 = tosa.rescale %arg0, %arg2, %arg1, %arg1, %arg1 {input_unsigned = false, output_unsigned = false, per_channel = false, rounding_mode = DOUBLE_ROUND, scale32 = true} : (tensor<4xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<4xi8>
// CHECK-NEXT: %3 = tosa.apply_scale %arg4, %arg4, %arg5 {rounding_mode = SINGLE_ROUND} : (i32, i32, i8) -> i32
// CHECK-NEXT: %output_data, %output_scale = tosa.cast_to_block_scaled %arg6 {block_size = BLOCK_SIZE_32} : (tensor<1x1x32xf32>) -> (tensor<1x1x32x!tosa.mxint8>, tensor<1x1x1xf8E8M0FNU>)
// CHECK-NEXT: %4 = tosa.cast_from_block_scaled %output_data, %output_scale {block_size = BLOCK_SIZE_32} : (tensor<1x1x32x!tosa.mxint8>, tensor<1x1x1xf8E8M0FNU>) -> tensor<1x1x32xf32>
// CHECK-NEXT: %5 = tosa.matmul_t_block_scaled %output_data, %output_scale, %output_data, %output_scale {block_size = BLOCK_SIZE_32} : (tensor<1x1x32x!tosa.mxint8>, tensor<1x1x1xf8E8M0FNU>, tensor<1x1x32x!tosa.mxint8>, tensor<1x1x1xf8E8M0FNU>) -> tensor<1x1x1xf32>
// CHECK-NEXT: return
// CHECK-NEXT: }
!bytes = tensor<4xi8>
!byte = tensor<1xi8>
!data = tensor<1x1x32x!tosa.mxint8>
!scale = tensor<1x1x1xf8E8M0FNU>
func.func @quantized(%x: !bytes, %z: !byte, %m: tensor<1xi32>, %table: tensor<256xi8>, %n: i32, %s: i8,
    %wide: tensor<1x1x32xf32>, %q: tensor<4x!quant.uniform<i8:f32, 5.000000e-01>>) attributes {
    a = #tosa.unary_quant<output_zp = 2, input_zp = -1>, b = #tosa.conv_quant<input_zp = 1, weight_zp = 2>,
    c = #tosa.matmul_quant<a_zp = 1, b_zp = 2>, d = #tosa.pad_quant<input_zp = 1>,
    e = [#tosa.prof<pro_int>, #tosa.ext<int16>, #tosa.level<none>],
    f = #tosa.target_env<specification_version = "1.1.draft", level = "8k", profiles = [pro_int, pro_fp], extensions = [bf16]>,
    g = #tosa.target_env<specification_version = "1.0", level = none, profiles = [none], extensions = [none]>} {
  tosa.table %x, %table : (!bytes, tensor<256xi8>) -> !bytes
  tosa.identity %q : (tensor<4x!quant.uniform<i8:f32, 5.000000e-01>>) -> tensor<4x!quant.uniform<i8:f32, 5.000000e-01>>
  tosa.rescale %x, %m, %z, %z, %z {scale32 = true, rounding_mode = DOUBLE_ROUND, per_channel = false,
      input_unsigned = false, output_unsigned = false} : (!bytes, tensor<1xi32>, !byte, !byte, !byte) -> !bytes
  tosa.apply_scale %n, %n, %s {rounding_mode = SINGLE_ROUND} : (i32, i32, i8) -> i32
  %d, %e = tosa.cast_to_block_scaled %wide {block_size = BLOCK_SIZE_32} : (tensor<1x1x32xf32>) -> (!data, !scale)
  tosa.cast_from_block_scaled %d, %e {block_size = #tosa.block_size<BLOCK_SIZE_32> : i32} : (!data, !scale) -> tensor<1x1x32xf32>
  tosa.matmul_t_block_scaled %d, %e, %d, %e {block_size = BLOCK_SIZE_32}
      : (!data, !scale, !data, !scale) -> tensor<1x1x1xf32>
  return
}

// -----

// CHECK:      func.func @shapes(%arg0: tensor<?xf32>, %arg1: tensor<1xi32>) {
// CHECK-NEXT: %0 = tosa.dim %arg0 {axis = 0 : i32} : (tensor<?xf32>) -> !tosa.shape<1>
// CHECK-NEXT: %1 = tosa.add_shape %0, %0 : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<1>
// CHECK-NEXT: %2 = tosa.sub_shape %0, %0 : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<1>
// CHECK-NEXT: %3 = tosa.mul_shape %0, %0 : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<1>
// CHECK-NEXT: %4 = tosa.div_ceil_shape %0, %0 : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<1>
// CHECK-NEXT: %5 = tosa.div_floor_shape %0, %0 : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<1>
// CHECK-NEXT: %6 = tosa.mod_shape %0, %0 : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<1>
// CHECK-NEXT: %7 = tosa.max_shape %0, %0 : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<1>
// CHECK-NEXT: %8 = tosa.min_shape %0, %0 : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<1>
// CHECK-NEXT: %9 = tosa.exp2_shape %0 : (!tosa.shape<1>) -> !tosa.shape<1>
// CHECK-NEXT: %10 = tosa.log2_ceil_shape %0 : (!tosa.shape<1>) -> !tosa.shape<1>
// CHECK-NEXT: %11 = tosa.log2_floor_shape %0 : (!tosa.shape<1>) -> !tosa.shape<1>
// CHECK-NEXT: %12 = tosa.concat_shape %0, %0 : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<2>
// CHECK-NEXT: %13 = tosa.slice_shape %0, %arg1, %arg1 : (!tosa.shape<1>, tensor<1xi32>, tensor<1xi32>) -> !tosa.shape<1>
// CHECK-NEXT: return
// CHECK-NEXT: }
!s = !tosa.shape<1>
func.func @shapes(%x: tensor<?xf32>, %at: tensor<1xi32>) {
  %s = tosa.dim %x {axis = 0 : i32} : (tensor<?xf32>) -> !s
  tosa.add_shape %s, %s : (!s, !s) -> !s
  tosa.sub_shape %s, %s : (!s, !s) -> !s
  tosa.mul_shape %s, %s : (!s, !s) -> !s
  tosa.div_ceil_shape %s, %s : (!s, !s) -> !s
  tosa.div_floor_shape %s, %s : (!s, !s) -> !s
  tosa.mod_shape %s, %s : (!s, !s) -> !s
  tosa.max_shape %s, %s : (!s, !s) -> !s
  tosa.min_shape %s, %s : (!s, !s) -> !s
  tosa.exp2_shape %s : (!s) -> !s
  tosa.log2_ceil_shape %s : (!s) -> !s
  tosa.log2_floor_shape %s : (!s) -> !s
  tosa.concat_shape %s, %s : (!s, !s) -> !tosa.shape<2>
  tosa.slice_shape %s, %at, %at : (!s, tensor<1xi32>, tensor<1xi32>) -> !s
  return
}

// -----

// CHECK:      tosa.variable @count = dense<1.000000e+00> : tensor<2xf32>
// CHECK-NEXT: tosa.variable @unset {a.note} : tensor<2x?xi32>
// CHECK-NEXT: tosa.variable @scalar : tensor<f32>
// CHECK-NEXT: func.func @control_flow(%arg0: tensor<i1>, %arg1: tensor<f32>) {
// CHECK-NEXT: %0 = tosa.variable_read @count : tensor<2xf32>
// CHECK-NEXT: tosa.variable_write @count {a.note}, %0 : tensor<2xf32>
// CHECK-NEXT: %1 = tosa.cond_if %arg0 : tensor<i1> -> tensor<f32> {
// CHECK-NEXT: tosa.yield %arg1 : tensor<f32>
// CHECK-NEXT: } else {
// CHECK-NEXT: tosa.yield %arg1 : tensor<f32>
// CHECK-NEXT: } {a.note}
// CHECK-NEXT: %2:2 = tosa.cond_if %arg0 (%arg2 = %arg1, %arg3 = %arg0) : tensor<i1> (tensor<f32>, tensor<i1>) -> (tensor<f32>, tensor<i1>) {
// CHECK-NEXT: ^bb0(%arg2: tensor<f32>, %arg3: tensor<i1>):
// CHECK-NEXT: tosa.yield %arg2, %arg3 : tensor<f32>, tensor<i1>
// CHECK-NEXT: } else {
// CHECK-NEXT: ^bb0(%arg2: tensor<f32>, %arg3: tensor<i1>):
// CHECK-NEXT: tosa.yield %arg2, %arg3 : tensor<f32>, tensor<i1>
// CHECK-NEXT: }
// CHECK-NEXT: tosa.cond_if %arg0 : tensor<i1> -> () {
// CHECK-NEXT: tosa.yield  :
// CHECK-NEXT: } else {
// CHECK-NEXT: tosa.yield  :
// CHECK-NEXT: }
// CHECK-NEXT: %3:2 = tosa.while_loop (%arg2 = %arg1, %arg3 = %arg0) : (tensor<f32>, tensor<i1>) -> (tensor<f32>, tensor<i1>) {
// CHECK-NEXT: tosa.yield %arg3 : tensor<i1>
// CHECK-NEXT: } do {
// CHECK-NEXT: ^bb0(%arg2: tensor<f32>, %arg3: tensor<i1>):
// CHECK-NEXT: tosa.yield %arg2, %arg3 : tensor<f32>, tensor<i1>
// CHECK-NEXT: } attributes {a.note}
// CHECK-NEXT: tosa.while_loop : () -> () {
// CHECK-NEXT: tosa.yield %arg0 : tensor<i1>
// CHECK-NEXT: } do {
// CHECK-NEXT: tosa.yield  :
// CHECK-NEXT: }
// CHECK-NEXT: return
// CHECK-NEXT: }
!f = tensor<f32>
!b = tensor<i1>
tosa.variable @count = dense<1.0> : tensor<2xf32>
tosa.variable @unset {a.note} : tensor<2x?xi32>
tosa.variable @scalar : !f
func.func @control_flow(%b: !b, %x: !f) {
  %count = tosa.variable_read @count : tensor<2xf32>
  tosa.variable_write @count {a.note}, %count : tensor<2xf32>
  tosa.cond_if %b : !b -> !f {
    tosa.yield %x : !f
  } else {
    tosa.yield %x : !f
  } {a.note}
  tosa.cond_if %b (%a = %x, %c = %b) : !b (!f, !b) -> (!f, !b) {
  ^bb0(%a: !f, %c: !b):
    tosa.yield %a, %c : !f, !b
  } else {
    ^bb0(%a: !f, %c: !b):
    tosa.yield %a, %c : !f, !b
  }
  "tosa.cond_if"(%b) ({
    "tosa.yield"() : () -> ()
  }, {
    "tosa.yield"() : () -> ()
  }) : (!b) -> ()
  tosa.while_loop (%a = %x, %c = %b) : (!f, !b) -> (!f, !b) {
    tosa.yield %c : !b
  } do {
  ^bb0(%a: !f, %c: !b):
    tosa.yield %a, %c : !f, !b
  } attributes {a.note}
  "tosa.while_loop"() ({
    "tosa.yield"(%b) : (!b) -> ()
  }, {
    "tosa.yield"() : () -> ()
  }) : () -> ()
  return
}
