"""The parts of the Your institution page."""
