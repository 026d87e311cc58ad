"""What decisions rest on: sources, links, drift, and the ledger's exports."""

from pathlib import Path
from typing import Any

from zhongshu.memory_store import links
from zhongshu.policy.ledger import exports
from zhongshu.policy.ledger.drift import MAX_SOURCE_BYTES, hashes, structural
from zhongshu.runtime.api.base import Viewer
from zhongshu.runtime.api.provenance import GroundsArea
from zhongshu.state.errors import InputError
from zhongshu.state.ledger import BINDING, RECORDED, Decision, Drift, Source

MAX_NAME = 1000


class DriftArea(GroundsArea):
    def register_file(self, path: str | Path) -> Source:
        """Track a file by its hash. Registering it again after a change signals its dependants at once."""
        from zhongshu.nodes.ledger.sources import read

        self._only_owner("register a file")
        found = Path(path).expanduser().absolute()
        name = found.relative_to(Path.cwd()) if found.is_relative_to(Path.cwd()) else found
        return self._register(name.as_posix(), read(found), str(found))

    def register_document(self, name: str, content: str | bytes) -> Source:
        """Track a document that is kept elsewhere. Call it again with each new content."""
        self._only_owner("register a document")
        return self._register(name.strip(), content.encode() if isinstance(content, str) else content, None)

    def _register(self, name: str, content: bytes, path: str | None) -> Source:
        if not 0 < len(name) <= MAX_NAME or len(content) > MAX_SOURCE_BYTES:
            raise InputError(
                f"a source takes a name of 1 to {MAX_NAME} characters, and up to {MAX_SOURCE_BYTES >> 20} MB"
            )
        seen: dict[str, Any] = {"name": name, "path": path, **hashes(name, content)}
        return self._written(Source, self._order("source.register", **seen))

    def sources(self) -> list[Source]:
        return self._list(Source, None)

    def link_decision(self, decision: str, basis: str, *, asserted: bool = True) -> Decision:
        """Say that a decision rests on something. Cycles are refused; only the owner's link is asserted."""
        subject, ground = self._get(Decision, decision).id, self.describe(basis).id
        return self._written(Decision, self._order("decision.link", subject, basis=ground, asserted=asserted))

    def revalidate(self, decision: str) -> Decision:
        """Say that a decision still holds, though its basis changed."""
        return self._written(Decision, self._order("decision.revalidate", self._get(Decision, decision).id))

    def check_decisions(self, *, root: str | Path | None = None) -> Drift:
        """Sweep now. `root` is the folder in which files that were registered by a relative name now lie."""
        self._only_owner("check the ledger")
        if root and not Path(root).is_dir():
            raise InputError(f"{root} is not a folder")
        before = {source.id: source for source in self.sources()}
        self._order("ledger.sweep", root=root and str(Path(root).absolute()))
        changed = [
            s for s in self.sources() if s.id in before and s.content_hash != before[s.id].content_hash
        ]
        binding = self._list(Decision, None, state=BINDING)
        return Drift(
            drifted=tuple(decision for decision in binding if decision.flag),
            warned=tuple(decision for decision in binding if decision.warning),
            revalidated=tuple(source for source in changed if not structural(before[source.id], source)),
        )

    def decision_graph(self, *, viewer: Viewer = None) -> str:
        """The decisions and their bases, as a Mermaid flowchart."""
        states = {d.id: d.state for d in self._list(Decision, viewer, state=RECORDED)}
        with self._read() as tx:
            edges = links.leaving(tx, list(states), ("depends_on", "amends", "supersedes", "contradicts"))
        return exports.mermaid(
            self._grounds([*states, *(link.target for link in edges)], viewer), states, edges
        )
