"""People's labels of answers: where they are kept, what they count for, and how two raters agree."""
