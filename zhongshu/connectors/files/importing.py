"""From whatever the user names to Facts in time order, with an account of all that was left out."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import IO

from zhongshu.connectors.files import sources
from zhongshu.connectors.files.entries import Entry, Options
from zhongshu.connectors.files.ordering import Timeline
from zhongshu.connectors.results import Doubted, RecallNotice
from zhongshu.state.errors import InputError
from zhongshu.state.facts import Fact

MOST_DOUBTS = 20


class Import:
    def __init__(
        self, options: Options, report: Callable[[str], None], erase: Callable[[str], None] | None = None
    ) -> None:
        """`report` is told of each bad row as it is met, and `erase` of each recalled message's id."""
        self._options, self._report, self._erase = options, report, erase
        self.skipped: Counter[str] = Counter()
        self.doubts: list[str] = []
        self._recalled: set[str] = set()
        self.bad = 0
        self.total = 0
        """How many Facts there are, once that is known."""

    def facts(self, source: str | Path | IO[bytes]) -> Iterator[tuple[str, Fact]]:
        """Each Fact with its place. JSON Lines in a stream are not sorted: each is given as it comes."""
        if not isinstance(source, str | Path):
            entries, flowing = sources.read_stream(source, self._options)
            yield from self._good(entries) if flowing else self._in_order(entries)
        elif sources.is_pipe(str(source)):
            with Path(source).open("rb") as pipe:
                yield from self.facts(pipe)
        else:
            yield from self._in_order(sources.read(source, self._options))

    def refuse(self, place: str, error: InputError) -> None:
        self.bad += 1
        self._report(f"{place}: {error}" if place else str(error))

    def _good(self, entries: Iterable[Entry]) -> Iterator[tuple[str, Fact]]:
        for place, result in entries:
            if isinstance(result, Fact):
                yield place, result
            elif isinstance(result, InputError):
                self.refuse(place, result)
            elif isinstance(result, Doubted):
                self.doubts += [f"{place}: {result.reason}"][: MOST_DOUBTS - len(self.doubts)]
            else:
                self.skipped[result.reason] += 1
                if isinstance(result, RecallNotice):
                    self._recalled.add(result.original)
                    if self._erase:
                        self._erase(result.original)

    def _in_order(self, entries: Iterable[Entry]) -> Iterator[tuple[str, Fact]]:
        with Timeline(self._options.zone) as timeline:
            for place, fact in self._good(entries):
                timeline.add(place, fact)
            self.total = len(timeline)
            for place, fact in timeline:
                if (fact.id or "").partition(":edit:")[0] in self._recalled:
                    self.skipped["recalled by its sender"] += 1
                else:
                    yield place, fact
