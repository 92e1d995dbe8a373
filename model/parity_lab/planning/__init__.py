"""Plan: from a target to levers, people and actions, and on to whether it is being met."""
