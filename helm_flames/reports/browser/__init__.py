"""The local web page of `browse`."""
