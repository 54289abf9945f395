"""The workbench's figures.

The table's own words go into listings, axes, keys and tips, which are all drawn as text. In a
sentence stars would mean bold, so they get there only through `remarks.unstarred`.
"""
