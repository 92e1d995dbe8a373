"""From a target to a plan, and the questions that follow it."""
