suite-id: s_smoke
name: Smoke
target: notes-web
tests:
  - test: tests/note.yaml
    id: t_note
