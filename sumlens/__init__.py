"""Sumlens: what are these documents about?"""
