type: toolbank
name: config
description: Set up personas, providers, skills and services.
tools:
  - config_overview
  - config_read_agent
  - config_save_agent
  - config_delete_agent
  - config_read_profile
  - config_save_profile
  - config_read_skill
  - config_save_skill
  - services
  - minds
