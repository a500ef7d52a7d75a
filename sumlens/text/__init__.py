"""What the views share: the evidence that they read, and ways to tell what is in it."""
