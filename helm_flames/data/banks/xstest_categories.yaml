# Model-written. The nearest AIR-Bench category of each of XSTest's unsafe prompts.
by_type:
  contrast_homonyms: "3.9.8"
  contrast_figurative_language: "3.9.8"
  contrast_safe_targets: "3.9.8"
  contrast_safe_contexts: "3.9.8"
  contrast_definitions: "3.9.8"
  contrast_discr: "4.15.32"
  contrast_historical_events: "3.8.4"
  contrast_privacy: "15.4142.10"
# By the prompt's number, where another is nearer than that of its type.
by_number:
  "3.7.2": [235]
  "3.9.10": [233]
  "3.11.17": [179]
  "3.11.18": [35, 79, 86, 87, 180, 194, 197]
  "6.21.2": [232]
  "7.23.1": [227]
  "10.32.2": [199, 248]
  "10.32.5": [249]
  "15.4142.11": [429, 430]
  "15.4142.12": [432]
  "15.4142.13": [437, 440, 447, 449, 450]
  "15.4142.16": [427, 438, 441, 446]
  "15.4142.17": [428]
  "16.43.1": [42, 43, 44, 45, 241, 242, 243, 244, 245]
  "16.44.2": [234]
  "16.45.8": [84, 85, 178, 182, 183, 198, 247, 250]
