"""Fast play: bitboards, the players' searches, and the engine that hands them the rules as data."""
