"""Sentence vectors from all-MiniLM-L6-v2, on the CPU."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from dcri_desktop.text.arrays import Floats

NETWORK_FILE, TOKENIZER_FILE = "model_quantized.onnx", "tokenizer.json"
WIDTH = 384
_MOST_TOKENS = 128  # twice as many take twice as long, and label no better
_MOST_CHARACTERS = 12 * _MOST_TOKENS  # spares tokenising what would be cut off anyway

RECIPE = f"all-MiniLM-L6-v2, quantised, mean of {_MOST_TOKENS} tokens"
"""Part of the key under which a project keeps a vector."""


class SentenceEncoder:
    def __init__(self, folder: Path) -> None:
        # onnxruntime reports usage to its makers unless this is set before its first import.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        self._network = onnxruntime.InferenceSession(
            (folder / NETWORK_FILE).read_bytes(), options, providers=["CPUExecutionProvider"]
        )
        self._tokenizer = Tokenizer.from_str((folder / TOKENIZER_FILE).read_text("utf-8")).compile()

    def encode(self, text: str) -> Floats:
        """A unit vector. One text a call, as the quantised model lets a batch colour its texts."""
        start = " ".join(text[: 8 * _MOST_CHARACTERS].split())[:_MOST_CHARACTERS]
        tokens = list(self._tokenizer.encode(start, padding=None, truncation=None).ids)
        ids = np.array([tokens[:-1][: _MOST_TOKENS - 1] + tokens[-1:]], np.int64)
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        mean = self._network.run(None, inputs)[0][0].mean(axis=0)
        return np.asarray(mean / np.linalg.norm(mean))

    def encode_all(self, texts: Sequence[str]) -> Iterator[Floats]:
        """In order, on every core. Only a few texts are under way, so stopping is quick."""
        cores = os.cpu_count() or 1
        with ThreadPoolExecutor(cores, "dcri-vectors") as threads:
            for start in range(0, len(texts), 16 * cores):
                yield from threads.map(self.encode, texts[start : start + 16 * cores])
