"""The data model of a study: an institution, levers, assumptions, targets and a plan."""
