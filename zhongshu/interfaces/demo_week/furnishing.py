"""What the console's demo adds to the week, so that every page has something to show."""

from collections.abc import Sequence
from datetime import timedelta

from zhongshu.runtime.zhongshu import Zhongshu
from zhongshu.state.facts import Fact

PEOPLE = (
    {"name": "Dana", "title": "Team lead", "team": "Payments"},
    {"name": "Sam", "title": "Backend engineer", "team": "Payments", "manager": "Dana"},
    {"name": "Mei", "title": "Product designer", "team": "Design", "aliases": "小梅"},
    {"name": "Omar", "title": "Vendor manager", "team": "Operations"},
    {"name": "张三", "title": "Integration engineer", "team": "Payments", "manager": "Dana"},
)
EVENING = (
    ("Sam", "I'll finish the load test for checkout by Tuesday."),
    ("张三", "对账脚本我来写，下周三前给你"),
    ("Mei", "I'll send the receipt email designs by Thursday."),
    ("Omar", "I'll get the fraud vendor's quote by Monday."),
    ("Sam", "@zhongshu remember that the bank's sandbox resets every Sunday night"),
)
ANSWERS = {
    "seat preference": "aisle",
    "home airport": "PVG",
    "hotel budget": "900 yuan a night",
    "cost centre": "PAY-204",
    "invoice address": "88 Century Avenue, Shanghai",
    "dietary needs": "vegetarian",
}
PAST_PLANS = (
    ("Bank visit in Beijing", ("seat preference", "home airport", "hotel budget", "cost centre")),
    ("Team dinner", ("cost centre", "invoice address", "dietary needs")),
    ("Vendor audit in Shenzhen", ("seat preference", "home airport", "hotel budget", "invoice address")),
    ("Customer workshop", ("cost centre", "invoice address", "dietary needs")),
    ("Conference in Hangzhou", ("seat preference", "hotel budget", "cost centre", "dietary needs")),
)


def furnish(zs: Zhongshu) -> None:
    zs.import_people(PEOPLE)
    _decide(zs)
    _plan(zs)
    zs.prefer("Sam", "No messages before 10")
    zs.prefer("Sam", "Keep it short")
    zs.prefer("张三", "周五下午别找我")
    for sender, text in EVENING:
        zs.ingest(Fact(at=zs.now(), channel="payments", sender=sender, text=text))
    zs.say("What is overdue?")


def _decide(zs: Zhongshu) -> None:
    bank = zs.remember("The bank settles once a day, at 23:00", tags=["bank"])
    refunds = zs.remember("Refunds over 3,000 yuan need a second approver", type="rule", tags=["refunds"])
    zs.edit_entry(refunds.id, "Refunds over 5,000 yuan need a second approver")
    zs.remember("支付回调超时按 5 秒算，最多重试三次", tags=["bank"])

    def decided(text: str, *basis: str) -> str:
        made = zs.propose_decision(text, scope="payments", basis=basis)
        if made.approval:
            zs.approve(made.approval)
        return made.id

    nightly = decided("Reconcile in one nightly batch", bank.id)
    decided("Finance gets its report at 08:00", nightly)
    pending = decided("Show refunds as pending until settled", nightly, refunds.id)
    decided("Email a receipt after settlement", pending)


def _plan(zs: Zhongshu) -> None:
    def planned(objective: str, step: str, needs: Sequence[str]) -> str | None:
        steps = [{"id": "book", "title": step, "needs": list(needs)}]
        deadline = zs.now().date() + timedelta(days=7)
        return zs.plan({"objective": objective, "deadline": deadline, "steps": steps}).steps[0].item

    for objective, needs in PAST_PLANS:
        item = planned(objective, f"Make the bookings: {objective}", needs)
        for gap in zs.gaps():
            zs.answer(gap.id, ANSWERS[gap.requirement])
        if item:
            zs.close_item(item)
    planned("Launch dinner", "Book a table for the launch", ("cost centre", "dietary needs", "headcount"))
