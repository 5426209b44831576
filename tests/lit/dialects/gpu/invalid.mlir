// Each rule of the dialect refuses an op that breaks it, and says why.
// RUN: pyopt %s --split-input-file --verify-diagnostics=only-expected

func.func @f() {
  // expected-error @+1 {{has no dimension 'w'}}
  gpu.thread_id w
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{#gpu.block has no case 'w'}}
  gpu.barrier {a.note = #gpu.block<w>}
  return
}

// -----

gpu.module @m {
  // expected-error @+1 {{is a kernel, so it cannot have results}}
  gpu.func @k(%x: f32) -> f32 kernel { gpu.return %x : f32 }
}

// -----

gpu.module @m {
  // expected-error @+1 {{must name its arguments}}
  gpu.func @k(f32) { gpu.return }
}

// -----

gpu.module @m {
  // expected-error @+1 {{buffers to be memrefs, but one is f32}}
  gpu.func @k() private(%x : f32) { gpu.return }
}

// -----

// expected-error @+1 {{must stand directly in gpu.module}}
gpu.func @k() { gpu.return }

// -----

module attributes {gpu.container_module} {
  gpu.module @m {
    gpu.func @k(%x: f32) kernel { gpu.return }
  }
  func.func @f(%n: index) {
    // expected-error @+1 {{refers to @m::@other, which is not defined}}
    gpu.launch_func @m::@other blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%n : index)
    return
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.module @m {
    gpu.func @k(%x: f32) { gpu.return }
  }
  func.func @f(%n: index) {
    // expected-error @+1 {{launches @m::@k, which is not a kernel}}
    gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%n : index)
    return
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.module @m {
    gpu.func @k(%x: f32) kernel { gpu.return }
  }
  func.func @f(%n: index) {
    // expected-error @+1 {{passes (index) to @m::@k, which takes (f32)}}
    gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%n : index)
    return
  }
}

// -----

func.func @f(%x: f32) {
  // expected-error @+1 {{needs either the name of a reduction or a body}}
  gpu.all_reduce %x {} : (f32) -> f32
  return
}

// -----

func.func @f(%x: f32, %lane: i32) {
  // expected-error @+1 {{takes a lane after 'specific_lane'}}
  gpu.subgroup_broadcast %x, first_active_lane %lane : f32
  return
}

// -----

func.func @f(%x: f32, %n: index) {
  // expected-error @+1 {{has 1 argument, but its body has 0}}
  gpu.warp_execute_on_lane_0(%n)[32] args(%x : f32) {}
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{has 0 sizes for 1 dynamic dimension}}
  gpu.alloc () : memref<?xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>, %k: memref<5xf32>) {
  // expected-error @+1 {{cannot copy memref<5xf32> to memref<4xf32>}}
  gpu.memcpy %m, %k : memref<4xf32>, memref<5xf32>
  return
}

// -----

func.func @f(%a: !gpu.mma_matrix<16x16xf16, "AOp">, %c: !gpu.mma_matrix<16x16xf16, "COp">) {
  // expected-error @+1 {{needs its operands to be an "AOp", a "BOp" and a "COp"}}
  gpu.subgroup_mma_compute %a, %a, %c
      : !gpu.mma_matrix<16x16xf16, "AOp">, !gpu.mma_matrix<16x16xf16, "AOp"> -> !gpu.mma_matrix<16x16xf16, "COp">
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @+1 {{needs two fixed sizes}}
  gpu.subgroup_mma_constant_matrix %x : !gpu.mma_matrix<16xf32, "COp">
  return
}
