"""Time our server over HTTP beside Detoxify's model, on the same texts in one run.

    python benchmarks/speed.py DATA [--pages DIR] [--model BUNDLE]

DATA holds the corpora. The texts come from test splits, and none is sent twice.
"""

import argparse
import random
import statistics
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import texts as draw
import torch
from harness import PEER, Server, cpu_name, cpu_seconds, memory_mb, running_server
from onnxruntime import InferenceSession
from onnxruntime.quantization import quantize_dynamic
from transformers import AutoModelForSequenceClassification, AutoTokenizer

PEER_BATCH, REQUEST, SCREENFUL = 32, 200, 20
Scan = Callable[[Sequence[str]], object]


def peers(scratch: Path) -> dict[str, Scan]:
    tokenizer = AutoTokenizer.from_pretrained(PEER)
    model = AutoModelForSequenceClassification.from_pretrained(PEER).eval()
    names = ["input_ids", "attention_mask"]
    example = tokenizer(["a few words", "more"], padding=True, return_tensors="pt")
    torch.onnx.export(
        model,
        tuple(example[name] for name in names),
        scratch / "peer.onnx",
        input_names=names,
        dynamic_axes={name: {0: "texts", 1: "tokens"} for name in names},
        dynamo=False,
    )
    quantize_dynamic(scratch / "peer.onnx", scratch / "int8.onnx")
    session = InferenceSession(scratch / "int8.onnx")

    def in_sorted_batches(run: Callable[[dict[str, torch.Tensor]], object]) -> Scan:
        def scan(texts: Sequence[str]) -> None:
            ordered = sorted(texts, key=len)
            for start in range(0, len(ordered), PEER_BATCH):
                batch = tokenizer(
                    ordered[start : start + PEER_BATCH], padding=True, truncation=True, return_tensors="pt"
                )
                with torch.inference_mode():
                    run({name: batch[name] for name in names})

        return scan

    return {
        "peer, torch": in_sorted_batches(lambda batch: model(**batch)),
        "peer, ONNX int8": in_sorted_batches(
            lambda batch: session.run(None, {k: v.numpy() for k, v in batch.items()})
        ),
    }


def over_http(server: Server) -> Scan:
    return lambda texts: [server.scan(texts[at : at + REQUEST]) for at in range(0, len(texts), REQUEST)]


def seconds(scan: Scan, texts: Sequence[str]) -> float:
    time.sleep(0.3)  # lets the other contestant's threads stop spinning
    start = time.perf_counter()
    scan(texts)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--pages", type=Path, help="saved web pages, whose text joins the ordinary texts")
    parser.add_argument("--model", type=Path)
    parser.add_argument("--texts", type=int, default=1000, help="for each row of the table")
    args = parser.parse_args()

    rng = random.Random(0)
    feed = draw.feed(args.data, args.texts, rng)
    ordinary = draw.ordinary(args.data, args.pages, args.texts + 11 * SCREENFUL, rng)
    warm_up, *screens = (
        ordinary[start : start + SCREENFUL] for start in range(args.texts, len(ordinary), SCREENFUL)
    )

    with tempfile.TemporaryDirectory() as scratch, running_server(args.model) as server:
        contestants = {"hateblur, HTTP": over_http(server), **peers(Path(scratch))}
        for scan in contestants.values():
            scan(warm_up)
        print(f"{cpu_name()}\n")
        print(f"| Texts a second | {' | '.join(contestants)} | times torch | times int8 |\n|{'---|' * 6}")
        for name, jobs in {
            "Tweets, half abusive": [feed],
            "Ordinary text": [ordinary[: args.texts]],
            "A screenful of 20": screens,
        }.items():
            rates = [
                statistics.median(len(job) / seconds(scan, job) for job in jobs)
                for scan in contestants.values()
            ]
            cells = [*(f"{rate:.0f}" for rate in rates), *(f"{rates[0] / rate:.1f}" for rate in rates[1:])]
            print(f"| {name} | {' | '.join(cells)} |", flush=True)

        busy = cpu_seconds(server.pid)
        time.sleep(10)
        idle = cpu_seconds(server.pid) - busy
        print(f"\nStart to first answer: {server.seconds_to_answer:.2f} s")
        print(f"Memory, all processes: {memory_mb(server.pid):.0f} MB\nCPU in 10 idle seconds: {idle:.2f} s")


if __name__ == "__main__":
    main()
