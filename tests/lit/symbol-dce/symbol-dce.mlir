// A private symbol stays only if something live names it, in whatever kind of attribute.
// RUN: pyopt %s --symbol-dce --allow-unregistered-dialect | FileCheck %s
// RUN: not pyopt %s --pass-pipeline="builtin.module(func.func(symbol-dce))" --allow-unregistered-dialect 2>&1 | FileCheck %s --check-prefix=ERROR

// ERROR: error: symbol-dce needs a symbol table, such as a module, not 'func.func'

// CHECK: module {
// CHECK-NEXT: memref.global "private" @table
// CHECK-NEXT: func.func private @helper
// CHECK-NEXT: memref.get_global @table
// CHECK-NEXT: return
// CHECK-NEXT: }
// CHECK-NEXT: func.func private @in_array
// CHECK-NEXT: func.func private @in_other_dialect
// CHECK-NEXT: func.func private @in_type
// CHECK-NEXT: module @inner {
// CHECK-NEXT: func.func nested @named_from_outside
// CHECK-NEXT: }
// CHECK-NEXT: func.func @main
memref.global "private" @unused_table : memref<i32>
memref.global "private" @table : memref<i32>
func.func private @helper() {
  %table = memref.get_global @table : memref<i32>
  return
}
func.func private @ping() {
  call @pong() : () -> ()
  return
}
func.func private @pong() {
  call @ping() : () -> ()
  return
}
func.func private @in_array()
func.func private @in_other_dialect()
func.func private @in_type()
module @inner {
  func.func private @helper()
  func.func nested @named_from_outside()
  func.func nested @not_named()
}
func.func @main() {
  call @helper() : () -> ()
  "other.op"() {a = [{b = @in_array}], c = #other.ref<@in_other_dialect>, d = @inner::@named_from_outside} : () -> ()
  "other.op"() {e = tensor<2xf32, @in_type>} : () -> ()
  return
}
