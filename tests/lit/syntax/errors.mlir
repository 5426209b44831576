// A syntax error says in words what was expected, and points at the earlier definition or at today's spelling.
// RUN: pyopt %s --split-input-file --verify-diagnostics

func.func @f(%x: i32) {
  // expected-error @below {{expected ',', but found '%x'}}
  %y = arith.addi %x %x : i32
}

// -----

func.func @f(%x: i32) {
  // expected-error @below {{expected a type, but found 'tenser'; did you mean 'tensor'?}}
  %y = arith.addi %x, %x : tenser<4xi32>
}

// -----

func.func @f(%x: i32) {
  // expected-error @below {{expected a type, but found 'return'}}
  %y = arith.addi %x, %x :
  return
}

// -----

// expected-error @below {{but the input ends here}}
func.func @f() {

// -----

// expected-error @below {{this string has no closing quote}}
"test.op() : () -> ()

// -----

func.func @f(%x: i32) {
  // expected-error @below {{the arith dialect has no op 'arith.addii'; did you mean 'arith.addi'?}}
  %y = arith.addii %x, %x : i32
}

// -----

// expected-error @below {{--allow-unknown-ops keeps it}}
"tensor.zzzzzzzzzzzzzzzz"() : () -> ()

// -----

// expected-error @below {{does not define the nvvm dialect; give it in generic form}}
nvvm.barrier0

// -----

// expected-error @below {{custom syntax of 'llvm.inline_asm', which pyopt does not define; give it in generic form}}
llvm.inline_asm "nop", "" : () -> ()

// -----

// expected-error @below {{in MLIR 22 it is written 'func.func'}}
func @f() {}

// -----

func.func @f(%x: i32) {
  // expected-error @below {{in MLIR 22 it is written 'arith.addf'}}
  %y = addf %x, %x : f32
}

// -----

// expected-error @below {{in MLIR 22 it is written 'arith.constant'}}
%y = constant 1 : i32

// -----

func.func @f(%x: i32) {
  // expected-error @below {{in MLIR 22 it is written 'arith.constant'}}
  %y = constant 1 : i32
}

// -----

// expected-error @below {{in MLIR 22 it is written 'linalg.pack'}}
%y = tensor.pack %x

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @below {{in MLIR 22 it is written <add>}}
  %y = vector.reduction "add", %v : vector<4xf32> into f32
}

// -----

func.func @f(%x: i32) {
  %total = arith.addi %x, %x : i32
  // expected-error @below {{'%totl' is not defined here; did you mean '%total'?}}
  %y = arith.addi %totl, %x : i32
  return
}

// -----

func.func @f(%x: i32) {
  // expected-note @below {{it was first defined here}}
  %y = arith.addi %x, %x : i32
  // expected-error @below {{'%y' is defined twice}}
  %y = arith.muli %x, %x : i32
}

// -----

func.func @f(%x: i32) {
  // expected-note @below {{it is defined here}}
  %y = arith.addi %x, %x : i32
  // expected-error @below {{'%y' is used as i64, but its type is i32}}
  %z = arith.addi %y, %y : i64
}

// -----

// expected-note @below {{it was used here}}
"test.use"(%late) : (i1) -> ()
// expected-error @below {{'%late' is defined as i8, but was used as i1}}
%late = "test.op"() : () -> i8

// -----

// expected-note @below {{the op is here}}
%r:2 = "test.op"() : () -> (i1, i1)
// expected-error @below {{there is no result '%r#2'}}
"test.use"(%r#2) : (i1) -> ()

// -----

// expected-error @below {{has 1 result, but the names before it stand for 2}}
%a, %b = "test.op"() : () -> i1

// -----

// expected-error @below {{has 0 operands, but 1 type}}
"test.op"() : (i1) -> ()

// -----

func.func @f(%x: i32) {
  // expected-error @below {{block '^exti' is not defined in this region; did you mean '^exit'?}}
  cf.br ^exti
  ^exit:
  return
}

// -----

func.func @f(%x: i32) {
  cf.br ^a
  // expected-note @below {{it was first defined here}}
  ^a:
  return
  // expected-error @below {{block '^a' is defined twice}}
  ^a:
  return
}

// -----

func.func @f(%x: i32) {
  // expected-error @below {{the entry block cannot have a label}}
  ^entry:
  return
}

// -----

func.func @f(%x: i32) {
  // expected-note @below {{it is used here}}
  "test.use"(%i) : (index) -> ()
  // expected-error @below {{'%i' is used outside of the region whose argument it is}}
  affine.for %i = 0 to 4 {
  }
}

// -----

func.func @f(%x: i32) {
  // expected-note @below {{it is defined here}}
  %late = "test.op"(%x) ({
  // expected-error @below {{whose definition does not dominate this use}}
  "test.use"(%late) : (i1) -> ()
  }) : (i32) -> i1
  return
}

// -----

// expected-note @below {{it was first defined here}}
#a = 1
// expected-error @below {{alias '#a' is defined twice}}
#a = 2

// -----

#map = 1
// expected-error @below {{alias '#mapp' is not defined; did you mean '#map'?}}
"test.op"() {a = #mapp} : () -> ()

// -----

#one = 1
// expected-error @below {{'#one' is not a location}}
"test.op"() : () -> () loc(#one)

// -----

// expected-error @below {{256 does not fit in i8}}
"test.op"() {a = 256 : i8} : () -> ()

// -----

// expected-error @below {{write 1.0}}
"test.op"() {a = 1 : f32} : () -> ()

// -----

// expected-error @below {{the dictionary has 'b' twice}}
"test.op"() {a = {b, b}} : () -> ()

// -----

// expected-error @below {{unknown escape}}
"test.op"() {a = "\q"} : () -> ()

// -----

// expected-error @below {{the elements have the shape [3], which is not that of tensor<2xi8>}}
"test.op"() {a = dense<[1, 2, 3]> : tensor<2xi8>} : () -> ()

// -----

// expected-error @below {{the rows of these elements differ}}
"test.op"() {a = dense<[[1], [2, 3]]> : tensor<2x2xi8>} : () -> ()

// -----

// expected-error @below {{pairs of hexadecimal digits}}
"test.op"() {a = dense<"0xZZ"> : tensor<1xi8>} : () -> ()

// -----

// expected-error @below {{sparse index 0 lies outside tensor<2xi8>}}
"test.op"() {a = sparse<[[2]], [1]> : tensor<2xi8>} : () -> ()

// -----

// expected-error @below {{this product is not affine}}
"test.op"() {a = affine_map<(i, j) -> (i * j)>} : () -> ()

// -----

// expected-error @below {{a tensor cannot hold memref<f32>}}
"test.op"() {a = tensor<2xmemref<f32>>} : () -> ()

// -----

// expected-error @below {{must be static and above 0}}
"test.op"() {a = vector<?xf32>} : () -> ()

// -----

// expected-error @below {{the memref has rank 1, but its layout has 2 dimensions}}
"test.op"() {a = memref<4xf32, strided<[4, 1]>>} : () -> ()

// -----

// expected-error @below {{#arith.fastmath has no case 'quick'}}
"test.op"() {a = #arith.fastmath<quick>} : () -> ()

// -----

// expected-error @below {{expected '>', but found ']'}}
"test.op"() {a = #other.attribute<]>} : () -> ()

// -----

// expected-error @below {{must be a power of two}}
{-# dialect_resources: {builtin: {blob: "0x03000000"}} #-}

// -----

// A value without a name is a syntax error, also after lines that look the same.
func.func @f(%a: i32, %b: i32) {
  %0 = arith.addi %a, %b : i32
  %1 = arith.addi %a, %b : i32
  // expected-error @below {{expected a value such as %x, but found '%'}}
  %2 = arith.addi %, %b : i32
  return
}
