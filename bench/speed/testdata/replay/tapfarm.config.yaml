workspace: {testMatch: [goal.yaml]}
registry:
  llms: [{name: script, provider: plugin, command: [sh, ./model.sh]}]
