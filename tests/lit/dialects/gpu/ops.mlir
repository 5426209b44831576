// Every op of the dialect is read, and printed as mlir-opt prints it, also after a trip through generic form.
// RUN: pyopt %s --split-input-file --mlir-print-op-generic | pyopt --split-input-file --mlir-print-local-scope \
// RUN:   | FileCheck %s

// CHECK:      func.func @indices() {
// CHECK-NEXT: %cluster_dim_x = gpu.cluster_dim  x
// CHECK-NEXT: %cluster_dim_blocks_y = gpu.cluster_dim_blocks  y
// CHECK-NEXT: %cluster_id_z = gpu.cluster_id  z
// CHECK-NEXT: %cluster_block_id_x = gpu.cluster_block_id  x
// CHECK-NEXT: %block_dim_x = gpu.block_dim  x upper_bound 64
// CHECK-NEXT: %block_id_y = gpu.block_id  y {a.note}
// CHECK-NEXT: %grid_dim_z = gpu.grid_dim  z
// CHECK-NEXT: %thread_id_x = gpu.thread_id  x
// CHECK-NEXT: %thread_id_x_0 = gpu.thread_id  x
// CHECK-NEXT: %global_id_y = gpu.global_id  y
// CHECK-NEXT: %0 = gpu.lane_id upper_bound 32
// CHECK-NEXT: %1 = gpu.subgroup_id : index
// CHECK-NEXT: %2 = gpu.num_subgroups upper_bound 4 : index
// CHECK-NEXT: %3 = gpu.subgroup_size : index
// CHECK-NEXT: return
// CHECK-NEXT: }
func.func @indices() {
  gpu.cluster_dim x
  gpu.cluster_dim_blocks y
  gpu.cluster_id z
  gpu.cluster_block_id x
  gpu.block_dim x upper_bound 64
  gpu.block_id y {a.note}
  gpu.grid_dim z
  gpu.thread_id x
  gpu.thread_id x
  gpu.global_id y
  gpu.lane_id upper_bound 32
  gpu.subgroup_id : index
  gpu.num_subgroups upper_bound 4 : index
  gpu.subgroup_size : index
  return
}

// -----

// CHECK:      func.func @subgroups(%arg0: f32, %arg1: vector<4xi32>, %arg2: i32, %arg3: index) {
// CHECK-NEXT: %0 = gpu.all_reduce  add %arg0 {
// CHECK-NEXT: } : (f32) -> f32
// CHECK-NEXT: %1 = gpu.all_reduce  %arg0 uniform {
// CHECK-NEXT: ^bb0(%arg4: f32, %arg5: f32):
// CHECK-NEXT: %8 = arith.addf %arg4, %arg5 : f32
// CHECK-NEXT: gpu.yield %8 : f32
// CHECK-NEXT: } {a.note} : (f32) -> f32
// CHECK-NEXT: %2 = gpu.subgroup_reduce  maxsi %arg1 uniform : (vector<4xi32>) -> vector<4xi32>
// CHECK-NEXT: %3 = gpu.subgroup_reduce  add %arg0 cluster(size = 4) : (f32) -> f32
// CHECK-NEXT: %4 = gpu.subgroup_reduce  add %arg0 cluster(size = 4, stride = 2) : (f32) -> f32
// CHECK-NEXT: %shuffleResult, %valid = gpu.shuffle  xor %arg0, %arg2, %arg2 : f32
// CHECK-NEXT: %rotateResult, %valid_0 = gpu.rotate %arg0, 1, 8 : f32
// CHECK-NEXT: %5 = gpu.subgroup_broadcast %arg0,  first_active_lane : f32
// CHECK-NEXT: %6 = gpu.subgroup_broadcast %arg0,  specific_lane %arg2 : f32
// CHECK-NEXT: gpu.barrier
// CHECK-NEXT: gpu.printf "%f and %d\0A", %arg0, %arg2 : f32, i32
// CHECK-NEXT: gpu.printf "alone"
// CHECK-NEXT: gpu.warp_execute_on_lane_0(%arg3)[32] {
// CHECK-NEXT: gpu.barrier
// CHECK-NEXT: } {a.note}
// CHECK-NEXT: %7 = gpu.warp_execute_on_lane_0(%arg3)[32] args(%arg1 : vector<4xi32>) -> (vector<4xi32>) {
// CHECK-NEXT: ^bb0(%arg4: vector<128xi32>):
// CHECK-NEXT: gpu.yield %arg4 : vector<128xi32>
// CHECK-NEXT: }
// CHECK-NEXT: return
// CHECK-NEXT: }
func.func @subgroups(%x: f32, %v: vector<4xi32>, %n: i32, %lane: index) {
  gpu.all_reduce add %x {} : (f32) -> f32
  gpu.all_reduce %x uniform {
  ^bb0(%a: f32, %b: f32):
    %sum = arith.addf %a, %b : f32
    gpu.yield %sum : f32
  } {a.note} : (f32) -> f32
  gpu.subgroup_reduce maxsi %v uniform : (vector<4xi32>) -> vector<4xi32>
  gpu.subgroup_reduce add %x cluster(size = 4) : (f32) -> f32
  gpu.subgroup_reduce add %x cluster(size = 4, stride = 2) : (f32) -> f32
  gpu.shuffle xor %x, %n, %n : f32
  gpu.rotate %x, 1, 8 : f32
  gpu.subgroup_broadcast %x, first_active_lane : f32
  gpu.subgroup_broadcast %x, specific_lane %n : f32
  gpu.barrier
  gpu.printf "%f and %d\n", %x, %n : f32, i32
  gpu.printf "alone"
  gpu.warp_execute_on_lane_0(%lane)[32] {
    gpu.barrier
  } {a.note}
  gpu.warp_execute_on_lane_0(%lane)[32] args(%v : vector<4xi32>) -> (vector<4xi32>) {
  ^bb0(%whole: vector<128xi32>):
    gpu.yield %whole : vector<128xi32>
  }
  return
}

// -----

// CHECK:      func.func @memory(%arg0: index, %arg1: i32, %arg2: f32, %arg3: memref<*xf32>) {
// CHECK-NEXT: gpu.set_default_device %arg1
// CHECK-NEXT: gpu.host_register %arg3 : memref<*xf32>
// CHECK-NEXT: gpu.host_unregister %arg3 : memref<*xf32>
// CHECK-NEXT: %0 = gpu.wait async
// CHECK-NEXT: %memref, %asyncToken = gpu.alloc async [%0] (%arg0) : memref<?xf32, #gpu.address_space<global>>
// CHECK-NEXT: %memref_0 = gpu.alloc  host_shared (%arg0) : memref<?xf32>
// CHECK-NEXT: %memref_1 = gpu.alloc  ()[%arg0] : memref<4xf32, affine_map<(d0)[s0] -> (d0 + s0)>>
// CHECK-NEXT: %1 = gpu.memset async [%0, %asyncToken] %memref_0, %arg2 : memref<?xf32>, f32
// CHECK-NEXT: gpu.memset  %memref_0, %arg2 : memref<?xf32>, f32
// CHECK-NEXT: gpu.memcpy [%1] %memref, %memref_0 : memref<?xf32, #gpu.address_space<global>>, memref<?xf32> {a.note}
// CHECK-NEXT: gpu.memcpy  %memref_0, %memref_0 : memref<?xf32>, memref<?xf32>
// CHECK-NEXT: gpu.dealloc  %memref_0 : memref<?xf32>
// CHECK-NEXT: %2 = gpu.dealloc async %memref : memref<?xf32, #gpu.address_space<global>>
// CHECK-NEXT: gpu.wait [%2]
// CHECK-NEXT: gpu.wait
// CHECK-NEXT: gpu.wait  {a.note}
// CHECK-NEXT: return
// CHECK-NEXT: }
func.func @memory(%n: index, %device: i32, %x: f32, %any: memref<*xf32>) {
  gpu.set_default_device %device
  gpu.host_register %any : memref<*xf32>
  gpu.host_unregister %any : memref<*xf32>
  %start = gpu.wait async
  %a, %allocated = gpu.alloc async [%start] (%n) : memref<?xf32, #gpu.address_space<global>>
  %b = gpu.alloc host_shared (%n) : memref<?xf32>
  gpu.alloc ()[%n] : memref<4xf32, affine_map<(i)[s] -> (i + s)>>
  %set = gpu.memset async [%start, %allocated] %b, %x : memref<?xf32>, f32
  gpu.memset %b, %x : memref<?xf32>, f32
  gpu.memcpy [%set] %a, %b : memref<?xf32, #gpu.address_space<global>>, memref<?xf32> {a.note}
  gpu.memcpy %b, %b : memref<?xf32>, memref<?xf32>
  gpu.dealloc %b : memref<?xf32>
  %freed = gpu.dealloc async %a : memref<?xf32, #gpu.address_space<global>>
  gpu.wait [%freed]
  gpu.wait
  gpu.wait {a.note}
  return
}

// -----

// CHECK:      func.func @matrices(%arg0: memref<16x16xf16>, %arg1: index, %arg2: f16) {
// CHECK-NEXT: %0 = gpu.subgroup_mma_load_matrix %arg0[%arg1, %arg1] {leadDimension = 16 : index} : memref<16x16xf16> -> !gpu.mma_matrix<16x16xf16, "AOp">
// CHECK-NEXT: %1 = gpu.subgroup_mma_load_matrix %arg0[%arg1, %arg1] {leadDimension = 16 : index, transpose} : memref<16x16xf16> -> !gpu.mma_matrix<16x16xf16, "BOp">
// CHECK-NEXT: %2 = gpu.subgroup_mma_constant_matrix %arg2 : !gpu.mma_matrix<16x16xf16, "COp">
// CHECK-NEXT: %3 = gpu.subgroup_mma_compute %0, %1, %2 {b_transpose} : !gpu.mma_matrix<16x16xf16, "AOp">, !gpu.mma_matrix<16x16xf16, "BOp"> -> !gpu.mma_matrix<16x16xf16, "COp">
// CHECK-NEXT: %4 = gpu.subgroup_mma_elementwise  addf %2, %3 : (!gpu.mma_matrix<16x16xf16, "COp">, !gpu.mma_matrix<16x16xf16, "COp">) -> !gpu.mma_matrix<16x16xf16, "COp">
// CHECK-NEXT: %5 = gpu.subgroup_mma_extract_thread_local %4[%arg1] : !gpu.mma_matrix<16x16xf16, "COp"> -> f16
// CHECK-NEXT: %6 = gpu.subgroup_mma_insert_thread_local %5, %4[%arg1] : f16, !gpu.mma_matrix<16x16xf16, "COp"> -> !gpu.mma_matrix<16x16xf16, "COp">
// CHECK-NEXT: gpu.subgroup_mma_store_matrix %6, %arg0[%arg1, %arg1] {leadDimension = 16 : index} : !gpu.mma_matrix<16x16xf16, "COp">, memref<16x16xf16>
// CHECK-NEXT: return
// CHECK-NEXT: }
!a = !gpu.mma_matrix<16x16xf16, "AOp">
!b = !gpu.mma_matrix<16x16xf16, "BOp">
!c = !gpu.mma_matrix<16 x 16 x f16, "COp">
func.func @matrices(%m: memref<16x16xf16>, %i: index, %x: f16) {
  %a = gpu.subgroup_mma_load_matrix %m[%i, %i] {leadDimension = 16 : index} : memref<16x16xf16> -> !a
  %b = gpu.subgroup_mma_load_matrix %m[%i, %i] {leadDimension = 16 : index, transpose} : memref<16x16xf16> -> !b
  %c = gpu.subgroup_mma_constant_matrix %x : !c
  %d = gpu.subgroup_mma_compute %a, %b, %c {b_transpose} : !a, !b -> !c
  %e = gpu.subgroup_mma_elementwise addf %c, %d : (!c, !c) -> !c
  %y = gpu.subgroup_mma_extract_thread_local %e[%i] : !c -> f16
  %f = gpu.subgroup_mma_insert_thread_local %y, %e[%i] : f16, !c -> !c
  gpu.subgroup_mma_store_matrix %f, %m[%i, %i] {leadDimension = 16 : index} : !c, memref<16x16xf16>
  return
}

// -----

// CHECK:      func.func @launches(%arg0: index, %arg1: i32, %arg2: !gpu.async.token) {
// CHECK-NEXT: gpu.launch blocks(%arg3, %arg4, %arg5) in (%arg9 = %arg0, %arg10 = %arg0, %arg11 = %arg0) threads(%arg6, %arg7, %arg8) in (%arg12 = %arg0, %arg13 = %arg0, %arg14 = %arg0) {
// CHECK-NEXT: %2 = arith.addi %arg3, %arg14 : index
// CHECK-NEXT: gpu.terminator
// CHECK-NEXT: }
// CHECK-NEXT: %0 = gpu.launch async [%arg2] clusters(%arg15, %arg16, %arg17) in (%arg18 = %arg0, %arg19 = %arg0, %arg20 = %arg0) blocks(%arg3, %arg4, %arg5) in (%arg9 = %arg0, %arg10 = %arg0, %arg11 = %arg0) threads(%arg6, %arg7, %arg8) in (%arg12 = %arg0, %arg13 = %arg0, %arg14 = %arg0) dynamic_shared_memory_size %arg1 module(@m) function(@f) workgroup(%arg21 : memref<4xf32, #gpu.address_space<workgroup>>) private(%arg22 : memref<1xf32, 5>) {
// CHECK-NEXT: %2 = arith.addi %arg16, %arg18 : index
// CHECK-NEXT: gpu.terminator
// CHECK-NEXT: } {a.note}
// CHECK-NEXT: %1 = gpu.launch async blocks(%arg3, %arg4, %arg5) in (%arg9 = %arg0, %arg10 = %arg0, %arg11 = %arg0) threads(%arg6, %arg7, %arg8) in (%arg12 = %arg0, %arg13 = %arg0, %arg14 = %arg0) {
// CHECK-NEXT: gpu.terminator
// CHECK-NEXT: }
// CHECK-NEXT: return
// CHECK-NEXT: }
func.func @launches(%n: index, %bytes: i32, %token: !gpu.async.token) {
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
      threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
    arith.addi %bx, %sz : index
    gpu.terminator
  }
  %done = gpu.launch async [%token] clusters(%cx, %cy, %cz) in (%dx = %n, %dy = %n, %dz = %n)
      blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n) threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n)
      dynamic_shared_memory_size %bytes module(@m) function(@f)
      workgroup(%shared : memref<4xf32, #gpu.address_space<workgroup>>) private(%own : memref<1xf32, 5>) {
    arith.addi %cy, %dx : index
    gpu.terminator
  } {a.note}
  %alone = gpu.launch async blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
      threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
    gpu.terminator
  }
  return
}

// -----

// CHECK:      module attributes {gpu.container_module} {
// CHECK-NEXT: gpu.module @kernels {
// CHECK-NEXT: gpu.func @plain() kernel {
// CHECK-NEXT: %0 = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
// CHECK-NEXT: gpu.return
// CHECK-NEXT: }
// CHECK-NEXT: gpu.func @full(%arg0: f32 {a.note}, %arg1: i32) workgroup(%arg2 : memref<4xf32, 3> {llvm.align = 16 : i64}, %arg3 : memref<2xf32, 3>) private(%arg4 : memref<1xf32, 5>) kernel attributes {a.note, known_block_size = array<i32: 1, 2, 3>} {
// CHECK-NEXT: gpu.return
// CHECK-NEXT: }
// CHECK-NEXT: gpu.func @helper(%arg0: f32) -> (f32 {a.note}) private(%arg1 : memref<1xf32, 5> {a.note}) {
// CHECK-NEXT: gpu.return %arg0 : f32
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: gpu.module @targeted<#gpu.select_object<0 : i64>> [#nvvm.target] attributes {a.note} {
// CHECK-NEXT: }
// CHECK-NEXT: gpu.binary @built  [#gpu.object<#nvvm.target, "code">]
// CHECK-NEXT: gpu.binary @chosen <#gpu.select_object<1 : i64>> {a.note} [#gpu.object<#nvvm.target, "">, #gpu.object<#rocdl.target, "">]
// CHECK-NEXT: func.func @main(%arg0: index, %arg1: i32, %arg2: f32, %arg3: !gpu.async.token, %arg4: !llvm.ptr) {
// CHECK-NEXT: gpu.launch_func  @kernels::@plain blocks in (%arg0, %arg0, %arg0) threads in (%arg0, %arg0, %arg0)
// CHECK-NEXT: %0 = gpu.launch_func async [%arg3] @kernels::@full clusters in (%arg1, %arg1, %arg1) blocks in (%arg1, %arg1, %arg1) threads in (%arg1, %arg1, %arg1) : i32 dynamic_shared_memory_size %arg1 args(%arg2 : f32, %arg1 : i32) {a.note}
// CHECK-NEXT: gpu.launch_func <%arg4 : !llvm.ptr> @built::@any blocks in (%arg0, %arg0, %arg0) threads in (%arg0, %arg0, %arg0)
// CHECK-NEXT: return
// CHECK-NEXT: }
// CHECK-NEXT: }
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @plain() kernel {
      gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
      gpu.return
    }
    gpu.func @full(%x: f32 {a.note}, %n: i32) workgroup(%shared: memref<4xf32, 3> {llvm.align = 16}, %more: memref<2xf32, 3>)
        private(%own: memref<1xf32, 5>) kernel attributes {known_block_size = array<i32: 1, 2, 3>, a.note} {
      gpu.return
    }
    gpu.func @helper(%x: f32) -> (f32 {a.note}) workgroup() private(%own: memref<1xf32, 5> {a.note}) {
      gpu.return %x : f32
    }
  }
  gpu.module @targeted <#gpu.select_object<0>> [#nvvm.target] attributes {a.note} {}
  gpu.binary @built [#gpu.object<#nvvm.target, "code">]
  gpu.binary @chosen <#gpu.select_object<1>> {a.note} [#gpu.object<#nvvm.target, "">, #gpu.object<#rocdl.target, "">]
  func.func @main(%n: index, %k: i32, %x: f32, %token: !gpu.async.token, %stream: !llvm.ptr) {
    gpu.launch_func @kernels::@plain blocks in (%n, %n, %n) threads in (%n, %n, %n)
    %done = gpu.launch_func async [%token] @kernels::@full clusters in (%k, %k, %k) blocks in (%k, %k, %k)
        threads in (%k, %k, %k) : i32 dynamic_shared_memory_size %k args(%x : f32, %k : i32) {a.note}
    gpu.launch_func <%stream : !llvm.ptr> @built::@any blocks in (%n, %n, %n) threads in (%n, %n, %n) args()
    return
  }
}

// -----

// CHECK:      func.func @mappings(%arg0: index) attributes {a = [#gpu.warpgroup<x>, #gpu.warp<linear_dim_1>, #gpu.lane<linear_dim_0>, #gpu.mask<255>], b = #gpu.memory_space<workgroup>, c = #gpu.mask<18446744073709551615>} {
// CHECK-NEXT: scf.forall (%arg1, %arg2) in (4, 4) {
// CHECK-NEXT: } {mapping = [#gpu.block<y>, #gpu.block<x>]}
// CHECK-NEXT: scf.forall (%arg1) in (4) {
// CHECK-NEXT: } {mapping = [#gpu.thread<linear_dim_0>]}
// CHECK-NEXT: scf.parallel (%arg1) = (%arg0) to (%arg0) step (%arg0) {
// CHECK-NEXT: scf.reduce
// CHECK-NEXT: } {mapping = [#gpu.loop_dim_map<processor = block_x, map = (d0) -> (d0 * 2), bound = (d0) -> (d0)>]}
// CHECK-NEXT: return
// CHECK-NEXT: }
func.func @mappings(%n: index) attributes {
    a = [#gpu.warpgroup<x>, #gpu.warp<linear_dim_1>, #gpu.lane<linear_dim_0>, #gpu.mask<0xff>],
    b = #gpu.memory_space<workgroup>, c = #gpu.mask<0xffffffffffffffff>} {
  scf.forall (%i, %j) in (4, 4) {
  } {mapping = [#gpu.block<y>, #gpu.block< x >]}
  scf.forall (%i) in (4) {
  } {mapping = [#gpu.thread<linear_dim_0>]}
  scf.parallel (%i) = (%n) to (%n) step (%n) {
  } {mapping = [#gpu.loop_dim_map<bound = (i) -> (i), map = (i) -> (i * 2), processor = block_x>]}
  return
}
