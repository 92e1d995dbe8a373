"""Questions asked of the model, answered in numbers. `reports.sentences` puts the answers into words."""
