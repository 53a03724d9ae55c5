"""The making of a puzzle, in loops over integers that run alike as plain Python and compiled.

Small jobs run them as they are and never wait for a compiler. Both ways must give the same puzzle, so no value
here may reach 2**63, where Python's integers and the machine's part ways.
"""
