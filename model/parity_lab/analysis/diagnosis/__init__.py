"""Where does this institution lose people? Answered from its own figures, with no simulation."""
