"""The Python runner of run.py. See runner.c. Whole recordings go through the calls that are meant for them."""

import functools
import sys
import time

import numpy as np
from numpy.typing import NDArray

import voxcue

Chunks = list[NDArray[np.int16]]


def detect(task: str, rate: int, chunks: Chunks) -> int:
    options = voxcue.StreamOptions(anger=task != "emphasis", emphasis=task != "anger", early_scores=False)
    if len(chunks) == 1:
        return len(engine.analyze(chunks[0], rate, **options).events)
    with engine.stream(rate, **options) as stream:
        events = 0
        for chunk in chunks:
            stream.push(chunk)
            events += len(stream.poll())
        stream.finish()
        return events + len(stream.poll())


def extract(task: str, rate: int, chunks: Chunks) -> int:
    if len(chunks) == 1:
        return len(voxcue.features(chunks[0], rate, task))
    with voxcue.Extractor(rate, task) as extractor:
        rows = 0
        for chunk in chunks:
            extractor.push(chunk)
            rows += len(extractor.read())
        extractor.finish()
        return rows + len(extractor.read())


def decode(path: str) -> int:
    with voxcue.AudioReader(path) as reader:
        return sum(block.shape[1] for block in reader)


engine = voxcue.Engine()
for line in sys.stdin:
    task, rate, chunk, passes, path = line.split()
    if task == "decode":
        work = functools.partial(decode, path)
    else:
        chunks = list(np.fromfile(path, np.int16).reshape(-1, int(chunk)))
        work = functools.partial(detect if task in ("anger", "emphasis", "both") else extract, task, int(rate), chunks)
    began = time.process_time()
    items = [work() for _ in range(int(passes))][-1]
    print(time.process_time() - began, items, flush=True)
