"""How every ONNX model is loaded."""

from pathlib import Path

import onnxruntime


def open_session(path: Path) -> onnxruntime.InferenceSession:
    """A session that runs on its caller's thread: no pool to spin when idle, and callers share the cores."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.inter_op_num_threads = 1
    # An arena would keep the peak memory of every thread that ever called.
    options.enable_cpu_mem_arena = False
    options.enable_mem_pattern = False
    # The fused kernel is several times slower than the two nodes that it would replace.
    return onnxruntime.InferenceSession(
        path, options, providers=["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
    )
