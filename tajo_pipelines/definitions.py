"""What workspace.yaml loads."""

from tajo_pipelines.defs.build import standalone

defs = standalone()
