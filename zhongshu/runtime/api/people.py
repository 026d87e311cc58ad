"""People, and the hypotheses about them."""

from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any, get_args

from pydantic import TypeAdapter

from zhongshu.memory_store import context, journal
from zhongshu.memory_store.people import evidence_of
from zhongshu.memory_store.records import Tx, class_of
from zhongshu.policy.audience import may_see, narrowest
from zhongshu.policy.people import hypotheses, identity
from zhongshu.runtime.api.base import Area, Viewer
from zhongshu.state.actions import Action
from zhongshu.state.base import validating
from zhongshu.state.errors import InputError, NotFoundError, RefusedError
from zhongshu.state.facts import Name
from zhongshu.state.people import (
    Account,
    Feedback,
    Hypothesis,
    Listing,
    Person,
    Profile,
    Trait,
    WorkState,
    person_id,
)
from zhongshu.state.verdicts import Verdict

MAX_ROWS = 2000
MAX_WISH = 1000


class PeopleArea(Area):
    def people(self) -> list[Person]:
        """Everyone who has spoken or was imported, by name."""
        return sorted(self._list(Person, None, merged=False), key=lambda person: person.name.casefold())

    def profile(self, name: str, *, viewer: Viewer = None) -> Profile:
        """What is known and guessed of a person, found by name, alias or platform id.

        It is for the owner and that person, and holds only what the viewer may see.
        """
        tenant, viewers, sees, now = self.tenant, self._viewers(viewer), self._sees(viewer), self.now()
        with self._read() as tx:
            name = self._filed_as(tx, name)
            if not may_see(tenant, viewers, (name, *tenant.owners)):
                raise RefusedError("a profile is shown only to the owner and to the person that it describes")
            names = tenant.owners if tenant.is_owner(name) else (name,)
            person, evidence = tx.get(Person, person_id(name)), evidence_of(tx, name, now)
            traits = tx.find(Trait, person=name, active=True)
            guesses = hypotheses.standing(tx.find(Hypothesis, person=name), traits, evidence, now)
            states = [s for s in tx.find(WorkState, id=tuple(map(WorkState.id_of, names))) if s.text]
            accounts = tx.find(Account, person=names, active=True)
        return Profile(
            name=name,
            aliases=(*names[1:], *(person.aliases if person else ())),
            sender_ids=tuple(account.sender_id for account in accounts),
            title=person.title if person else None,
            team=person.team if person else None,
            manager=person.manager if person else None,
            work_state=max((s for s in states if sees(s.audience)), key=lambda s: s.at, default=None),
            confirmed=tuple(trait for trait in traits if sees(trait.audience)),
            guesses=tuple(
                guess
                for guess in guesses
                if sees(guess.audience) and all(trait.claim != guess.claim for trait in traits)
            ),
            evidence=tuple(each for each in evidence if sees(each.audience)),
        )

    def _filed_as(self, tx: Tx, name: str) -> str:
        tenant, known = self.env.tenant_in(tx), context.known_names(tx)
        account = tx.get(Account, Account.id_of(name))
        name = account.person if account and account.active else name.lstrip("@")
        if name.casefold() not in known and not tenant.is_owner(name):
            raise NotFoundError(f"nobody is known as {name!r} in the tenant {tenant.name!r}")
        return identity.filed_as(tenant, known, name)

    def prefer(self, name: str, text: str) -> Verdict:
        """State how a person wants to be messaged, in words such as "no messages before 10"."""
        with self._read() as tx:
            name = self._filed_as(tx, name)
        return self._order("profile.tell", person=name, text=_wish(text), audience=self._between(name))

    def guess_history(self, guess: str, *, viewer: Viewer = None) -> list[Hypothesis]:
        """Each version of a hypothesis as it was stored, oldest first."""
        present, sees = self._get(Hypothesis, guess, viewer), self._sees(viewer)
        with self._read() as tx:
            earlier = [
                Hypothesis.model_validate(c.before) for c in journal.find(tx, record=present.id) if c.before
            ]
        return [version for version in (*earlier, present) if sees(version.audience)]

    def correct_guess(self, guess: str, text: str | None = None) -> Verdict:
        """Dispute a guess or a confirmed line; `text` says what holds instead. It is new evidence."""
        return self._order("profile.correct", self._belief(guess), text=text and _wish(text))

    def disable_guess(self, guess: str) -> Verdict:
        return self._order("profile.switch", self._belief(guess), state="disabled")

    def enable_guess(self, guess: str) -> Verdict:
        return self._order("profile.switch", self._belief(guess), state="guess")

    def confirm_guess(self, guess: str) -> Verdict:
        """The owner's call confirms it. The person's own call asks the owner."""
        return self._order("profile.confirm", self._belief(guess))

    def _belief(self, record_id: str) -> str:
        cls: type[Trait | Hypothesis] = Trait if class_of(record_id) is Trait else Hypothesis
        return self._get(cls, record_id).id

    def feedback(self, action_id: str, kind: str) -> Verdict:
        """Say what became of a message: it was read, ignored, muted, adopted or rebutted."""
        if kind not in get_args(Feedback):
            raise InputError(f"feedback is one of {', '.join(get_args(Feedback))}, not {kind!r}")
        action = self._need(Action, action_id)
        audience = narrowest(self.tenant, (self._between(action.to), action.audience))
        return self._order("person.feedback", action=action.id, feedback=kind, audience=audience)

    def _between(self, name: str) -> tuple[str, ...]:
        """The order itself is a Fact, which the rest of the team has no business reading."""
        return (name, *self.tenant.owners[:1])

    def add_alias(self, name: str, alias: str) -> Person:
        return self._written(Person, self._order("person.alias", person=name, alias=_name(alias)))

    def link_person(self, name: str, other: str) -> Person:
        """Say that `other`, a platform id or another known person, is the person `name`."""
        return self._written(Person, self._order("person.link", person=name, other=_name(other)))

    def unlink_person(self, other: str) -> Person:
        """Take a platform id, an alias or a linked name away from whoever has it."""
        return self._written(Person, self._order("person.unlink", other=_name(other)))

    def import_people(self, rows: Iterable[Mapping[str, Any]]) -> list[Person]:
        """Take in an organisation's list, whole or not at all. It outranks every other source.

        A row has `name`, and may have `sender_ids`, `aliases`, `title`, `team` and `manager`.
        """
        self._only_owner("import people")
        listings = [_listing(number, row) for number, row in enumerate(islice(rows, MAX_ROWS + 1), 1)]
        if not 0 < len(listings) <= MAX_ROWS:
            raise InputError(f"a list takes 1 to {MAX_ROWS} rows; import a longer one in parts")
        identity.check_distinct(listings)
        listed = [row.model_dump(exclude_defaults=True) for row in listings]
        verdict = self._order("person.import", rows=listed, audience=self.tenant.owners[:1])
        with self._read() as tx:
            return [tx.need(Person, outcome.record or "") for outcome in verdict.outcomes]


def _listing(number: int, row: Mapping[str, Any]) -> Listing:
    with validating(f"row {number}: "):
        return Listing.model_validate(row)


def _name(text: str) -> str:
    with validating(f"{text!r:.40} is no name or id: "):
        return str(TypeAdapter(Name).validate_python(text))


def _wish(text: str) -> str:
    if not 0 < len(text.strip()) <= MAX_WISH:
        raise InputError(f"a preference takes 1 to {MAX_WISH} characters")
    return text.strip()
