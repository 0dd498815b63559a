"""Pure functions from tables to Altair charts.

Channels are given as classes, as in `alt.X2("high:Q")`: Altair takes 10 ms over a bare string.
"""
