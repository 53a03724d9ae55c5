"""Printable pages: one layout, drawn as SVG, HTML or PDF."""
