"""What every other package stands on. Nothing here is imported by users directly."""
