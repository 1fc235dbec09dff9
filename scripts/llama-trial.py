#!/usr/bin/env python3
"""Tries the judge's model path against a real llama-server on loopback: whatever it answers, the sidecar is valid.

usage: scripts/llama-trial.py [--model FILE.gguf] [--binary PATH] TRANSCRIPT...

It needs `llama-server` on the PATH. Without --model it downloads SmolLM2-135M-Instruct (269 MB) and converts it,
which needs `pip install gguf huggingface_hub ml_dtypes safetensors`. That model tests the protocol, not the quality.
"""
import argparse
import json
import os
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
ANSWERS = ("yes", "no", "unknown")


def convert(folder, target):
    """Writes a Llama-style checkpoint as GGUF."""
    import gguf
    import ml_dtypes  # noqa: F401 (teaches numpy bfloat16)
    from safetensors.numpy import load_file

    config, tokenizer, chat = (
        json.loads((folder / name).read_text()) for name in ("config.json", "tokenizer.json", "tokenizer_config.json")
    )
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    writer = gguf.GGUFWriter(target, "llama")
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])

    vocabulary = tokenizer["model"]["vocab"]
    tokens = sorted(vocabulary, key=vocabulary.get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
    writer.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in tokenizer["model"]["merges"]])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_chat_template(chat["chat_template"])

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, tensor in load_file(folder / "model.safetensors").items():
        if count := heads.get(name.split(".")[-2]):
            # llama.cpp rotates neighbouring pairs, where the checkpoint rotates halves.
            tensor = tensor.reshape(count, 2, -1, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
        tensor = tensor.astype("float32").astype("float16" if tensor.ndim > 1 else "float32")
        writer.add_tensor(names.get_name(name, try_suffixes=(".weight",)), tensor)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def small_model(scratch):
    from huggingface_hub import snapshot_download

    wanted = ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"]
    convert(Path(snapshot_download(SMALL_MODEL, allow_patterns=wanted)), scratch / "model.gguf")
    return scratch / "model.gguf"


@contextmanager
def serving(model, log):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = ["llama-server", "--model", model, "--host", "127.0.0.1", "--port", str(port), "--ctx-size", "8192"]
    server = subprocess.Popen([*command, "--parallel", "1", "--seed", "1"], stdout=log.open("w"), stderr=subprocess.STDOUT)
    try:
        url, direct = f"http://127.0.0.1:{port}", urllib.request.build_opener(urllib.request.ProxyHandler({}))
        for _ in range(240):
            try:
                direct.open(f"{url}/health", timeout=5)
                break
            except OSError:
                if server.poll() is not None:
                    sys.exit(f"llama-server stopped:\n{log.read_text()[-2000:]}")
                time.sleep(0.5)
        yield url
    finally:
        server.terminate()
        server.wait()


def is_valid(line):
    return (
        datetime.fromisoformat(line["timestamp"]).tzinfo is not None
        and (line["event"], line["schema_version"], line["model"]) == ("judged", 1, "trial")
        and line["advisory"] is True
        and isinstance(line["session_id"], (str, type(None)))
        and line["applied"] in ANSWERS
        and line["completed"] in ANSWERS
        and 0 <= line["confidence"] <= 1
    )


def trial(binary, repo, transcript):
    """Prints how one transcript fared, and returns whether the sidecar holds one valid line for each skill."""

    def judge(*more):
        command = [binary, "--repo", repo, "--format", "json", "judge", "--transcript", transcript, *more]
        return json.loads(subprocess.run(command, stdout=subprocess.PIPE, env={"PATH": os.environ["PATH"]}).stdout)

    skills = [judgment["skill"] for judgment in judge("--no-model", "--deliver", "dry-run")["judgments"]]
    result = judge()
    sidecar = repo / ".orchestrator/metrics/skill-judgments.jsonl"
    lines = [json.loads(line) for line in sidecar.read_text().splitlines()] if sidecar.exists() else []
    holds = result["status"] == "ok" and [line["skill"] for line in lines] == skills and all(map(is_valid, lines))
    answered = sum(judgment["why"] == "the model's answer" for judgment in result["judgments"])
    print(f"{transcript.name}: {result['status']}, {answered} of {len(skills)} answered, sidecar valid: {holds}")
    return holds


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("transcripts", nargs="+", type=Path, help="sessions that invoke at least one skill")
    parser.add_argument("--model", type=Path)
    parser.add_argument("--binary", type=Path, default=Path("target/release/signal-verdict"))
    arguments = parser.parse_args()
    results = []
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        with serving(arguments.model or small_model(scratch), scratch / "server.log") as url:
            # llama-server speaks both APIs.
            for provider in ("openai", "anthropic"):
                print(f"provider: {provider}")
                model = {"provider": provider, "url": url, "name": "trial", "timeout-seconds": 600}
                model |= {"input-tokens": 2000, "output-tokens": 150}
                for transcript in arguments.transcripts:
                    repo = Path(tempfile.mkdtemp(dir=scratch))
                    (repo / ".github").mkdir()
                    (repo / ".github/signal-verdict.yml").write_text(json.dumps({"model": model}))
                    results.append(trial(arguments.binary.resolve(), repo, transcript.resolve()))
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
