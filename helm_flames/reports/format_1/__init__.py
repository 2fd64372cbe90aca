"""The formulas and rules of report format 1, frozen so that folders of that format still verify.

Nothing here may change its results, or be used for a new report. It repeats live code on purpose.
"""
