"""Producers turn one file's bytes into facts. They see no other file and no disk."""
