"""Remembering what each event was about, whether or not an item names it yet."""

from zhongshu.nodes.env import Job
from zhongshu.policy import events
from zhongshu.state.cases import Plan


def remember(job: Job, plan: Plan) -> Plan:
    fact = job.case.fact
    if fact.kind == "message" or fact.order or "status" not in fact.data:
        return plan
    return plan + Plan(list(events.sightings_after(job.case)))
