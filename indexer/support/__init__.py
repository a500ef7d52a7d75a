"""Bounded memory and worker processes, for the other folders."""
