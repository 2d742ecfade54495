"""Games whose referee is a program that speaks START/STOP frames."""
