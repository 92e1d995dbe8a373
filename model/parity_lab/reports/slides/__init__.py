"""The PowerPoint file."""
