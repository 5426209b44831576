"""The bufferization dialect: the ops that stand between tensors and memrefs."""
