"""What customers talk about: clauses, the topics that they mention, and the opinion of each."""
