"""The simulated owner's facts and tasks. Nothing here knows how Zhongshu matches or ranks."""

import random
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

START = datetime(2026, 1, 5, 10, tzinfo=ZoneInfo("Europe/Lisbon"))
BETWEEN_TASKS = timedelta(days=1.8)
CHANGES_A_YEAR = 0.5
TELLS_OF_A_CHANGE = 0.5
REWORDED = 0.15
UNFORESEEN = 0.08
ONE_OFF = 0.3
STRENGTHS = {"HARD": 6, "SOFT": 3, "INFORMATIONAL": 1}

# Each line is one fact: its usual name, the other names that a plan may use, and after the colon its values.
_FACTS = """
seat preference | preferred seat | 座位偏好: aisle, window, exit row
passport number | passport no. | 护照号码: E1234567, E7654321, G2468024
frequent flyer number | airline loyalty id: TP100200, LH300400, BA500600
home airport | departure airport: Lisbon, Porto, Faro
hotel budget | budget for the hotel | 酒店预算: 150 euros, 180 euros, 220 euros
hotel chain | preferred hotel chain: Ibis, Hilton, Marriott
cost centre | cost center | 成本中心: CC-410, CC-520, CC-630
expense approver | who approves expenses: Marta, Jonas, Priya
billing address | 账单地址: 12 Rua Nova, 4 Harbour Road, 88 Mill Lane
shipping address | delivery address | 收货地址: Dock 3, Front desk, Warehouse B
tax number | VAT number | 税号: PT501234567, PT509876543, PT505551234
phone number | mobile number | 手机号: 912000111, 913000222, 914000333
dietary restrictions | 饮食禁忌: vegetarian, shellfish allergy, gluten free
lunch budget | 午餐预算: 15 euros, 20 euros, 25 euros
favourite restaurant | preferred restaurant: Taberna, Sakura, Olive Tree
team size | headcount | 团队人数: 7, 9, 12
meeting room | preferred meeting room | 会议室: Atlas, Borealis, Cosmos
meeting length | meeting duration | 会议时长: 25 minutes, 45 minutes, 60 minutes
video tool | video call tool: Zoom, Meet, Teams
time zone | timezone | 时区: Lisbon, Berlin, London
report recipients | who gets the report: the leads, the whole team, the directors
report format | 报告格式: slides, one page, a spreadsheet
report language | 报告语言: English, Portuguese, Chinese
release day | 发布日: Tuesday, Wednesday, Thursday
release approver | who approves releases: Chen, Amira, Tomas
rollback contact | 回滚联系人: Ivo, Noor, Lena
staging cluster: stage-a, stage-b, stage-c
production cluster: prod-eu, prod-us, prod-ap
announcement channel | channel for announcements: general, releases, all-hands
interview panel | interviewers: Chen and Noor, Amira and Ivo, Tomas and Lena
salary band | salary range | 薪资范围: 50-60k, 55-70k, 65-80k
laptop model | 笔记本型号: ThinkPad T14, MacBook Air, XPS 13
onboarding buddy: Rui, Sofia, Wen
payment terms | 付款条件: 30 days, 45 days, 60 days
contract signer | who signs contracts: Helena, Oscar, Yusuf
purchase limit | spending limit | 采购限额: 2000 euros, 5000 euros, 8000 euros
"""
# The commonest first: the nth comes 1/n as often.
_TASKS = """
Weekly report: report recipients, report format, report language, announcement channel
Customer call: video tool, time zone, meeting length, phone number
Ship a release: release day, release approver, rollback contact, staging cluster, production cluster
Travel: seat preference, passport number, frequent flyer number, home airport, hotel budget, hotel chain
File expenses: cost centre, expense approver, tax number, billing address
Team lunch: dietary restrictions, lunch budget, favourite restaurant, team size, cost centre
Planning session: meeting room, meeting length, team size, video tool, time zone
Order equipment: laptop model, shipping address, purchase limit, cost centre, billing address
Interview a candidate: interview panel, salary band, meeting room, video tool
Renew a vendor: payment terms, contract signer, purchase limit, tax number
Onboard a hire: onboarding buddy, laptop model, shipping address, announcement channel
Team offsite: team size, hotel budget, dietary restrictions, home airport, expense approver
"""
NAMES = {
    names.split(" | ")[0]: names.split(" | ")
    for names, _ in (line.split(": ") for line in _FACTS.strip().splitlines())
}
VALUES = {
    names.split(" | ")[0]: values.split(", ")
    for names, values in (line.split(": ") for line in _FACTS.strip().splitlines())
}
TASKS = {
    title: needs.split(", ") for title, needs in (line.split(": ") for line in _TASKS.strip().splitlines())
}
FACT_NAMED = {name: fact for fact, names in NAMES.items() for name in names}
ONE_OFFS = ("exact date", "guest list", "reference code", "special request")


@dataclass
class Task:
    title: str
    planned: list[dict] = field(default_factory=list)
    unforeseen: list[dict] = field(default_factory=list)

    @property
    def needs(self) -> list[dict]:
        return self.planned + self.unforeseen

    def as_plan(self) -> dict:
        return {"objective": self.title, "steps": [{"id": "do", "title": self.title, "needs": self.planned}]}


class Owner:
    """Answers truthfully, changes their mind now and then, and does not always say so."""

    def __init__(self, seed: int) -> None:
        self.random, self.now = random.Random(seed), START
        self.truth = {fact: self.random.choice(values) for fact, values in VALUES.items()}
        self._strengths = {
            (title, fact): self.random.choices(list(STRENGTHS), list(STRENGTHS.values()))[0]
            for title, facts in TASKS.items()
            for fact in facts
        }

    def next_task(self, number: int) -> Task:
        draw = self.random
        kind = draw.choices(list(TASKS), [1 / rank for rank in range(1, len(TASKS) + 1)])[0]
        task = Task(f"{kind} {number}")
        for fact in TASKS[kind]:
            name = draw.choice(NAMES[fact]) if draw.random() < REWORDED else fact
            need = {"requirement": name, "blocking": self._strengths[kind, fact]}
            (task.unforeseen if draw.random() < UNFORESEEN else task.planned).append(need)
        if draw.random() < ONE_OFF:
            task.planned.append({"requirement": draw.choice(ONE_OFFS), "blocking": "HARD", "once": True})
        return task

    def live_on(self) -> list[str]:
        """Move to the next task's time. Returns what the owner volunteers about facts that changed."""
        self.now += BETWEEN_TASKS
        chance, told = CHANGES_A_YEAR * BETWEEN_TASKS / timedelta(days=365), []
        for fact, value in self.truth.items():
            if self.random.random() < chance:
                self.truth[fact] = self.random.choice([other for other in VALUES[fact] if other != value])
                if self.random.random() < TELLS_OF_A_CHANGE:
                    told.append(self.statement(fact))
        return told

    def statement(self, fact: str) -> str:
        return f"My {fact} is {self.truth[fact]}"

    def is_right(self, requirement: str, value: str) -> bool:
        fact = FACT_NAMED.get(requirement)
        return fact is None or value.endswith(self.truth[fact])

    def reply(self, requirement: str, candidate: str | None, *, choice: bool = False) -> str:
        if requirement not in FACT_NAMED:
            return f"detail {self.now:%j}"
        right = candidate and not choice and self.is_right(requirement, candidate)
        return "yes" if right else self.truth[FACT_NAMED[requirement]]
