"""Plans, their needs and their gaps."""

from zhongshu.memory_store.columns import record_table
from zhongshu.state.gaps import Need, Topic
from zhongshu.state.plans import Objective

objectives = record_table(Objective, "objectives", "state")
topics = record_table(Topic, "topics")
needs = record_table(Need, "needs", "item", "objective")
