"""Turn rows and records into documents: find their header, their columns and their dates."""
