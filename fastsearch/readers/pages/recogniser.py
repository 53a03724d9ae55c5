"""The two models that come in RapidOCR's wheel, run directly, so that nothing can be downloaded."""

from __future__ import annotations

import os
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np
import onnxruntime

from fastsearch.support.arrays import Array
from fastsearch.support.threads import library_threads

# In pixels: the height of a line that is read, and the width of each of its frames.
LINE_HEIGHT, FRAME = 48, 8
# The sides of a picture in which text is looked for are multiples of this.
TILE = 32
_READER, _DETECTOR = "PP-OCRv6_rec_small.onnx", "PP-OCRv6_det_small.onnx"
_MOST_THREADS = 4


def _model(name: str) -> Any:
    # A forked process lacks the threads of its parent's models. Those stay in the cache, since closing them would hang.
    return _loaded(name, min(library_threads(), _MOST_THREADS), os.getpid())


@cache
def _loaded(name: str, threads: int, process: int) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.enable_cpu_mem_arena, options.log_severity_level = False, 4
    return onnxruntime.InferenceSession(str(files("rapidocr") / "models" / name), options, ["CPUExecutionProvider"])


def _run(name: str, grey: Array) -> Array:
    pixels = np.repeat(grey[None, None].astype(np.float32) / 127.5 - 1, 3, axis=1)
    output: Array = _model(name).run(None, {"x": pixels})[0][0]
    return output


@cache
def characters() -> list[str]:
    """What each column of `probabilities` stands for. The first is no character."""
    return ["", *_model(_READER).get_modelmeta().custom_metadata_map["character"].splitlines(), " "]


def probabilities(line: Array) -> Array:
    """For each frame of a line of text, how likely each character is there."""
    return _run(_READER, line)


def text_map(grey: Array) -> Array:
    """For each pixel, how likely it is to lie in the core of a line of text."""
    core: Array = _run(_DETECTOR, grey)[0]
    return core
