"""Chooses among the proposals. The words answer each question, or else `ties` does. Start with `puzzle`."""
