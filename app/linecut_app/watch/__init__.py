"""Keeps a cut and its report current while takes land."""
