uri: config://app
description: The shop's configuration.
file: config/app.json
