"""Everything that imports HELM."""
