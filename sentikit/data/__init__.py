"""Files and Python objects to a Dataset. Data passes through these steps once, in this order:

sources/    find the bytes: on the disk, in an archive, or by a download
formats/    turn one file or object into a RawTable of cells
layouts/    turn a folder or a set of splits into the RawTables of its training and test parts
schema/     decide which column is the text, the label and the id, and build the Dataset

`reading.py` runs the first three, and `loading.py` adds the last.
"""
