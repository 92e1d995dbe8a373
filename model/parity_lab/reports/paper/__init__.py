"""The paper, re-run, in words and pictures: its figures, their answers and its claims."""
