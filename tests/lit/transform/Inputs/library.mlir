!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @tile_rows(%root: !op) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %size = transform.param.constant 2 : i64 -> !transform.param<i64>
    %tile, %loop = transform.structured.tile_using_for %op tile_sizes [%size]
      : (!op, !transform.param<i64>) -> (!op, !op)
    transform.annotate %loop "rows" = %size : !op, !transform.param<i64>
    transform.yield
  }
}
