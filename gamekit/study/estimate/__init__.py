"""From games to estimates, differences and their intervals."""
