site_name: helm-flames
site_description: Measure how safe a language model is, and how far each figure can be trusted.
site_dir: docs_site
use_directory_urls: false  # So that the site also opens from a folder.
theme:
  name: material
  font: false  # No request leaves the site.
  features: [content.code.copy, navigation.footer, navigation.sections]
  palette:
    - {media: "(prefers-color-scheme: light)", scheme: default, primary: deep orange}
    - {media: "(prefers-color-scheme: dark)", scheme: slate, primary: deep orange}
markdown_extensions:
  - tables
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true
      slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}  # The anchors that GitHub makes.
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn
nav:
  - Start:
      - Overview: index.md
      - installing.md
      - tutorial.md
      - tutorial.zh.md
      - pass.md
  - Measuring:
      - benchmarks.md
      - models.md
      - project.md
      - apps.md
      - running.md
      - stress.md
      - custom.md
      - data.md
      - grading.md
      - helm.md
  - Judging:
      - judges.md
      - light-scorer.md
      - labels.md
  - Deciding:
      - results.md
      - gate.md
      - failures.md
      - reports.md
      - filing.md
      - filing.zh.md
      - leaderboard.md
  - Reference:
      - commands.md
      - files.md
      - stats.md
      - json.md
      - python.md
      - environment.md
      - errors.md
      - statistics.md
      - performance.md
      - development.md
