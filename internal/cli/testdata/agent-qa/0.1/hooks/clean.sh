#!/bin/bash
test "$TITLE" = "Quarterly plan"
