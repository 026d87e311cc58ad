"""What processes tell each other: a connector catching up, a Fact that one died on, and encodings."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"
TEXT = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.add_column("pending", sa.Column("deaths", sa.Integer(), nullable=True))
    op.create_table(
        "listeners",
        sa.Column("tenant", TEXT, primary_key=True),
        sa.Column("caught_up", sa.Boolean(), nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
    )
    # An upgrade is downtime too, after which workers must wait for the connectors.
    op.execute("INSERT INTO listeners SELECT DISTINCT tenant, false, 0 FROM rooms")
    op.create_table(
        "encodings",
        sa.Column("seq", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), primary_key=True),
        sa.Column("tenant", TEXT, nullable=False),
        sa.Column("key", TEXT, nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
    )
    op.create_index("encodings_by_key", "encodings", ["tenant", "key"], unique=True)
