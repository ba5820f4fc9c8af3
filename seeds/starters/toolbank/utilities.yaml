type: toolbank
name: utilities
description: Arithmetic, dates, text and JSON.
tools:
  - math.eval
  - time.now
  - time.add
  - time.between
  - text.count
  - text.find
  - text.replace
  - text.convert
  - json.get
  - json.format
  - json.check
