"""The ops of the llvm dialect that people mix into loop code. Its other ops are kept in generic form."""
