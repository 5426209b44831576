// Every op of the dialect is read. Those with irregular syntax are shown to be printed as mlir-opt prints them, also
// after a trip through generic form.
// RUN: pyopt %s --mlir-print-local-scope | FileCheck %s
// RUN: pyopt %s --mlir-print-op-generic | pyopt --mlir-print-local-scope | FileCheck %s

// CHECK: transform.sequence  failures(suppress) {
// CHECK: {{^ *}}sequence %arg0 : !transform.any_op failures(propagate) {
// CHECK: transform.annotate %arg0 "name" {note} = %arg2 : !transform.any_op, !transform.param<i64>
// CHECK: with options = {"list" = [1 : i64, %arg2, "a"], "max-iterations" = %arg2, "top-down" = false} to %arg0
// CHECK: %updated_root_0 = transform.foreach_match restrict_root flatten_results in %arg0
// CHECK-NEXT: @matcher -> @action,
// CHECK-NEXT: @declared -> @action :
// CHECK: transform.get_operand %arg0[except(0, -1)] :
// CHECK-NEXT: transform.get_result %arg0[all] :
// CHECK: transform.sequence %arg0, %arg1, %arg2 : (!transform.any_op, !transform.any_value, !transform.param<i64>) ->
// CHECK: transform.tune.alternatives<"a"> selected_region = 0 -> !transform.any_op {
// CHECK: transform.match.structured.dim %arg3[all] {parallel} : !transform.any_op
// CHECK: transform.structured.match ops{["a.b"]} interface{LinalgOp} attributes {a = 1 : i64} filter_result_type = f32
// CHECK: %transformed_0, %loops:2 = transform.structured.fuse %arg0 tile_sizes [%arg2, 4] interchange [1, 0] {apply_cleanup}
// CHECK: transform.structured.split %arg0 after %arg2  {dimension = 1 : i64, multiway} : !transform.any_op, !transform.param
// CHECK: %fill_op_14:2, %split_op_15, %combining_op_16, %forall_op = transform.structured.tile_reduction_using_forall
// CHECK: transform.structured.tile_using_for %arg0 tile_sizes [%arg2, [4], 0] interchange = [1, 0] :
// CHECK: num_threads [2, %arg2](mapping = [#gpu.block<y>, #gpu.block<x>]) :
// CHECK-NEXT: transform.structured.tile_using_forall %arg0 tile_sizes *(%arg0) :
// CHECK: transform.func.cast_and_call @f(%arg1) -> %arg1 after %arg0 {
// CHECK: transform.test.fuse_consumer %arg0 into(%arg0, %arg0) :
// CHECK: lower_transpose lowering_strategy = shuffle_16x16 avx2_lowering_strategy = true
// CHECK: split_transfer_full_partial split_transfer_strategy = "vector-transfer"
// CHECK: transfer_to_scf full_unroll = true
// CHECK: } with type_converter {

!op = !transform.any_op
!value = !transform.any_value
!param = !transform.param<i64>

module attributes {transform.with_named_sequence} {
  transform.named_sequence private @declared(!op {transform.readonly}) -> !op
  transform.named_sequence @matcher(%h: !op {transform.readonly}) -> !op {
    transform.match.operation_name %h ["scf.for"] : !op
    transform.yield %h : !op
  }
  transform.named_sequence @action(%h: !op {transform.readonly}) attributes {note} {
    transform.yield
  }
  transform.sequence failures(suppress) {
  ^bb0(%h: !op):
  }
  transform.with_pdl_patterns {
  ^bb0(%h: !op):
    transform.sequence %h : !op failures(propagate) {
    ^bb0(%root: !op):
      %found = pdl_match @pattern in %root : (!op) -> !op
    }
  }

  transform.named_sequence @core(%h: !op {transform.consumed}, %v: !value {transform.readonly}, %p: !param {transform.readonly}) {
    %r0 = transform.alternatives %h : !op -> !op attributes {note} {
    ^bb0(%a: !op):
      transform.yield %a : !op
    }, {
    ^bb0(%a: !op):
      transform.yield %a : !op
    }
    transform.annotate %h "name" : !op
    transform.annotate %h "name" {note} = %p : !op, !param
    transform.apply_cse to %h : !op
    transform.apply_dce to %h : !op
    transform.apply_licm to %h : !op
    %r6 = transform.apply_registered_pass "cse" to %h : (!op) -> !op
    %r7 = transform.apply_registered_pass "canonicalize" with options = {"top-down" = false, "max-iterations" = %p, list = [1, %p, "a"]} to %h : (!op, !param, !param) -> !op
    %r8 = transform.cast %h : !op to !transform.op<"scf.for">
    %r9 = transform.num_associations %h : (!op) -> !param
    %r10 = transform.collect_matching @matcher in %h : (!op) -> !op
    %r11 = transform.foreach_match in %h @matcher -> @action : (!op) -> !op
    %r12 = transform.foreach_match flatten_results restrict_root in %h @matcher -> @action, @declared -> @action : (!op) -> !op
    %r13 = transform.foreach %h, %p with_zip_shortest : !op, !param -> !op {
    ^bb0(%a: !op, %b: !param):
      transform.yield %a : !op
    } {note}
    transform.foreach %h : !op {
    ^bb0(%a: !op):
    }
    %r15 = transform.get_consumers_of_result %h[0] : (!op) -> !op
    %r16 = transform.get_producer_of_operand %h[1] : (!op) -> !op
    %r17 = transform.get_defining_op %v : (!value) -> !op
    %r18 = transform.get_parent_op %h : (!op) -> !op
    %r19 = transform.get_parent_op %h {isolated_from_above, deduplicate, nth_parent = 2, op_name = "a.b"} : (!op) -> !op
    %r20 = transform.get_operand %h[except(0, -1)] : (!op) -> !value
    %r21 = transform.get_result %h[all] : (!op) -> !value
    %r22 = transform.get_result %h[0, 1] : (!op) -> !value
    %r23 = transform.get_type elemental %v : (!value) -> !transform.type
    %r24 = transform.include @declared failures(propagate) (%h) : (!op) -> !op
    transform.match.operation_empty %h : !op
    transform.match.param.cmpi le %p, %p : !param
    %r27 = transform.merge_handles deduplicate %h, %h : !op
    %r28:2 = transform.split_handle %h : (!op) -> (!op, !op)
    %r29:2 = transform.split_handle %h {overflow_result = 1, fail_on_payload_too_small = false} : (!op) -> (!op, !op)
    %r30 = transform.param.constant 2 : i64 -> !param
    %r31 = transform.param.constant "a" -> !transform.any_param
    %r32 = transform.param.constant affine_map<(i) -> (i)> -> !transform.affine_map
    transform.print
    transform.print {name = "a"}
    transform.print %h {skip_regions} : !op
    %r36:2 = transform.replicate num(%h) %h, %p : !op, !op, !param
    %r37 = transform.select "a.b" in %h : (!op) -> !op
    %r38 = transform.sequence %h, %v, %p : (!op, !value, !param) -> !op failures(propagate) attributes {note} {
    ^bb0(%a: !op, %b: !value, %c: !param):
      yield %a : !op
    }
    transform.verify %h : !op
    transform.debug.emit_remark_at %h, "here" : !op
    transform.debug.emit_param_as_remark %p : !param
    transform.debug.emit_param_as_remark %p, "it is" at %h : !param, !op
    %r43 = transform.tune.knob<"a"> options = [1, 2] -> !transform.any_param
    %r44 = transform.tune.knob<"a"> = 2 from options = [1, 2] -> !transform.any_param
    transform.tune.alternatives<"a"> {
    }, {
    }
    %r46 = transform.tune.alternatives<"a"> selected_region = 0 -> !op {
      transform.yield %h : !op
    }
    transform.tune.alternatives<"a"> selected_region = %p attributes {note} : !param {
    }
    transform.smt.constrain_params(%p) : (!param) -> () {
    ^bb0(%a: !smt.int):
    }
    transform.yield
  }

  transform.named_sequence @matching(%h: !op {transform.readonly}, %v: !value {transform.readonly}, %p: !param {transform.readonly}) {
    %r0:2 = transform.match.structured failures(propagate) %h : (!op) -> (!op, !param) {
    ^bb0(%a: !op):
      transform.match.structured.body %a {contraction = ["arith.mulf", "arith.addf"]} : !op
      %c:4 = transform.match.structured.classify_contraction_dims %a : (!op) -> (!param, !param, !param, !param)
      %d:8 = transform.match.structured.classify_convolution_dims %a : (!op) -> (!param, !param, !param, !param, !param, !param, !param, !param)
      transform.match.structured.dim %a[all] {parallel} : !op
      %size = transform.match.structured.dim %a[-1] : (!op) -> !param
      %input = transform.match.structured.input %a[0] {permutation} : (!op) -> !value
      transform.match.structured.init %a[except(0)] : !op
      %bits = transform.match.structured.elemental_bitwidth %input : (!value) -> !param
      %inputs = transform.match.structured.num_inputs %a : (!op) -> !param
      %inits = transform.match.structured.num_inits %a : (!op) -> !param
      %rank = transform.match.structured.rank %a : (!op) -> !param
      %user = transform.match.structured.result %a[0] single : (!op) -> !op
      transform.match.structured.yield %a, %rank : !op, !param
    }
    transform.match.structured %h : !op {
    ^bb0(%a: !op):
      transform.match.structured.yield
    }
    %r2 = transform.match.structured %h : (!op) -> !op {
    ^bb0(%a: !op):
      transform.match.structured.yield %a : !op
    }
    %r3 = transform.structured.match in %h : (!op) -> !op
    %r4 = transform.structured.match ops{["a.b"]} interface{LinalgOp} attributes {a = 1} filter_result_type = f32 filter_operand_types = [f32, i1] in %h : (!op) -> !op
    %r5 = transform.structured.match attributes {a} in %h : (!op) -> !op
    %r6 = transform.sparse_tensor.match.sparse_inout %h : (!op) -> !op
    transform.yield
  }

  transform.named_sequence @structured(%h: !op {transform.consumed}, %v: !value {transform.readonly}, %p: !param {transform.readonly}) {
    %r0 = transform.structured.decompose %h : (!op) -> !op
    %r1 = transform.structured.generalize %h : (!op) -> !op
    %r2 = transform.structured.specialize %h : (!op) -> !op
    %r3 = transform.structured.linalg_copy_to_memref %h : (!op) -> !op
    %r4 = transform.structured.scalarize %h : (!op) -> !op
    %r5 = transform.structured.convert_to_loops %h : (!op) -> !op
    %r6 = transform.structured.decompose_interface %h : (!op) -> !op
    %r7 = transform.structured.rewrite_in_destination_passing_style %h : (!op) -> !op
    %r8 = transform.structured.hoist_redundant_vector_transfers %h : (!op) -> !op
    %r9 = transform.structured.hoist_redundant_vector_broadcasts %h : (!op) -> !op
    %r10 = transform.structured.flatten_elementwise %h : (!op) -> !op
    %r11 = transform.structured.transpose_conv2d %h : (!op) -> !op
    %r12 = transform.structured.transpose_matmul %h : (!op) -> !op
    %r13 = transform.structured.insert_slice_to_copy %h : (!op) -> !op
    %r14 = transform.structured.decompose_winograd_op %h : (!op) -> !op
    %r15 = transform.structured.interchange %h : (!op) -> !op
    %r16 = transform.structured.promote %h : (!op) -> !op
    %r17 = transform.structured.vectorize_children_and_apply_patterns %h : (!op) -> !op
    %r18 = transform.structured.fuse %h : (!op) -> !op
    %r19:2 = transform.structured.bufferize_to_allocation %h {memory_space = 4, emit_dealloc} : !op
    %r20 = transform.structured.promote_tensor to 1 %v : !value
    %r21 = transform.structured.promote_tensor %v : !value
    transform.structured.eliminate_empty_tensors %h : !op
    %r23:3 = transform.structured.fuse %h interchange [1, 0] tile_sizes [%p, 4] {apply_cleanup} : (!op, !param) -> (!op, !op, !op)
    %r24:2 = transform.structured.fuse_into_containing_op %h into %h : (!op, !op) -> (!op, !op)
    %r25 = transform.structured.interchange %h iterator_interchange = [1, 0] : (!op) -> !op
    %r26 = transform.cast %h : !op to !transform.op<"linalg.pack">
    %r27:3 = transform.structured.lower_pack %r26 : (!transform.op<"linalg.pack">) -> (!transform.op<"tensor.pad">, !transform.op<"tensor.expand_shape">, !transform.op<"linalg.transpose">)
    %r28 = transform.cast %h : !op to !transform.op<"linalg.unpack">
    %r29:4 = transform.structured.lower_unpack %r28 {lowerUnpadLikeWithExtractSlice = false} : (!transform.op<"linalg.unpack">) -> (!transform.op<"tensor.empty">, !transform.op<"linalg.transpose">, !transform.op<"tensor.collapse_shape">, !transform.op<"tensor.extract_slice">)
    %r30:3 = transform.structured.multitile_sizes %h {dimension = 0, target_size = 3} : (!op) -> !param
    %r31:2 = transform.structured.continuous_tile_sizes %h {dimension = 0, target_size = 3} : (!op) -> !op
    %r32 = transform.structured.pack %h packed_sizes = [0, %h] : (!op, !op) -> !op
    %r33 = transform.structured.pack_greedily %h matmul_packed_sizes = [8, 0, %h] matmul_padded_sizes_next_multiple_of = [0, 4, 0] matmul_inner_dims_order = [1, 2, 0] : (!op, !op) -> !op
    %r34:3 = transform.structured.pack_transpose %h with_compute_op(%h) outer_perm = [1, 0] inner_perm = [1, 0] : (!op, !op) -> (!op, !op, !op)
    %r35:3 = transform.structured.pad %h : (!op) -> (!op, !op, !op)
    %r36:3 = transform.structured.pad %h pad_to_multiple_of [%p] use_prescribed_tensor_shapes {padding_dimensions = [1], copy_back_op = "none"} : (!op, !param) -> (!op, !op, !op)
    %r37:2 = transform.structured.pad_tiling_interface %h to padding_sizes [8] pad_to_multiple_of : (!op) -> (!op, !op)
    %r38:2 = transform.structured.pad_tiling_interface %h to : (!op) -> (!op, !op)
    %r39 = transform.structured.hoist_pad.build_packing_loop_nest %h above %h, transpose by [1, 0] : (!op, !op) -> !op
    %r40 = transform.structured.hoist_pad %h by 1 loops : (!op) -> !op
    %r41 = transform.structured.hoist_pad %h by 1 loops, transpose by [1, 0] : (!op) -> !op
    %r42 = transform.structured.promote %h {operands_to_promote = [0], use_full_tile_buffers = [true], alignment = 32} : (!op) -> !op
    %r43 = transform.structured.replace %h {
      builtin.module {
      }
    } : (!op) -> !op
    %r44 = transform.structured.split %h after 42 {dimension = 0} : !op
    %r45 = transform.structured.split %h after %p {dimension = 1, multiway} : !op, !param
    %r46:4 = transform.structured.split_reduction %h : (!op) -> (!op, !op, !op, !op)
    %r47:4 = transform.structured.split_reduction %h {split_factor = 4, insert_split_dimension = 2} : (!op) -> (!op, !op, !op, !op)
    %r48:4 = transform.structured.tile_reduction_using_for %h reduction_dims = [1] by tile_sizes = [0, 5] : (!op) -> (!op, !op, !op, !op)
    %r49:5 = transform.structured.tile_reduction_using_forall %h by num_threads = [0, 5] tile_sizes = [0, 3] mapping = [#gpu.thread<x>] : (!op) -> (!op, !op, !op, !op, !op)
    %r50:4 = transform.structured.tile_reduction_using_forall %h by num_threads = [0, 5] tile_sizes = [] : (!op) -> (!op, !op, !op, !op)
    %r51:3 = transform.structured.tile_using_for %h tile_sizes [%p, [4], 0] interchange = [1, 0] : (!op, !param) -> (!op, !op, !op)
    %r52 = transform.structured.tile_using_for %h tile_sizes [] : (!op) -> !op
    %r53:2 = transform.structured.tile_using_forall %h num_threads [2, %p] (mapping = [#gpu.block<y>, #gpu.block<x>]) : (!op, !param) -> (!op, !op)
    %r54:2 = transform.structured.tile_using_forall %h tile_sizes *(%h) : (!op, !op) -> (!op, !op)
    %r55:2 = transform.structured.tile_using_forall %h tile_sizes [2] : (!op) -> (!op, !op)
    transform.structured.vectorize %h : !op
    transform.structured.vectorize %h vector_sizes [[4], %p] {vectorize_nd_extract} : !op, !param
    %r58:2 = transform.structured.convert_conv2d_to_img2col %h : (!op) -> (!op, !op)
    %r59 = transform.structured.transpose_matmul %h <rhs> : (!op) -> !op
    %r60:2 = transform.structured.gpu.map_copy_to_threads %h total_num_threads = 32 desired_bit_alignment = 128 : (!op) -> (!op, !op)
    %r61 = transform.structured.winograd_conv2d %h {fmr = 1 : i32} : (!op) -> !op
    transform.yield
  }

  transform.named_sequence @others(%h: !op {transform.consumed}, %v: !value {transform.readonly}, %p: !param {transform.readonly}) {
    %r0 = transform.loop.forall_to_for %h : (!op) -> !op
    %r1 = transform.loop.forall_to_parallel %h : (!op) -> !op
    %r2 = transform.loop.parallel_for_to_nested_fors %h : (!op) -> !op
    %r3 = transform.loop.coalesce %h : (!op) -> !op
    %r4:2 = transform.loop.outline %h {func_name = "f"} : (!op) -> (!op, !op)
    %r5 = transform.cast %h : !op to !transform.op<"scf.for">
    %r6:2 = transform.loop.peel %r5 : (!transform.op<"scf.for">) -> (!op, !op)
    %r7 = transform.cast %h : !op to !transform.op<"scf.for">
    %r8 = transform.loop.pipeline %r7 {read_latency = 5} : (!transform.op<"scf.for">) -> !op
    %r9 = transform.cast %h : !op to !transform.op<"memref.alloca">
    %r10:2 = transform.memref.alloca_to_global %r9 : (!transform.op<"memref.alloca">) -> (!op, !op)
    %r11 = transform.cast %h : !op to !transform.op<"memref.alloc">
    %r12 = transform.memref.multibuffer %r11 {factor = 2} : (!transform.op<"memref.alloc">) -> !op
    %r13 = transform.cast %h : !op to !transform.op<"tensor.empty">
    %r14 = transform.bufferization.empty_tensor_to_alloc_tensor %r13 : (!transform.op<"tensor.empty">) -> !transform.op<"bufferization.alloc_tensor">
    transform.loop.promote_if_one_iteration %h : !op
    transform.loop.hoist_loop_invariant_subsets %h : !op
    transform.loop.unroll %h {factor = 2} : !op
    transform.loop.unroll_and_jam %h {factor = 2} : !op
    transform.affine.simplify_min_max_affine_ops %h : !op
    transform.affine.simplify_bounded_affine_ops %h with [%h, %h : !op, !op] within [0, 0] and [4, 4] : !op
    transform.affine.simplify_bounded_affine_ops %h with [] within [] and [] : !op
    transform.bufferization.buffer_loop_hoisting %h : !op
    transform.bufferization.eliminate_empty_tensors %h : !op
    transform.scf.take_assumed_branch %h take_else_branch : (!op) -> ()
    %r25 = transform.loop.fuse_sibling %h into %h : (!op, !op) -> !op
    %r26 = transform.tensor.make_loop_independent %h {num_loops = 1} : (!op) -> !op
    %r27 = transform.memref.make_loop_independent %h {num_loops = 1} : (!op) -> !op
    transform.memref.erase_dead_alloc_and_stores %h : (!op) -> ()
    %r29 = transform.bufferization.one_shot_bufferize %h : (!op) -> !op
    %r30 = transform.bufferization.one_shot_bufferize layout{IdentityLayoutMap} %h {bufferize_function_boundaries = true} : (!op) -> !op
    %r31 = transform.dlti.query ["a", i32] at %h : (!op) -> !transform.any_param
    %r32 = transform.func.cast_and_call @f(%v) -> %v after %h {
      transform.type_conversion.tensor.cast_shape_dynamic_dims ignore_dynamic_info
    } : (!op, !value, !value) -> !op
    %r33 = transform.func.cast_and_call %h before %h : (!op, !op) -> !op
    %r34:2 = transform.func.replace_func_signature @f args_interchange = [1, 0] results_interchange = [] at %h {adjust_func_calls} : (!op) -> (!op, !op)
    %r35:2 = transform.func.deduplicate_func_args @f at %h : (!op) -> (!op, !op)
    %r36 = transform.gpu.map_nested_forall_to_threads %h block_dims = [4, 2, 1] sync_after_distribute = false warp_size = 64 : (!op) -> !op
    %r37 = transform.gpu.map_forall_to_blocks %h generate_gpu_launch grid_dims = [1, 1, 1] : (!op) -> !op
    %r38 = transform.gpu.map_forall_to_blocks %h : (!op) -> !op
    %r39 = transform.nvgpu.create_async_groups %h {bypass_l1} : (!op) -> !op
    %r40 = transform.nvgpu.pipeline_shared_memory_copies failures(suppress) %h {depth = 2} : (!op) -> !op
    transform.nvgpu.rewrite_matmul_as_mma_sync %h : (!op) -> ()
    transform.nvgpu.rewrite_copy_as_tma %h : (!op) -> ()
    %r43 = transform.xegpu.get_desc_op %v : (!value) -> !op
    %r44 = transform.xegpu.set_desc_layout %h sg_layout = [8, 4] sg_data = [32, %p] inst_data = [8, 16] slice_dims = [0] : (!op, !param) -> !op
    transform.xegpu.set_op_layout_attr %h result index = 1 sg_layout = [8, 4] sg_data = [32, 32] : !op
    transform.xegpu.set_op_layout_attr %h sg_layout = [8, 4] sg_data = [32, 32] : !op
    transform.xegpu.set_gpu_launch_threads %h threads = [%p, 1, 1] : !op, !param
    %r48 = transform.xegpu.insert_prefetch %v nb_prefetch = 1 : (!value) -> !op
    %r49 = transform.xegpu.insert_prefetch %v nb_prefetch = %p : (!value, !param) -> !op
    %r50 = transform.xegpu.convert_layout %v input_sg_layout = [8] input_sg_data = [4] input_inst_data = [2] target_sg_layout = [8] target_sg_data = [4] : (!value) -> !op
    %r51:3 = transform.test.fuse_consumer %h into (%h, %h) : (!op, !op, !op) -> (!op, !op, !op)
    %r52:2 = transform.test.fuse_consumer_using_slice %h, %h in (%h) num_consumer_to_fuse = 2 : (!op, !op, !op) -> (!op, !op)
    %r53:2 = transform.test.fuse_consumer_using_slice %h in (%h) : (!op, !op) -> (!op, !op)
    %r54:2 = transform.test.fuse_and_yield %h [10, 0] interchange [1, 0] use_forall true : (!op) -> (!op, !op)
    %r55 = transform.test.fuse_and_yield %h : (!op) -> !op
    %r56:2 = transform.test.tile_using_forall %h [10, 20] interchange = [1, 0] mapping = [#gpu.block<y>, #gpu.block<x>] : (!op) -> (!op, !op)
    %r57:2 = transform.test.fuse_using_forall %h [10, 20] interchange [1, 0] mapping = [#gpu.block<y>, #gpu.block<x>] : (!op) -> (!op, !op)
    transform.yield
  }

  transform.named_sequence @patterns(%h: !op {transform.consumed}, %v: !value {transform.readonly}, %p: !param {transform.readonly}) {
    transform.apply_patterns to %h {
      transform.apply_patterns.canonicalization
      transform.apply_patterns.arm_neon.vector_contract_to_bfmmla
      transform.apply_patterns.arm_neon.vector_contract_to_i8mm
      transform.apply_patterns.arm_sve.vector_contract_to_bfmmla
      transform.apply_patterns.arm_sve.vector_contract_to_i8mm
      transform.apply_patterns.gpu.eliminate_barriers
      transform.apply_patterns.gpu.gpu_rewrite_patterns
      transform.apply_patterns.gpu.gpu_shuffle_to_amdgpu
      transform.apply_patterns.gpu.gpu_shuffle_to_amdgpu chipset = "gfx950"
      transform.apply_patterns.gpu.unroll_vectors_subgroup_mma [16, 16, 8]
      transform.apply_patterns.linalg.decompose_pack_unpack
      transform.apply_patterns.linalg.decompose_pad
      transform.apply_patterns.linalg.erase_unnecessary_inputs
      transform.apply_patterns.linalg.fold_add_into_dest
      transform.apply_patterns.linalg.fold_pack_unpack_into_empty
      transform.apply_patterns.linalg.fold_unit_extent_dims_via_reshapes
      transform.apply_patterns.linalg.fold_unit_extent_dims_via_slices
      transform.apply_patterns.linalg.pad_vectorization
      transform.apply_patterns.linalg.tiling_canonicalization
      transform.apply_patterns.memref.alloc_to_alloca
      transform.apply_patterns.memref.alloc_to_alloca size_limit(32)
      transform.apply_patterns.memref.expand_ops
      transform.apply_patterns.memref.expand_strided_metadata
      transform.apply_patterns.memref.extract_address_computations
      transform.apply_patterns.memref.fold_memref_alias_ops
      transform.apply_patterns.memref.resolve_ranked_shaped_type_result_dims
      transform.apply_patterns.scf.for_loop_canonicalization
      transform.apply_patterns.tensor.bubble_up_extract_slice
      transform.apply_patterns.tensor.decompose_concat
      transform.apply_patterns.tensor.drop_redundant_insert_slice_rank_expansion
      transform.apply_patterns.tensor.fold_into_pack_and_unpack
      transform.apply_patterns.tensor.fold_tensor_empty
      transform.apply_patterns.tensor.fold_tensor_subset_ops
      transform.apply_patterns.tensor.fold_tensor_subset_ops_into_vector_transfers
      transform.apply_patterns.tensor.merge_consecutive_insert_extract_slice
      transform.apply_patterns.tensor.reassociative_reshape_folding
      transform.apply_patterns.tensor.rewrite_as_constant
      transform.apply_patterns.tensor.rewrite_as_constant aggressive
      transform.apply_patterns.vector.cast_away_vector_leading_one_dim
      transform.apply_patterns.vector.drop_inner_most_unit_dims_from_xfer_ops
      transform.apply_patterns.vector.drop_unit_dims_with_shape_cast
      transform.apply_patterns.vector.elementwise_to_vector
      transform.apply_patterns.vector.fold_arith_extension
      transform.apply_patterns.vector.interleave_to_shuffle
      transform.apply_patterns.vector.lower_bitcast
      transform.apply_patterns.vector.lower_broadcast
      transform.apply_patterns.vector.lower_contraction
      transform.apply_patterns.vector.lower_contraction lowering_strategy = "dot"
      transform.apply_patterns.vector.lower_create_mask
      transform.apply_patterns.vector.lower_gather
      transform.apply_patterns.vector.lower_interleave
      transform.apply_patterns.vector.lower_masked_transfers
      transform.apply_patterns.vector.lower_masks
      transform.apply_patterns.vector.lower_multi_reduction lowering_strategy = innerreduction
      transform.apply_patterns.vector.lower_outerproduct
      transform.apply_patterns.vector.lower_scan
      transform.apply_patterns.vector.lower_shape_cast
      transform.apply_patterns.vector.lower_transfer
      transform.apply_patterns.vector.lower_transfer max_transfer_rank = 99
      transform.apply_patterns.vector.lower_transpose
      transform.apply_patterns.vector.lower_transpose lowering_strategy = shuffle_1d
      transform.apply_patterns.vector.lower_transpose avx2_lowering_strategy = true lowering_strategy = "shuffle_16x16"
      transform.apply_patterns.vector.materialize_masks
      transform.apply_patterns.vector.rank_reducing_subview_patterns
      transform.apply_patterns.vector.reduction_to_contract
      transform.apply_patterns.vector.rewrite_narrow_types
      transform.apply_patterns.vector.sink_mem_ops
      transform.apply_patterns.vector.sink_ops
      transform.apply_patterns.vector.split_transfer_full_partial
      transform.apply_patterns.vector.split_transfer_full_partial split_transfer_strategy = "vector-transfer"
      transform.apply_patterns.vector.transfer_permutation_patterns
      transform.apply_patterns.vector.transfer_to_scf
      transform.apply_patterns.vector.transfer_to_scf max_transfer_rank = 1 full_unroll = true
      transform.apply_patterns.vector.transfer_to_scf max_transfer_rank = 2
      transform.apply_patterns.vector.unroll_from_elements
      transform.apply_patterns.vector.unroll_to_elements
      transform.apply_patterns.x86vector.sink_vector_producer_ops
      transform.apply_patterns.x86vector.vector_contract_bf16_to_fma
      transform.apply_patterns.x86vector.vector_contract_to_fma
      transform.apply_patterns.x86vector.vector_contract_to_packed_type_dot_product
    } {apply_cse, max_iterations = 1} : !op
    transform.apply_patterns to %h {
    } : !op
    transform.apply_conversion_patterns to %h {
      transform.apply_conversion_patterns.dialect_to_llvm "memref"
      transform.apply_conversion_patterns.func.func_to_llvm
      transform.apply_conversion_patterns.gpu.gpu_subgroup_reduce_to_nvvm
      transform.apply_conversion_patterns.gpu.gpu_to_nvvm
      transform.apply_conversion_patterns.gpu.gpu_to_rocdl chipset = "gfx950"
      transform.apply_conversion_patterns.gpu.gpu_wmma_to_nvvm
      transform.apply_conversion_patterns.nvgpu.nvgpu_to_nvvm
      transform.apply_conversion_patterns.scf.scf_to_control_flow
      transform.apply_conversion_patterns.scf.structural_conversions
      transform.apply_conversion_patterns.vector.vector_to_llvm
    } with type_converter {
      transform.apply_conversion_patterns.memref.memref_to_llvm_type_converter {index_bitwidth = 64, use_aligned_alloc = true}
    } {legal_dialects = ["llvm"], partial_conversion} : !op
    transform.apply_conversion_patterns to %h {
    } : !op
    transform.yield
  }
}
