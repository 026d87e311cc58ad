"""What a node shows of its work, in `updates` and in the history: no words, and nothing private."""

from collections.abc import Callable, Iterable
from functools import partial

from zhongshu.policy.audience import may_see, own_talk
from zhongshu.services.env import Env
from zhongshu.state.base import Audience
from zhongshu.state.cases import Binding, Ruling, Writes
from zhongshu.state.graph import Json, State
from zhongshu.state.records import Record
from zhongshu.state.signals import Signal
from zhongshu.state.work import PLANNERS, Work

Sees = Callable[[Audience], bool]
_OF_A_SIGNAL = {"type", "act", "confidence", "cue", "item", "who", "due", "assumed", "earlier"}
_OF_A_RECORD = {"id", "version", "type", "state", "status", "verb", "who", "to", "due", "next_at"}


def shown(node: str, env: Env, work: Work) -> State:
    sees = _sight(env, work)
    match node:
        case "perceive":
            read = work.perception.model_dump(mode="json", exclude={"signals"})
            signals = [_signal(s) for s in work.perception.signals if _may_show(sees, work, s)]
            return {"perception": read | {"signals": signals}}
        case "bind" | "score":
            bound = (binding for binding in work.bindings if _is_seen(sees, binding))
            return {"bindings": [_binding(binding, scored=node == "score") for binding in bound]}
        case "adjudicate":
            return {"rulings": [_ruling(r) for r in work.rulings if _is_seen(sees, r.binding)]}
        case "lookup":
            inquiry, spent = work.transcript, work.spent
            used = {"rounds": spent.rounds, "tokens": spent.tokens, "tools": [*inquiry.tools_called]}
            return {"lookup": used | {"answered": inquiry.answer is not None, "failed": inquiry.failed}}
        case "review":
            phases = {phase: _records(sees, records) for phase, records in work.amended.items()}
            return {"reviewed": {"phases": phases, **_writes(sees, work, work.writes)}}
    return {"planned": {node: _writes(sees, work, work.planned[node])}} if node in PLANNERS else {}


def _sight(env: Env, work: Work) -> Sees:
    if env.principal.is_trusted:
        return lambda audience: True
    return partial(may_see, work.case.tenant, own_talk(env.principal))


def _may_show(sees: Sees, work: Work, signal: Signal) -> bool:
    item = work.case.items.get(signal.item or "")
    return item is None or sees(item.audience)


def _is_seen(sees: Sees, binding: Binding | None) -> bool:
    return binding is None or binding.item is None or sees(binding.item.audience)


def _signal(signal: Signal) -> Json:
    shown = signal.model_dump(mode="json", include=_OF_A_SIGNAL, exclude_none=True)
    meaning = signal.meaning
    return shown | ({"intent": meaning.intent, "slots": [*meaning.slots]} if meaning else {})


def _binding(binding: Binding, *, scored: bool) -> Json:
    bound = {"act": binding.signal.act, "who": binding.who, "item": binding.item and binding.item.id}
    return bound | (binding.model_dump(include={"scores", "score_reasons"}) if scored else {})


def _ruling(ruling: Ruling) -> Json:
    ruled = ruling.model_dump(include={"type", "reason", "doubt"}, exclude_none=True)
    return ruled | (_binding(ruling.binding, scored=False) if ruling.binding else {})


def _writes(sees: Sees, work: Work, writes: Writes) -> Json:
    known = (*work.case.items.values(), *writes.records)
    hidden = {record.id for record in known if not sees(record.audience)}
    return {
        "records": _records(sees, writes.records),
        "outcomes": [one.as_line() for one in writes.outcomes if (one.item or one.record) not in hidden],
        "effects": [effect.kind for effect in writes.effects],
        "refused": writes.refusal is not None,
    }


def _records(sees: Sees, records: Iterable[Record]) -> list[Json]:
    return [
        {"kind": record.KIND, **record.model_dump(mode="json", include=_OF_A_RECORD, exclude_none=True)}
        for record in records
        if sees(record.audience)
    ]
