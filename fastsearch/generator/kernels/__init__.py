"""The making of a puzzle, in loops over integers that run alike as plain Python and compiled.

Small jobs run them as they are and never load numba. Both ways must give the same puzzle, so no value
here may reach 2**63, where Python's integers and the machine's part ways. `+ 0` widens an item of
an array, so that the function it is passed to is compiled once.
"""
