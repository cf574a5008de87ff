"""Give the user's file back, with a model's answers in it."""
