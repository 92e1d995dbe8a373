"""How does a scenario differ from the baseline, and can that be trusted?"""
