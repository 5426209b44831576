// What a consumer needs moves above the loop, in its own order, and nothing else moves.
// RUN: pyopt %s --split-input-file --fuse-consumer --check-results --verify-diagnostics --mlir-print-local-scope | FileCheck %s

// The load takes the store before it along. The user of the finished result stays behind.
// CHECK-LABEL: func @load_after_store(
// CHECK: memref.store
// CHECK-NEXT: memref.load
// CHECK-NEXT: linalg.fill
// CHECK: scf.forall
// CHECK: linalg.add {{.*}} -> tensor<2xf32>
// CHECK: tensor.extract %
func.func @load_after_store(%a: tensor<8xf32>, %e: tensor<8xf32>, %cell: memref<f32>, %x: f32) -> (tensor<8xf32>, f32) {
  %c0 = arith.constant 0 : index
  %r = scf.forall (%i) = (0) to (8) step (2) shared_outs(%o = %e) -> (tensor<8xf32>) {
    %t = tensor.extract_slice %a[%i] [2] [1] : tensor<8xf32> to tensor<2xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %t into %o[%i] [2] [1] : tensor<2xf32> into tensor<8xf32>
    }
  }
  %first = tensor.extract %r[%c0] : tensor<8xf32>
  memref.store %x, %cell[] : memref<f32>
  %y = memref.load %cell[] : memref<f32>
  %splat = linalg.fill ins(%y : f32) outs(%e : tensor<8xf32>) -> tensor<8xf32>
  %s = linalg.add ins(%r, %splat : tensor<8xf32>, tensor<8xf32>) outs(%e : tensor<8xf32>) -> tensor<8xf32>
  return %s, %first : tensor<8xf32>, f32
}

// -----

// An assertion on the result's size guards the consumer, so it rises too, with the size taken from the init. The
// second consumer reads a size of the first one's result.
// CHECK-LABEL: func @sizes_and_assertions(
// CHECK: %[[N:.*]] = tensor.dim %arg0
// CHECK: arith.cmpi eq, %[[N]],
// CHECK-NEXT: cf.assert
// CHECK: arith.index_cast %[[N]]
// CHECK: scf.for
// CHECK: linalg.add
// CHECK: linalg.map
// CHECK: scf.yield
func.func @sizes_and_assertions(%a: tensor<?xf32>, %b: tensor<?xf32>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %n = tensor.dim %a, %c0 : tensor<?xf32>
  %e = tensor.empty(%n) : tensor<?xf32>
  %r = scf.for %i = %c0 to %n step %c4 iter_args(%o = %e) -> (tensor<?xf32>) {
    %size = affine.min affine_map<(i)[n] -> (4, n - i)>(%i)[%n]
    %t = tensor.extract_slice %a[%i] [%size] [1] : tensor<?xf32> to tensor<?xf32>
    %next = tensor.insert_slice %t into %o[%i] [%size] [1] : tensor<?xf32> into tensor<?xf32>
    scf.yield %next : tensor<?xf32>
  }
  %of_r = tensor.dim %r, %c0 : tensor<?xf32>
  %of_b = tensor.dim %b, %c0 : tensor<?xf32>
  %agree = arith.cmpi eq, %of_r, %of_b : index
  cf.assert %agree, "the sizes differ"
  %s = linalg.add ins(%r, %b : tensor<?xf32>, tensor<?xf32>) outs(%e : tensor<?xf32>) -> tensor<?xf32>
  %of_s = tensor.dim %s, %c0 : tensor<?xf32>
  %integer = arith.index_cast %of_s : index to i32
  %count = arith.sitofp %integer : i32 to f32
  %mean = linalg.map ins(%s : tensor<?xf32>) outs(%e : tensor<?xf32>) (%x: f32, %unused: f32) {
    %y = arith.divf %x, %count : f32
    linalg.yield %y : f32
  }
  return %mean : tensor<?xf32>
}

// -----

// A consumer that cannot trap passes an assertion on the finished result.
// CHECK-LABEL: func @passes_assertion(
// CHECK: scf.forall
// CHECK: linalg.negf {{.*}} -> tensor<2xf32>
// CHECK: cf.assert
func.func @passes_assertion(%a: tensor<8xf32>, %e: tensor<8xf32>) -> tensor<8xf32> {
  %c0 = arith.constant 0 : index
  %r = scf.forall (%i) = (0) to (8) step (2) shared_outs(%o = %e) -> (tensor<8xf32>) {
    %t = tensor.extract_slice %a[%i] [2] [1] : tensor<8xf32> to tensor<2xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %t into %o[%i] [2] [1] : tensor<2xf32> into tensor<8xf32>
    }
  }
  %first = tensor.extract %r[%c0] : tensor<8xf32>
  %is_number = arith.cmpf oeq, %first, %first : f32
  cf.assert %is_number, "not a number"
  %s = linalg.negf ins(%r : tensor<8xf32>) outs(%e : tensor<8xf32>) -> tensor<8xf32>
  return %s : tensor<8xf32>
}

// -----

// Nothing of this init is read, so it does not matter that it comes too late.
// CHECK-LABEL: func @late_init(
// CHECK: scf.forall
// CHECK: linalg.negf {{.*}} -> tensor<2xf32>
// CHECK: linalg.fill
func.func @late_init(%a: tensor<8xf32>, %e: tensor<8xf32>) -> tensor<8xf32> {
  %c0 = arith.constant 0 : index
  %r = scf.forall (%i) = (0) to (8) step (2) shared_outs(%o = %e) -> (tensor<8xf32>) {
    %t = tensor.extract_slice %a[%i] [2] [1] : tensor<8xf32> to tensor<2xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %t into %o[%i] [2] [1] : tensor<2xf32> into tensor<8xf32>
    }
  }
  %first = tensor.extract %r[%c0] : tensor<8xf32>
  %splat = linalg.fill ins(%first : f32) outs(%e : tensor<8xf32>) -> tensor<8xf32>
  %s = linalg.negf ins(%r : tensor<8xf32>) outs(%splat : tensor<8xf32>) -> tensor<8xf32>
  return %s : tensor<8xf32>
}

// -----

// The consumer's unread init comes after an assertion that guards the division in its size. The tensor that the loop
// starts from has that size too, so it may be made only after the assertion.
// CHECK-LABEL: @size_divided_after_assertion
// CHECK-NOT:     arith.{{.*}}div
// CHECK:         cf.assert
// CHECK:         arith.{{.*}}div
// CHECK:         scf.forall
// CHECK:           linalg.broadcast
// CHECK:           scf.forall.in_parallel
func.func @size_divided_after_assertion(%x: tensor<4xf32>, %parts: index) -> tensor<4x?xf32> {
  %c0 = arith.constant 0 : index
  %c12 = arith.constant 12 : index
  %r = scf.forall (%i) = (0) to (4) step (2) shared_outs(%o = %x) -> (tensor<4xf32>) {
    %t = tensor.extract_slice %x[0] [2] [1] : tensor<4xf32> to tensor<2xf32>
    scf.forall.in_parallel { tensor.parallel_insert_slice %t into %o[%i] [2] [1] : tensor<2xf32> into tensor<4xf32> }
  }
  %is_positive = arith.cmpi sgt, %parts, %c0 : index
  cf.assert %is_positive, "no parts"
  %n = arith.floordivsi %c12, %parts : index
  %room = tensor.empty(%n) : tensor<4x?xf32>
  %wide = linalg.broadcast ins(%r : tensor<4xf32>) outs(%room : tensor<4x?xf32>) dimensions = [1]
  return %wide : tensor<4x?xf32>
}
