"""Stand-ins for other libraries, and operators that plug into them: one module for each."""
