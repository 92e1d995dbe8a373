"""The charts that compare a study's scenarios."""
