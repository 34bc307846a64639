name: Native controls keep their state
steps:
  - Tap "Views"
  - Tap "Controls"
  - Tap "1. Light Theme"
  - Type "Grüße 中文" into "hint text"
  - Verify "Grüße 中文" is visible
  - Check "Checkbox 1"
  - Tap "RadioButton 2"
  - Verify "Checkbox 1" is checked
  - Verify "RadioButton 2" is checked
  - Verify "Checkbox 2" is not checked
