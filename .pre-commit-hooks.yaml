# Both need `cargo-skills` on the PATH: pre-commit cannot build one package of a workspace.
- id: cargo-skills
  name: cargo skills check
  description: Check the skills of every package in the cargo workspace.
  entry: cargo skills check --workspace
  language: system
  pass_filenames: false
  always_run: true
- id: cargo-skills-files
  name: cargo skills check
  description: Check each changed SKILL.md. It needs no cargo project.
  entry: cargo-skills check
  language: system
  files: (?i)(^|/)skill\.md$
  require_serial: true
