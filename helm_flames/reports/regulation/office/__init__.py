"""A report as a Word document and as a workbook. Both are made from report.json, as its page is."""
