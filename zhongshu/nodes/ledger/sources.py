"""Registered files and documents, the links to them, and the sweep that finds slow drift."""

from datetime import timedelta
from pathlib import Path
from typing import Any

from zhongshu.memory_store.knowledge import ledger
from zhongshu.memory_store.provenance import links
from zhongshu.nodes.ledger import drift
from zhongshu.policy.audience import may_see
from zhongshu.policy.ledger.drift import hashes
from zhongshu.services import routines
from zhongshu.services.env import Job
from zhongshu.services.memory import decisions
from zhongshu.services.staging import present, stage
from zhongshu.state.actions import Approval
from zhongshu.state.cases import Writes, outcome_on
from zhongshu.state.commands import handles
from zhongshu.state.commands.ledger import LinkDecision, RegisterSource, SweepLedger
from zhongshu.state.errors import InputError, RefusedError
from zhongshu.state.ledger import BINDING, MAX_SOURCE_BYTES, STANDING, Decision, Source
from zhongshu.state.memory import Entry

SWEEP = SweepLedger.verb
SWEEP_EVERY = timedelta(days=1)


def read(path: Path) -> bytes:
    """It reads a local file, so only the owner's commands and the sweep may call it."""
    try:
        if not path.is_file():
            raise InputError(f"{path} is not a file")
        if path.stat().st_size > MAX_SOURCE_BYTES:
            raise InputError(f"{path} is larger than {MAX_SOURCE_BYTES >> 20} MB")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error


@handles
def register(job: Job, command: RegisterSource) -> Writes:
    source_id = Source.id_of(command.name)
    if held := job.tx.get(Source, source_id):
        if not may_see(job.case.tenant, job.case.viewers, held.audience):
            raise RefusedError("another conversation has a source of that name")
        writes = Writes(outcomes=[outcome_on("record_only", held)])
        return writes + _seen(job, held, dict(command) | ({} if job.case.by_owner else {"path": held.path}))
    # Only the owner may have a file read.
    fields = dict(command) | ({} if job.case.by_owner else {"path": None})
    return Writes.of("record_only", job.case.new(Source, id=source_id, **fields))


def _seen(job: Job, source: Source, fields: dict[str, Any]) -> Writes:
    if all(getattr(source, name) == value for name, value in fields.items()):
        return Writes()
    return Writes([job.case.revise(source, **fields)])


@handles
def link(job: Job, command: LinkDecision) -> Writes:
    """Add to a decision's basis. Only the owner asserts; what anyone else adds is inferred."""
    turn, basis = ledger.take_turn(job.tx), command.basis
    decision, asserted = job.tx.need(Decision, command.id), job.case.by_owner and command.asserted
    if decision.state not in STANDING:
        raise RefusedError(f"{decision.id} is {decision.state}")
    resting = {step.id for step in links.reach(job.tx, decision.id, "source", "depends_on")}
    resting |= {step.id for step in links.reach(job.tx, decision.id, "source") if step.asserted}
    if basis == decision.id or basis in resting:
        raise RefusedError(f"that would make a cycle: {basis} already rests on {decision.id}")
    if not may_see(job.case.tenant, decision.audience, links.ground(job.tx, basis)[1]):
        raise RefusedError(f"{basis} is more private than {decision.id}")
    made = decisions.depends(job.tx, decision, basis, asserted=asserted)
    writes = Writes(links=[made], outcomes=[outcome_on("record_only", decision)], effects=[turn])
    if asserted and basis not in decision.basis:
        writes.records.append(job.case.revise(decision, basis=(*decision.basis, basis)))
    return writes


@handles
def sweep(job: Job, command: SweepLedger) -> Writes:
    """Reread the files, notice what has expired, and ask about any flag that nobody was asked about."""
    writes, root = Writes(reasons=["the ledger was swept"]), command.root
    files = [source for source in job.tx.find(Source) if source.path]
    for source in files:
        path = Path(root, source.name) if root else Path(source.path or "")
        try:
            content = read(path)
        except InputError:
            content = None
        writes += _seen(job, source, {"path": str(path), **hashes(source.name, content)})
    binding = job.tx.find(Decision, state=BINDING)
    for entry in _expired(job, binding):
        drift.flag(job, writes, entry, "outdated")
    unresolved = job.tx.find(Approval, verb=drift.VERB, state=("waiting", "rejected", "answered", "lapsed"))
    asked = {named for card in unresolved for named in card.payload["decisions"]}
    unasked = [d for d in binding if d.flag and d.id not in asked and present(writes, d) is d]
    # Erasure flags only the direct dependants, so flag those further down the chain here.
    beyond = {d.id: (d, first.flag) for first in unasked for d in decisions.dependants(job.tx, first.id)}
    unasked += [
        stage(job, writes, d, flag=flag) for d, flag in beyond.values() if not present(writes, d).flag
    ]
    drift.ask(job, writes, None, unasked)
    if job.case.fact.kind == "timer":
        again = job.case.now + SWEEP_EVERY if any(decision.basis for decision in binding) else None
        writes += routines.fired(job, command, again)[1]
    return writes


def _expired(job: Job, binding: list[Decision]) -> list[Entry]:
    """Entries that have passed their date since a decision on them was last looked at."""
    cited = ((d, job.tx.get(Entry, basis)) for d in binding for basis in d.basis)
    ended = (e for d, e in cited if e and e.expires_at and d.updated_at < e.expires_at <= job.case.now)
    return list({entry.id: entry for entry in ended}.values())


def keep_sweeping(job: Job, writes: Writes) -> Writes:
    """The sweep runs only while something that binds has a basis."""
    resting = any(
        isinstance(r, Decision) and r.live and r.binds and (r.basis or r.flag) for r in writes.records
    )
    if not resting or (job.case.fact.order and job.case.fact.order.verb == SWEEP):
        return writes
    return writes + routines.ensure(job, SWEEP, job.case.now + SWEEP_EVERY, live=True)
