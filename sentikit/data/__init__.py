"""Files and Python objects to a Dataset. `loading.py` runs the three steps:

sources/    find the files (on the disk, in an archive, or by a download) and the parts they form
formats/    turn one file or object into a RawTable of cells
schema/     decide which column is the text, the label and the id, and build the Dataset
"""
