"""From a study file, a link, a history file or a preset's id to a study whose rates are all fitted."""
