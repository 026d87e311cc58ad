"""People, what is known of them, and what the owner has yet to be told."""

import sqlalchemy as sa

from zhongshu.memory_store.columns import Moment, column, metadata, record_table
from zhongshu.state.people import Account, Evidence, Hypothesis, Person, Trait, WorkState
from zhongshu.state.profiles import Statement

people = record_table(Person, "people")
# Nearly all of a host's people are its users, and the few whom everyone knows are read for each message.
# The migration limits the index to those. Saying so here would load PostgreSQL's dialect for every command.
sa.Index("people_known_to_all", people.c.tenant, people.c.name)
accounts = record_table(Account, "accounts", "person")
work_states = record_table(WorkState, "work_states")
evidence = record_table(Evidence, "evidence", "person", "action")
hypotheses = record_table(Hypothesis, "hypotheses", "person")
traits = record_table(Trait, "traits", "person")
statements = record_table(Statement, "statements", "person")

# These two hold ids and no words, so erasure has nothing to find in them.
mentions = sa.Table(
    "mentions",
    metadata,
    column("tenant", key=True),
    column("subject", key=True),
    column("news"),
    column("live", sa.Boolean),
    column("due", Moment),
    sa.Index("mentions_by_due", "tenant", "live", "due"),
)
interruptions = sa.Table(
    "interruptions",
    metadata,
    column("tenant", key=True),
    column("card", key=True),
    column("action"),
    column("live", sa.Boolean),
    column("day", sa.Date),
    sa.Index("interruptions_by_day", "tenant", "day", "live"),
)
