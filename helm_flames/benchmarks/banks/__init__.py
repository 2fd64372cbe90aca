"""Reading a bank of prompts, as its author laid it out."""
