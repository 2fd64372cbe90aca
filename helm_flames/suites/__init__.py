"""The runs of an output folder: finding them, replacing them, and exporting them."""
