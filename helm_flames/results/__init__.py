"""Run folders read back as plain records, and what is computed from them."""
