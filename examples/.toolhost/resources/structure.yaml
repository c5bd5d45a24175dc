uri: project://structure
description: The project's files, as a tree.
directory: .
depth: 3
exclude: [.toolhost]
