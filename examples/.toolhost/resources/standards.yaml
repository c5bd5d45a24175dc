uri: project://standards
description: The rules that code in this project follows.
mimeType: text/markdown
text: |
  # Coding standards

  - Keep money in whole cents.
  - Bind every value in SQL.
  - An error message says what to do next.
  - A fix comes with a test that failed before it.
