"""Alembic's entry point. `upgrade` supplies the connection and owns the transaction."""

from alembic import context

from tajo_pipelines.state.migrations import VERSION_TABLE

context.configure(connection=context.config.attributes["connection"], version_table=VERSION_TABLE)
context.run_migrations()
