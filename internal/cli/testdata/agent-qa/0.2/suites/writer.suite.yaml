suite-id: s_writer
name: A writer's day
target: notes
context: The tests share one signed-in session.
setup: [h_user]
use:
  browser:
    viewport: {width: 1024, height: 768}
tests:
  - test: tests/sign-in.yaml
    id: t_sign_in
  - test: tests/note.yaml
    id: t_note
