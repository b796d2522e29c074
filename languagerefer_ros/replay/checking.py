"""A recording played with the commands of an expectations file."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from languagerefer_ros.language.words import plain_words
from languagerefer_ros.pipeline.result import Result
from languagerefer_ros.replay.bag import Record
from languagerefer_ros.replay.expectations import ASKED, RIGHT, WRONG, Expectation
from languagerefer_ros.replay.player import Cue, Player


@dataclass(frozen=True)
class Check:
    expectation: Expectation
    result: Result

    @property
    def verdict(self) -> str:
        return self.expectation.verdict(self.result)[0]

    @property
    def reason(self) -> str:
        return self.expectation.verdict(self.result)[1]


@dataclass(frozen=True)
class Tally:
    checks: Sequence[Check]
    min_correct: int
    max_wrong: int

    @property
    def counts(self) -> Counter[str]:
        return Counter(check.verdict for check in self.checks)

    @property
    def passed(self) -> bool:
        return self.counts[RIGHT] >= self.min_correct and self.counts[WRONG] <= self.max_wrong

    @property
    def summary(self) -> str:
        counted = ", ".join(
            f"{self.counts[verdict]} {verdict}" for verdict in (RIGHT, ASKED, WRONG)
        )
        limits = f"at least {self.min_correct} right and at most {self.max_wrong} wrong"
        return f"{'Passed' if self.passed else 'Failed'}: {counted}; it takes {limits}."


def checked(
    player: Player,
    records: Iterable[Record],
    expectations: Sequence[Expectation],
    commands: Iterable[str],
) -> list[Check]:
    """In the file's order. Each is said at its time, or when the bag says it, or else at the end.

    `commands` are the bag's. A follow-up that is not among them is said right after the one before.
    """
    recorded = set(map(plain_words, commands))
    waiting, said = dict(enumerate(expectations)), list[int]()

    def cue(number: int) -> Cue:
        said.append(number)
        expectation = waiting.pop(number)
        return Cue(expectation.text, fresh=not expectation.follow_up)

    def with_follow_ups(number: int, time: float) -> Iterator[Record]:
        yield Record("cue", time, cue(number), b"")
        after = waiting.get(number + 1)
        if (
            after
            and after.follow_up
            and after.time is None
            and plain_words(after.text) not in recorded
        ):
            yield from with_follow_ups(number + 1, time)

    def merged() -> Iterator[Record]:
        timed = sorted((e.time, n) for n, e in waiting.items() if e.time is not None)
        for record in records:
            while timed and timed[0][0] < record.elapsed:
                seconds, number = timed.pop(0)
                yield from with_follow_ups(number, record.time - record.elapsed + seconds)
            if record.input != "command":
                yield record
                continue
            words = plain_words(record.message.data)
            alike = (
                n for n, e in waiting.items() if e.time is None and plain_words(e.text) == words
            )
            if (found := next(alike, None)) is not None:
                yield from with_follow_ups(found, record.time)

    def rest() -> Iterator[Cue]:
        while waiting:
            yield cue(min(waiting))

    results = list(player.play(merged(), rest()))
    return [
        Check(expectations[n], result)
        for n, result in sorted(dict(zip(said, results, strict=True)).items())
    ]


def from_commands(player: Player, texts: Iterable[str]) -> list[Expectation]:
    return [Expectation(text, follow_up=player.is_follow_up(text)) for text in texts]
