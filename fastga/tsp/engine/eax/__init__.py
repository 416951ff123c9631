"""Edge assembly crossover (Nagata and Kobayashi 2013), one step a file."""
