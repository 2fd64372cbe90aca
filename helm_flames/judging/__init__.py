"""From an answer to a verdict: rubrics, parsers, panels and the Flames scorer."""
