// Passes move and merge the ops of gpu, llvm, tosa and ml_program as far as their declared effects and traps allow.
// RUN: pyopt %s --cse --loop-invariant-code-motion | FileCheck %s

// A thread's id is the same in every iteration. What a shuffle gets depends on which threads reach it.
// CHECK-LABEL: func.func @gpu
// CHECK-NEXT:    gpu.thread_id
// CHECK-NEXT:    scf.for
// CHECK-NEXT:      gpu.shuffle
// CHECK-NEXT:      gpu.shuffle
// CHECK-NEXT:      gpu.barrier
// CHECK-NEXT:      memref.load
func.func @gpu(%n: index, %x: f32, %k: i32, %shared: memref<?xf32>) {
  scf.for %i = %n to %n step %n {
    %id = gpu.thread_id x
    %a, %a_is_valid = gpu.shuffle xor %x, %k, %k : f32
    %b, %b_is_valid = gpu.shuffle xor %x, %k, %k : f32
    gpu.barrier
    %c = memref.load %shared[%id] : memref<?xf32>
    gpu.printf "%f %f %f", %a, %b, %c : f32, f32, f32
  }
  return
}

// A division may trap, and the loop may not run. A store through one pointer may change what another leads to.
// CHECK-LABEL: func.func @llvm
// CHECK-NEXT:    llvm.add
// CHECK-NEXT:    llvm.getelementptr
// CHECK-NEXT:    scf.for
// CHECK-NEXT:      llvm.sdiv
// CHECK-NEXT:      llvm.load
// CHECK-NEXT:      llvm.store
// CHECK-NEXT:      llvm.load %
// CHECK-NEXT:      llvm.load volatile
// CHECK-NEXT:      llvm.store
func.func @llvm(%from: index, %to: index, %k: i32, %p: !llvm.ptr, %q: !llvm.ptr) {
  scf.for %i = %from to %to step %to {
    %sum = llvm.add %k, %k overflow<nsw> : i32
    %next = llvm.getelementptr inbounds %p[%sum] : (!llvm.ptr, i32) -> !llvm.ptr, i32
    %ratio = llvm.sdiv %sum, %k : i32
    %before = llvm.load %next : !llvm.ptr -> i32
    llvm.store %before, %q : i32, !llvm.ptr
    %after = llvm.load %next : !llvm.ptr -> i32
    %unused = llvm.load volatile %q : !llvm.ptr -> i32
    llvm.store %after, %q : i32, !llvm.ptr
    llvm.store %ratio, %p : i32, !llvm.ptr
  }
  return
}

// Sizes that are known only at run time may not fit together, and a variable changes when it is written.
// CHECK-LABEL: func.func @tosa
// CHECK-NEXT:    tosa.add %{{.*}} -> tensor<4xi32>
// CHECK-NEXT:    scf.for
// CHECK-NEXT:      tosa.add %{{.*}} -> tensor<4xi32>
// CHECK-NEXT:      tosa.variable_read
// CHECK-NEXT:      ml_program.global_load
// CHECK-NEXT:      tosa.intdiv %{{.*}}
!four = tensor<4xi32>
tosa.variable @state : !four
ml_program.global private mutable @count : !four
func.func @tosa(%from: index, %to: index, %x: !four, %any: tensor<?xi32>) {
  scf.for %i = %from to %to step %to {
    %double = tosa.add %x, %x : (!four, !four) -> !four
    %mixed = tosa.add %double, %any : (!four, tensor<?xi32>) -> !four
    %state = tosa.variable_read @state : !four
    %count = ml_program.global_load @count : !four
    %one = tosa.intdiv %x, %x : (!four, !four) -> !four
    %all = tosa.custom %mixed, %state, %count, %one {domain_name = "", implementation_attrs = "", operator_name = "mix"}
        : (!four, !four, !four, !four) -> !four
    tosa.variable_write @state, %all : !four
    ml_program.global_store @count = %all : !four
  }
  return
}
