"""One file for each family of schemes. api/sets.py gathers them all."""
