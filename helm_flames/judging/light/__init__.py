"""Light scorers: linear classifiers on the words of an answer, and on what a frozen encoder makes of it."""
