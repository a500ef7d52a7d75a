"""Find what the user named: files, folders, URLs, standard input or another index."""
