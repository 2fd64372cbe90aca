"""Pages for people: regulation reports, the leaderboard and the review page."""
