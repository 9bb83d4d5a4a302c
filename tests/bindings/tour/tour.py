"""tour.c, through the Python binding."""

import contextlib
import locale
import logging
import math
import sys
import threading
from dataclasses import astuple

import numpy as np

import voxcue
from voxcue.errors import BY_STATUS

RATE = 8000
CODES = {"not_angry": 1, "angry": 2, "garbage": 3, "unknown": 0, "calm": 1, None: math.nan}


def line(name, *values):
    numbers = (float(CODES.get(value, value)) for value in values)
    print(name, *("nan" if math.isnan(x) else math.floor(x * 1e5 + 0.3) for x in numbers))


@contextlib.contextmanager
def refused():
    try:
        yield
    except voxcue.Error as error:
        print("error", next(status for status, kind in BY_STATUS.items() if isinstance(error, kind)), error)


def print_event(e):
    match e:
        case voxcue.Utterance():
            scores = e.anger, e.not_angry, e.garbage, e.recent
            line("utterance", e.start, e.end, e.label or 0, *scores, e.final, e.second_opinion)
        case voxcue.Emphasis():
            line(
                "emphasis", e.start, e.end, e.peak, e.score, e.emphasized, -1 if e.word_index is None else e.word_index
            )
        case voxcue.Alert():
            line("alert", e.time, e.state, e.anger)
        case voxcue.End():
            line("end", e.time)


def print_results(stream):
    for event in stream.poll():
        print_event(event)
    line("stream", *astuple(stream.stats()))
    stream.close()


def streams(engine):
    stream = engine.stream(RATE)
    for at in range(0, len(floats), 160):
        stream.push(floats[at : at + 160])
    stream.finish()
    print_results(stream)

    stream = engine.stream(words=True, early_scores=False, sensitivity=1, word_history_s=2)
    stream.push(shorts[: 10 * RATE])
    stream.add_words(words)
    stream.push(shorts[10 * RATE :])
    stream.finish()
    print_results(stream)

    stream = engine.stream(11025, emphasis=False, endpointing=False)
    stream.push(codes, "ulaw")
    stream.end_utterance()
    stream.push_gap(11025)
    stream.set_rate(16000)
    with refused():
        stream.push([1000.5])
    stream.push(shorts[: 4 * RATE])
    stream.finish()
    with refused():
        stream.push(shorts)
    print_results(stream)

    stream = engine.stream(anger=False, max_events=3)
    stream.push(codes, "alaw")
    stream.push_reference(shorts[: 4 * RATE], RATE)
    for at in range(0, len(shorts) - RATE + 1, RATE):
        stream.push(shorts[at : at + RATE])
    stream.finish()
    print_results(stream)


def features(name):
    with voxcue.Extractor(RATE, name, hop_ms=10) as x:
        if name == "prosody":
            x.add_words(words[:5])
        x.push(shorts[:RATE])
        x.push(floats[RATE : 3 * RATE])
        x.finish()
        rows = x.read()
        line(x.columns[-1], x.width, x.hop_s, x.frame_s, x.lookahead_s, len(rows), rows[150, 3])
        return rows


def workers():
    with voxcue.Engine(workers=2) as engine, engine.stream(wait_when_full=True) as stream:
        stream.push(shorts)
        stream.finish()
        events = []
        while not (events and isinstance(events[-1], voxcue.End)):
            events += engine.wait()[0].poll()
        line("workers", sum(isinstance(event, voxcue.Utterance) for event in events), events[-1].time)


def exit_while_busy(freed):
    """Each stream drops audio, so that the workers also log, and a daemon thread is in a call."""
    engine = voxcue.Engine(workers=2)
    busy = [engine.stream() for _ in range(20)]
    threading.Thread(target=listen, args=[engine], daemon=True).start()
    for stream in busy:
        with contextlib.suppress(voxcue.OverloadedError):
            stream.push(shorts)
            stream.push(shorts)
    if freed:
        for handle in [engine, *busy]:
            handle.close()
    sys.exit()


def listen(engine):
    with contextlib.suppress(voxcue.StateError):
        while engine.wait():
            pass


locale.setlocale(locale.LC_ALL, "")
print("locale", locale.format_string("%.1f", 0.5), file=sys.stderr)
mode, recording, *word_file = sys.argv[1:]
with voxcue.AudioReader(recording) as audio:
    floats = audio.read(1 << 20)[0]
    line(audio.codec, audio.rate, audio.channels, len(floats))
shorts = (floats * 32768).astype(np.int16)
codes = bytes(i * i // 7 % 256 for i in range(4000))
if mode != "all":
    exit_while_busy(mode == "freed")
words = voxcue.read_words(word_file[0])
for word in words:
    line(word.text, word.start, word.end, -1 if word.channel is None else word.channel)

for option, value in {
    "anger_model": recording,
    "emphasis_model": word_file[0],
    "second_opinion": "missing-é.onnx",
    "runtime": word_file[0],
    "provider": recording,
}.items():
    with refused():
        voxcue.Engine(**{option: value})
log = logging.getLogger("voxcue")
log.setLevel(logging.INFO)
log.addFilter(lambda entry: print("log", 3 if entry.levelno == logging.INFO else 0, entry.getMessage()))
with voxcue.Engine(second_opinion="second.onnx") as engine:
    log.disabled = True
    print("info", voxcue.__version__, *astuple(engine.info()))
    streams(engine)
    print_event(engine.score_anger(features("logmel")))
    line("scores", *engine.score_emphasis(features("prosody"))[[100, 150]])
    line("engine", *astuple(engine.stats())[:6])
workers()
