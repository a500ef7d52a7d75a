"""The plain types that every part shares."""
