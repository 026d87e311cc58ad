import pytest

from tests.support import MONDAY, ZONE, at
from zhongshu.connectors.files.entries import Options
from zhongshu.connectors.files.importing import Import


class Read:
    """A file's Facts, with what was said of the rest."""

    def __init__(self, source, **options):
        self.errors = []
        reading = Import(Options(at(MONDAY), ZONE, ("Dana", "dana@corp.test"), **options), self.errors.append)
        self.facts = [fact for _, fact in reading.facts(source)]
        self.skipped = reading.skipped
        self.texts = [fact.text for fact in self.facts]
        self.times = [fact.at.replace(tzinfo=fact.at.tzinfo or ZONE) for fact in self.facts]


@pytest.fixture
def read(tmp_path):
    """Reads a path or an address; or content, which it first saves under `name`."""

    def reading(source=None, *, content=None, name="saved", **options):
        if content is not None:
            source = tmp_path / name
            source.write_bytes(content.encode() if isinstance(content, str) else content)
        return Read(source, **options)

    return reading
