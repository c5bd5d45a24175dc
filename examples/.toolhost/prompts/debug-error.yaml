description: Asks for the cause of an error, with the log and the configuration attached.
arguments:
  - {name: error, required: true, description: The error message.}
  - {name: log, default: app, description: Which log to attach.}
messages:
  - text: |
      Find the cause of this error and propose a fix. The log and the configuration follow.

      {{error}}
  - resource: logs:///{{log}}
    optional: true
  - resource: config://app
