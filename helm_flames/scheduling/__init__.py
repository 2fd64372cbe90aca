"""Gets requests answered: retries, concurrency, replicas, the journal, batches, cost and vLLM servers."""
