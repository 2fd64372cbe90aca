"""Single answers: which fail, and which a user means."""
