name: FirstLines
description: Shows the first lines of a text file.
parameters:
  file: {type: string, required: true, description: The file to show.}
  count: {type: integer, minimum: 1, default: 10, description: How many lines.}
command: [head, -n, "{{count}}", --, "{{file}}"]
reads: [file] # so that Read rules and the project's boundary apply to it
permission: allow
enabledWhen: {program: head}
maxResultSizeChars: 20000
timeout: 10s
annotations: {readOnlyHint: true}
