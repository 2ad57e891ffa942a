"""What the widgets share. Nothing here is imported by users directly."""
