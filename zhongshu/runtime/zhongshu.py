"""The Zhongshu object, which every interface is a thin layer over."""

import copy
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeVar

from zhongshu.runtime import areas
from zhongshu.runtime.areas.access import Access
from zhongshu.runtime.areas.screens import Screens
from zhongshu.runtime.areas.service import Service
from zhongshu.runtime.areas.tenancy import UserId
from zhongshu.runtime.areas.values import UserValues
from zhongshu.runtime.context import CallContext
from zhongshu.runtime.engine import Engine
from zhongshu.runtime.methods import method, runs, with_named_methods
from zhongshu.runtime.purge import clean_leftovers, purge
from zhongshu.runtime.settings import Settings
from zhongshu.runtime.twins import twin
from zhongshu.state import commands
from zhongshu.state.commands import Operation
from zhongshu.state.facts import Principal
from zhongshu.state.gaps import AskingPolicy
from zhongshu.state.ports import Budget, Clock, Reader, Sender
from zhongshu.state.tenants import Tenant

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

R = TypeVar("R")


@with_named_methods
class Zhongshu:
    """It runs as the owner. What is left out comes from the `ZHONGSHU_*` settings."""

    def __init__(
        self,
        db: str | Path | None = None,
        owner: str | Sequence[str] | None = None,
        *,
        tenant: str | None = None,
        tz: str | None = None,
        now: datetime | str | None = None,
        model: "str | BaseChatModel | None" = None,
        model_timeout: float | None = None,
        encoder: str | Path | None = None,
        token: str | None = None,
        clock: Clock | None = None,
        sender: Sender | None = None,
        reader: Reader | None = None,
        budget: Budget | None = None,
        asking: AskingPolicy | None = None,
        create: bool = True,
    ) -> None:
        settings = Settings.load(
            db=db,
            owner=owner if owner is None or isinstance(owner, str) else ",".join(owner),
            tenant=tenant,
            tz=tz,
            now=now,
            model=model if isinstance(model, str) else None,
            model_timeout=model_timeout,
            encoder=encoder,
            token=token,
        )
        chat_model = None if isinstance(model, str) else model
        self.engine = Engine(
            settings,
            model=chat_model,
            reader=reader,
            clock=clock,
            sender=sender,
            budget=budget,
            asking=asking,
            create=create,
        )
        self._context = CallContext(engine=self.engine, env=self.engine.env)
        if self.engine.env.store.upgraded and clean_leftovers(self.engine):
            purge(self.engine)

    @property
    def screens(self) -> Screens:
        return Screens(self._context)

    @property
    def access(self) -> Access:
        return Access(self._context)

    @property
    def service(self) -> Service:
        return Service(self._context)

    @property
    def user_values(self) -> UserValues:
        return UserValues(self._context)

    @property
    def tenant(self) -> Tenant:
        return self._context.tenant

    def now(self) -> datetime:
        return self._context.now()

    def run(self, operation: Operation[R]) -> R:
        """Any command or query of `zhongshu.state.commands`. Most methods below are short for one."""
        return self._context.run(operation)

    def for_tenant(self, name: str) -> Self:
        return self._within(areas.tenancy.for_tenant(self._context, name))

    def acting_as(self, principal: Principal) -> Self:
        """A view for a caller that an entry point has verified. All that it sends carries that stamp."""
        return self._within(areas.tenancy.acting_as(self._context, principal))

    def for_user(self, user: UserId) -> Self:
        """A view for a user of the host app. The id is opaque: only `link_person` makes it someone known."""
        return self._within(areas.tenancy.for_user(self._context, user))

    def _within(self, context: CallContext) -> Self:
        view = copy.copy(self)
        view._context = context
        return view

    def close(self) -> None:
        self.engine.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    # Facts
    ingest = method(areas.facts.ingest)
    submit = method(areas.facts.submit)
    say = method(areas.facts.say)
    replay = method(areas.facts.replay)
    graph = method(areas.facts.graph)
    perceive = method(areas.facts.perceive)
    facts = method(areas.facts.stored_facts)
    evaluate_fact = method(areas.facts.evaluate_fact)
    evaluate_signal = method(areas.facts.evaluate_signal)
    match_existing_agenda = method(areas.facts.match_existing_agenda)
    apply_agenda_decision = method(areas.facts.apply_agenda_decision)
    verdict = runs(commands.facts.ReadVerdict)
    search = runs(commands.facts.Search)
    why = runs(commands.facts.Why)
    impact = runs(commands.facts.Impact)
    parked = method(areas.parking.parked)
    retry = method(areas.parking.retry)

    # A host app
    tick = method(areas.hosting.tick)
    register_tool = method(areas.hosting.register_tool)
    register_source = method(areas.hosting.register_source)
    receive = method(areas.hosting.receive)
    brief = method(areas.briefing.brief)
    user_of = method(areas.tenancy.user_of)
    export_user = method(areas.users.export_user)
    forget_user = method(areas.users.forget_user)
    timers = method(areas.hosting.timers)
    configure = method(areas.tenancy.configure)

    # The caller's own profile
    statements = runs(commands.profiles.ListStatements)
    statement_versions = runs(commands.profiles.ListStatementVersions)
    keep_statement = runs(commands.profiles.KeepStatement)
    forget_statement = method(areas.users.forget_statement)

    # Items
    agenda = runs(commands.items.ReadAgenda)
    items = runs(commands.items.ListItems)
    item = runs(commands.items.ReadItem)
    close_item = runs(commands.items.CloseItem)
    snooze = runs(commands.items.SnoozeItem)
    reschedule = runs(commands.items.RescheduleItem)
    reassign = runs(commands.items.ReassignItem)
    adopt = runs(commands.items.AdoptItem)
    pin = runs(commands.items.PinItem)
    respond = runs(commands.items.Respond)
    undo = runs(commands.items.Undo)
    redo = runs(commands.items.Redo)
    correct = runs(commands.items.Correct)
    add_missed = runs(commands.items.AddMissed)
    lessons = runs(commands.items.ListLessons)
    preview = method(areas.items.preview)
    refresh_workspace_cache = method(areas.items.refresh_workspace_cache)

    # The week
    find_items = runs(commands.week.FindItems)
    today = runs(commands.week.ReadBrief)
    report = runs(commands.week.ReadReport)
    one_on_one = runs(commands.week.ReadOneOnOne)
    set_brief = runs(commands.week.SetBrief)
    sheet = method(areas.sheets.sheet)
    add_calendar = method(areas.sheets.add_calendar)
    calendar_feed = method(areas.sheets.calendar_feed)

    # The team's work
    chase = runs(commands.team.ChaseItems)
    reopen = runs(commands.team.ReopenItem)
    split = runs(commands.team.SplitItem)
    merge = runs(commands.team.MergeItems)
    edit_items = runs(commands.team.EditItems)
    take = runs(commands.team.TakeItem)
    dismiss = runs(commands.team.DismissItem)
    block = runs(commands.team.BlockItem)
    unblock = runs(commands.team.UnblockItem)
    depend = runs(commands.team.DependOn)
    tick_off = runs(commands.team.TickOff)
    roll_call = runs(commands.team.ReadRollCall)
    heads_up = runs(commands.team.SetHeadsUp)
    heads_up_for_all = runs(commands.team.SetHeadsUpForAll)
    go_on_leave = runs(commands.team.GoOnLeave)
    end_leave = runs(commands.team.EndLeave)
    choices = runs(commands.team.ListChoices)

    # Reminders
    remind = runs(commands.reminders.SetReminder)
    reminders = runs(commands.reminders.ListReminders)
    change_reminder = runs(commands.reminders.ChangeReminder)
    stop_reminder = runs(commands.reminders.StopReminder)

    # The inbox
    inbox = runs(commands.inbox.ListCards)
    outbox = runs(commands.inbox.ListActions)
    approve = runs(commands.inbox.Approve)
    reject = runs(commands.inbox.Reject)
    answer = runs(commands.inbox.AnswerInWords)
    schedule = runs(commands.inbox.AddSchedule)
    allow = method(areas.items.allow)
    revoke = method(areas.items.revoke)
    digest = method(areas.briefing.digest)

    # Memory
    remember = method(areas.memory.remember)
    edit_entry = method(areas.memory.edit_entry)
    reindex = method(areas.memory.reindex)
    recall = runs(commands.memory.Recall)
    entries = runs(commands.memory.ListEntries)
    entry = runs(commands.memory.ReadEntry)
    entry_sources = runs(commands.memory.ListEntrySources)
    entry_versions = runs(commands.memory.ListEntryVersions)
    propose_memory = runs(commands.memory.ProposeMemory)
    keep_as_reference = runs(commands.memory.KeepAsReference)
    archive_entry = runs(commands.memory.ArchiveEntry)
    renew_entry = runs(commands.memory.RenewEntry)
    second_opinion = method(areas.opinions.second_opinion)

    # The ledger
    decision = runs(commands.ledger.ReadDecision)
    decisions = runs(commands.ledger.ListDecisions)
    binding = runs(commands.ledger.ListBinding)
    sources = runs(commands.ledger.ListSources)
    dissents = runs(commands.ledger.ListDissents)
    propose_decision = runs(commands.ledger.ProposeDecision)
    amend_decision = runs(commands.ledger.AmendDecision)
    supersede_decision = runs(commands.ledger.SupersedeDecision)
    propose_rule = runs(commands.ledger.ProposeRule)
    link_decision = runs(commands.ledger.LinkDecision)
    revalidate = runs(commands.ledger.RevalidateDecision)
    answer_dissent = runs(commands.ledger.AnswerDissent)
    review = runs(commands.ledger.RunReview)
    register_file = method(areas.ledger.register_file)
    register_document = method(areas.ledger.register_document)
    check_decisions = method(areas.ledger.check_decisions)
    decision_graph = method(areas.ledger.decision_graph)
    decision_records = method(areas.ledger.decision_records)

    # People
    people = runs(commands.people.ListPeople)
    profile = runs(commands.people.ReadProfile)
    guess_history = runs(commands.people.ListGuessVersions)
    prefer = runs(commands.people.Prefer)
    correct_guess = runs(commands.people.CorrectGuess)
    confirm_guess = runs(commands.people.ConfirmGuess)
    feedback = runs(commands.people.GiveFeedback)
    add_alias = runs(commands.people.AddAlias)
    link_person = runs(commands.people.LinkPerson)
    unlink_person = runs(commands.people.UnlinkPerson)
    disable_guess = method(areas.people.disable_guess)
    enable_guess = method(areas.people.enable_guess)
    import_people = method(areas.people.import_people)

    # Plans
    plan = method(areas.plans.plan)
    plans = runs(commands.plans.ListPlans)
    progress = runs(commands.plans.ReadPlan)
    gaps = runs(commands.plans.ListGaps)
    weak_points = runs(commands.plans.ListWeakPoints)
    need = runs(commands.plans.ReportNeed)
    drop_plan = runs(commands.plans.DropPlan)
    keep_plan = runs(commands.plans.KeepPlan)
    understanding = method(areas.understanding.understanding)

    # The owner's data
    forget = method(areas.ownership.forget)
    forget_person = method(areas.ownership.forget_person)
    forget_tenant = method(areas.ownership.forget_tenant)
    retract = method(areas.ownership.retract)
    export = method(areas.ownership.export)
    import_ = method(areas.ownership.import_)
    backup = method(areas.ownership.backup)

    aingest = twin(ingest)
    asubmit = twin(submit)
    asay = twin(say)
    aperceive = twin(perceive)
    areceive = twin(receive)
    atick = twin(tick)
    aagenda = twin(agenda)
    abrief = twin(brief)
    ainbox = twin(inbox)
    aapprove = twin(approve)
    areject = twin(reject)
    aanswer = twin(answer)
    aremember = twin(remember)
    apropose_memory = twin(propose_memory)
    arecall = twin(recall)
    asearch = twin(search)
    apropose_decision = twin(propose_decision)
    abinding = twin(binding)
    asecond_opinion = twin(second_opinion)
    aclose = twin(close)
