uri: logs:///{name}
description: One log, by its name without .log.
mimeType: text/plain
file: logs/{{name}}.log
