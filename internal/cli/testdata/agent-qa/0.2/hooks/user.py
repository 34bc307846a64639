with open("/tmp/agent-qa.env", "w") as outputs:
    outputs.write("EMAIL=bo@example.com\n")
