# Changes to code are what make memories stale, and pre-commit leaves deleted files out of the
# list that it passes. So both hooks take no file names, and always run.
- id: memvet
  name: memvet
  description: Fail if this commit makes an assistant's memory wrong.
  entry: memvet check --base HEAD
  language: python
  pass_filenames: false
  always_run: true

- id: memvet-all
  name: memvet (every memory)
  description: Fail while the code contradicts any of an assistant's memories.
  entry: memvet check
  language: python
  pass_filenames: false
  always_run: true
