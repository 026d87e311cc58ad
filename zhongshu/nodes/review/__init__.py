"""The review node: each phase sees all that a Fact is about to write, and may add to it or amend it."""

from zhongshu.nodes.action import briefs, receipts
from zhongshu.nodes.concern import edits, events, leave, reactions, retitling, subjects, waiting
from zhongshu.nodes.concern.timers import batch, clock, roll_calls, stale
from zhongshu.nodes.dialogue import receipts as turns
from zhongshu.nodes.ledger import dissent, drift, guard, lifecycle, reasons, reviews, sources
from zhongshu.nodes.memory import departures, disputes, dormancy, offers, retention
from zhongshu.nodes.person import courtesy, feedback, guesses, identity
from zhongshu.nodes.plans import review as plans
from zhongshu.nodes.review import approving, concealing, rationing
from zhongshu.services import cards, history
from zhongshu.services.env import Check, Env, Job
from zhongshu.state.cases import Writes
from zhongshu.state.work import PLANNERS, Work

PHASES: dict[str, tuple[Check, ...]] = {
    # Note what the Fact shows, whatever it was read as: an event's status, an edit, the time, an account.
    "observe": (events.remember, edits.ask_about_the_rest, clock.mark, identity.recognise),
    # Bring entries and decisions into line with the cards and the bases that change; free what waited.
    "reconcile": (
        reactions.take_back,
        disputes.reconcile,
        lifecycle.follow_cards,
        drift.signal,
        reasons.reconsider,
        leave.after_undo,
        waiting.release,
        subjects.put_first,
        cards.one_per_item,
        retitling.follow,
        roll_calls.follow,
        receipts.follow,
    ),
    # An action that breaks a binding decision waits for the owner.
    "guard": (guard.hold_breaches,),
    # Offer the owner what is remembered of a new topic; object to a commitment that the evidence is against;
    # list the items that one message opened.
    "advise": (offers.offer, dissent.speak_up, receipts.offer),
    # Weigh new evidence about people, and see which steps of a plan can now go ahead.
    "learn": (feedback.infer, guesses.reweigh, plans.review),
    # Set each routine's timer, only while it has something to do.
    "schedule": (
        batch.schedule,
        stale.keep_reviewing,
        departures.set_scan,
        dormancy.set_sweep,
        retention.check,
        sources.keep_sweeping,
        reviews.keep_reviewing,
    ),
    # Last, once every message and card is known: when and how each reaches its reader.
    "deliver": (
        turns.answer,
        rationing.wait_for_a_lull,
        courtesy.amend,
        approving.in_time,
        history.keep_local,
        rationing.ration,
        briefs.keep_briefing,
        concealing.conceal,
    ),
}


def review(env: Env, work: Work) -> None:
    """A refused order changes nothing, so it is not reviewed."""
    planned = (work.planned[name] for name in PLANNERS if name in work.planned)
    writes = Writes.joined([*planned, work.transcript.writes])
    work.amended = {}
    with env.store.read(work.case.fact.tenant) as tx:
        job = Job(env, tx, work.case, work.rulings)
        for phase, checks in () if writes.refusal else PHASES.items():
            before = {id(record): record for record in writes.records}
            for check in checks:
                writes = check(job, writes)
            if amended := [record for record in writes.records if id(record) not in before]:
                work.amended[phase] = amended
    # Two parts of a message may both ask for the same record, such as one acknowledgement.
    writes.records = list({(record.id, record.version): record for record in writes.records}.values())
    work.writes = writes
