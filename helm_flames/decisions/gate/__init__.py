"""A policy's conditions, and a suite's checks against them."""
