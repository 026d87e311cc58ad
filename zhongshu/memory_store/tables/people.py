"""People, and what is known of them."""

from zhongshu.memory_store.columns import record_table
from zhongshu.state.people import Evidence, Person, WorkState

people = record_table(Person, "people")
work_states = record_table(WorkState, "work_states")
evidence = record_table(Evidence, "evidence", "person")
