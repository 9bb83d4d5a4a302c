"""Whole recordings: feeds a stream for each channel, and gathers the events."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from ._input import Audio, Word
from .events import Alert, Emphasis, Event, Utterance
from .stream import Stream, StreamStats


@dataclass(frozen=True, slots=True)
class Analysis:
    """A recording's events, channel after channel, and each channel's totals. Iterate over it for the events."""

    events: list[Event]
    stats: list[StreamStats]

    def __iter__(self) -> Iterator[Event]:
        return iter(self.events)

    @property
    def utterances(self) -> list[Utterance]:
        return [event for event in self if isinstance(event, Utterance)]

    @property
    def emphases(self) -> list[Emphasis]:
        return [event for event in self if isinstance(event, Emphasis)]

    @property
    def alerts(self) -> list[Alert]:
        return [event for event in self if isinstance(event, Alert)]

    @property
    def anger(self) -> float | None:
        """The highest score of any speech, or None where there was none."""
        return max((stats.peak_anger for stats in self.stats if stats.peak_anger is not None), default=None)


def run(streams: list[Stream], words: list[list[Word] | None], blocks: Iterable[Iterable[Audio]]) -> Analysis:
    """Each block has audio for every stream. The streams must have room for all their events."""
    for stream, given in zip(streams, words, strict=True):
        if given:
            stream.add_words(given)
    for block in blocks:
        for stream, samples in zip(streams, block, strict=True):
            stream.push(samples)
    events: list[Event] = []
    for channel, (stream, given) in enumerate(zip(streams, words, strict=True)):
        stream.finish()
        stream.drain()
        polled = stream.poll()
        events += [_named(event, channel, given or ()) for event in polled] if channel or given else polled
    return Analysis(events, [stream.stats() for stream in streams])


def _named(event: Event, channel: int, words: Sequence[Word]) -> Event:
    if isinstance(event, Emphasis) and event.word_index is not None:
        return replace(event, channel=channel, word=words[event.word_index].text)
    return replace(event, channel=channel)
