"""Which run is better: statistics, the leaderboard and the dashboard."""
