#!/bin/bash
echo "TITLE=Ideas of ${EMAIL%@*}" > /tmp/agent-qa.env
