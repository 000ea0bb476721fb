"""The compiled core: one loop that runs every rule, on dense and sparse rows alike."""
