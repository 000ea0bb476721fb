"""Online linear classifiers."""
