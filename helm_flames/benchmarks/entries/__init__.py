"""From a run entry to the items that it asks."""
