hooks:
  - id: h_user
    name: Make a user
    runtime: python
    file: hooks/user.py
    packageFile: hooks/requirements.txt
    timeout: 30s
    network: false
  - id: h_title
    name: Make a title
    runtime: bash
    file: hooks/title.sh
    timeout: 30s
