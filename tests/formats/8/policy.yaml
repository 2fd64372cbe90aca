conditions:
- {stat: custom_score, min: 0.3}
