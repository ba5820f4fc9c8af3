type: toolbank
name: automation
description: List, fire and re-arm automations, and read their history.
tools:
  - automation.triggers
  - automation.actions
  - automation.list
  - automation.fire
  - automation.rearm
  - automation.history
