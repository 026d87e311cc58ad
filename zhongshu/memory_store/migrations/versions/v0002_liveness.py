"""What processes tell each other: a connector that is catching up, and a Fact that one died on."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("pending", sa.Column("deaths", sa.Integer(), nullable=True))
    op.create_table(
        "listeners",
        sa.Column("tenant", sa.Text().with_variant(sa.Text(collation="C"), "postgresql"), primary_key=True),
        sa.Column("caught_up", sa.Boolean(), nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
    )
    # An upgrade is downtime too, after which workers must wait for the connectors.
    op.execute("INSERT INTO listeners SELECT DISTINCT tenant, false, 0 FROM rooms")
