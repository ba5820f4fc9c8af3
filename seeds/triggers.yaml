# What can fire an automation. Each is bound by its type to a row of
# capabilities/automation/triggers/trigger.c. `blank` fits `props`, and `event` names what the
# actions are given.
triggers:
  - type: interval
    title: Interval
    description: At a fixed pace, counted from when the automation was first saved.
    runtimes: [server, client]
    event: [time]
    blank: {every: 1h}
    props:
      type: object
      required: [every]
      additionalProperties: false
      properties:
        every: {type: [string, number], description: "Such as 30s, 5m, 1h30m or 2d, or seconds."}

  - type: cron
    title: Cron
    description: At set local times.
    runtimes: [server, client]
    event: [time]
    blank: {schedule: 0 9 * * mon-fri}
    props:
      type: object
      required: [schedule]
      additionalProperties: false
      properties:
        schedule:
          type: string
          maxLength: 512
          description: Minute, hour, day, month and weekday; or a word such as @daily.

  - type: file
    title: File change
    description: When a file, or one inside a folder, is made, changed or deleted.
    runtimes: [server, client]
    event: [path, change, paths, count]
    blank: {path: ~/inbox}
    props:
      type: object
      required: [path]
      additionalProperties: false
      properties:
        path:
          type: string
          format: line
          maxLength: 4000
          description: From / or ~. It need not exist yet.
        glob: {type: string, format: line, description: "In a folder, only names such as *.md."}
        debounce:
          type: number
          minimum: 0.01
          maximum: 3600
          description: Seconds of quiet to wait for. Empty means 0.2.

  - type: webhook
    title: Webhook
    description: When an app posts to /hooks/NAME.
    runtimes: [server]
    event: [app, body, query]
    blank: {app: ci}
    props:
      type: object
      required: [app]
      additionalProperties: false
      properties:
        app: {type: string, description: The one app whose keys may call it.}

  - type: run
    title: Run finished
    description: When a run ends, in any process.
    runtimes: [server, client]
    event: [id, kind, status, title, caller, persona, model, project]
    blank: {status: failed}
    props:
      type: object
      additionalProperties: false
      properties:
        status:
          type: string
          enum: [done, failed, cancelled, interrupted]
          description: Only those that ended so.
        kind:
          type: string
          enum: [turn, trial, coding, call, served, firing]
          description: Only those of this kind.
        persona: {type: string, description: Only this persona's.}
        project: {type: string, description: Only those in this project.}

  - type: watch
    title: Watch turned red
    description: When a watch turns red.
    runtimes: [server, client]
    event: [watch, metric, value]
    blank: {}
    props:
      type: object
      additionalProperties: false
      properties:
        watch: {type: string, description: Empty means any.}

  - type: marker
    title: Marker
    description: When the mark tool sets a marker of this kind, which this declares.
    runtimes: [server, client]
    event: [kind, note, by]
    blank: {kind: deployed}
    props:
      type: object
      required: [kind]
      additionalProperties: false
      properties:
        kind: {type: string, format: line, minLength: 1, maxLength: 64, description: Its name.}

  - type: panel
    title: Panel opened
    description: When a panel of the HUD opens.
    runtimes: [client]
    event: [panel]
    blank: {panel: runs}
    props:
      type: object
      required: [panel]
      additionalProperties: false
      properties:
        panel: {type: string, format: line, minLength: 1, description: Its name.}

  - type: key
    title: Key
    description: When a key that has no other use is pressed in the HUD.
    runtimes: [client]
    event: [key]
    blank: {key: f12}
    props:
      type: object
      required: [key]
      additionalProperties: false
      properties:
        key: {type: string, format: line, minLength: 1, description: Such as f12 or alt+g.}

  - type: phrase
    title: Phrase
    description: When a message sent from the composer has these words, in any case.
    runtimes: [client]
    event: [text]
    blank: {phrase: ship it}
    props:
      type: object
      required: [phrase]
      additionalProperties: false
      properties:
        phrase: {type: string, format: line, minLength: 1, maxLength: 200, description: The words.}
