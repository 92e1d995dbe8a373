"""The research behind the model: its experiments re-run, its ideas in pictures, and its limits."""
