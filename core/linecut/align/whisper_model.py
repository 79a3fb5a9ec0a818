"""OpenAI's published Whisper weights, turned into an 8-bit CTranslate2 model without PyTorch."""

import json
import shutil
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from filelock import FileLock
from platformdirs import user_cache_path

from linecut.errors import ModelError
from linecut.files import replacing
from linecut.models import download, open_accented_paths


def model_folder(name: str) -> Path:
    return user_cache_path("linecut") / f"whisper-{name}-int8"


def prepared_model(name: str) -> Path:
    """The folder of the converted model, such as that of "base". It is made on first use."""
    open_accented_paths()
    folder = model_folder(name)
    if folder.is_dir():
        return folder
    try:
        with FileLock(f"{folder}.lock"):
            if not folder.is_dir():  # unless another linecut made it meanwhile
                with replacing(folder) as made:
                    made.mkdir()
                    _convert(f"openai/whisper-{name}", made)
    except OSError as error:
        raise ModelError(f"Cannot keep the speech model in {folder.parent}: {error.strerror}.") from error
    return folder


def _convert(repo: str, folder: Path) -> None:
    from ctranslate2.specs import WhisperSpec
    from safetensors.numpy import load_file
    from tokenizers import Tokenizer

    with TemporaryDirectory(dir=folder) as scratch:  # the published weights are four times as large as ours
        fetch = partial(download, repo, scratch=Path(scratch))
        shape, decoding = (json.loads(fetch(name).read_bytes()) for name in ("config.json", "generation_config.json"))
        tokenizer_path = shutil.copyfile(fetch("tokenizer.json"), folder / "tokenizer.json")
        weights = load_file(fetch("model.safetensors"))

    def fill(spec: Any, prefix: str, *parts: str) -> None:
        """One linear layer from one or more published ones, stacked. Keys have no bias."""
        names = [f"model.{prefix}.{part}" for part in parts]
        matrices = [weights[f"{name}.weight"] for name in names]
        spec.weight = np.concatenate(matrices)
        spec.bias = np.concatenate(
            [weights.get(f"{name}.bias", np.zeros(len(w), w.dtype)) for name, w in zip(names, matrices, strict=True)]
        )

    def norm(spec: Any, name: str) -> None:
        spec.gamma, spec.beta = weights[f"model.{name}.weight"], weights[f"model.{name}.bias"]

    model = WhisperSpec(*(shape[f"{s}_{n}"] for s in ("encoder", "decoder") for n in ("layers", "attention_heads")))
    for side, stack in (("encoder", model.encoder), ("decoder", model.decoder)):
        stack.position_encodings.encodings = weights[f"model.{side}.embed_positions.weight"]
        norm(stack.layer_norm, f"{side}.layer_norm")
        for index, layer in enumerate(stack.layer):
            at = f"{side}.layers.{index}"
            fill(layer.self_attention.linear[0], f"{at}.self_attn", "q_proj", "k_proj", "v_proj")
            fill(layer.self_attention.linear[1], f"{at}.self_attn", "out_proj")
            norm(layer.self_attention.layer_norm, f"{at}.self_attn_layer_norm")
            fill(layer.ffn.linear_0, at, "fc1")
            fill(layer.ffn.linear_1, at, "fc2")
            norm(layer.ffn.layer_norm, f"{at}.final_layer_norm")
            if side == "decoder":
                fill(layer.attention.linear[0], f"{at}.encoder_attn", "q_proj")
                fill(layer.attention.linear[1], f"{at}.encoder_attn", "k_proj", "v_proj")
                fill(layer.attention.linear[2], f"{at}.encoder_attn", "out_proj")
                norm(layer.attention.layer_norm, f"{at}.encoder_attn_layer_norm")
    fill(model.encoder.conv1, "encoder", "conv1")
    fill(model.encoder.conv2, "encoder", "conv2")
    model.decoder.embeddings.weight = model.decoder.projection.weight = weights["model.decoder.embed_tokens.weight"]

    vocabulary = Tokenizer.from_file(str(tokenizer_path)).get_vocab()
    tokens = sorted(vocabulary, key=vocabulary.__getitem__)
    model.register_vocabulary(tokens + [f"<|{n * 0.02:.2f}|>" for n in range(shape["vocab_size"] - len(tokens))])
    model.config.suppress_ids = decoding["suppress_tokens"]
    model.config.suppress_ids_begin = decoding["begin_suppress_tokens"]
    model.config.alignment_heads = decoding["alignment_heads"]
    model.config.lang_ids = sorted(decoding["lang_to_id"].values())
    model.validate()
    model.optimize(quantization="int8")
    model.save(str(folder))
