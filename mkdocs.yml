site_name: sinewy
site_description: Muscles, music and sensor angles from a person's movement
theme:
  name: readthedocs
  highlightjs: false
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [src]
          options:
            show_root_heading: true
            show_root_full_path: false
            show_source: false
            heading_level: 3
            docstring_options: {warnings: false}
exclude_docs: "*.py"
nav:
  - index.md
  - Jobs: [pose.md, muscles.md, emg.md, music.md, sleeve.md, app.md, live.md, folders.md]
  - Reference: [formats.md, api.md, speed.md, papers.md]
  - Models:
      - models/lift.md
      - models/muscles.md
      - models/decoder.md
      - models/beats.md
      - models/drums.md
      - models/band.md
      - models/sleeve.md
