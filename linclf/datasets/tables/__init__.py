"""Everything about a user's file: reading it, preparing its rows, and the model to take away."""
