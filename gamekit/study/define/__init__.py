"""What is to be played and measured: matches, variants and measures."""
