"""Requests to any model: clients, outcomes, retries, the journal and vLLM."""
