"""The data of each language, and the lists from it by which text is cut."""
