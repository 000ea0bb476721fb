"""Data in, Plotly figures out.

Figures are Plotly's plain dicts: `plotly.graph_objects.Figure` accepts them, but building them
through it would take longer than the learning does.
"""
