"""Gives words of like meaning like vectors."""

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

MODEL = "Xenova/all-MiniLM-L6-v2"
DIMENSIONS = 128


def meanings(words: list[str]) -> np.ndarray:
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
    tokenizer.enable_padding()
    model = onnxruntime.InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx"))
    batches = []
    for start in range(0, len(words), 256):
        encoded = tokenizer.encode_batch(words[start : start + 256])
        ids, mask = np.array([one.ids for one in encoded]), np.array([one.attention_mask for one in encoded])
        states = model.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids})[0]
        batches.append((states * mask[..., None]).sum(1))
    vectors = np.concatenate(batches)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    vectors -= vectors.mean(0)
    return (vectors @ np.linalg.eigh(vectors.T @ vectors)[1][:, -DIMENSIONS:]).astype(np.float32)
