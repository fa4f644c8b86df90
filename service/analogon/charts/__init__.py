"""Charts as SVG text, for pages and reports. They have no script and no inline style: a style sheet colours them.

A chart is laid out for a width, but places things by percentages. So it stretches to fill a wider space, while its
letters and discs keep their size.
"""
