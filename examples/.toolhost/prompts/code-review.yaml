description: Asks for a review of some code.
arguments:
  - {name: code, required: true, description: The code to review.}
  - name: language
    description: Its programming language.
    suggestions: [Java, JavaScript, Python, SQL]
  - name: focus
    description: What matters most.
    suggestions: [correctness, performance, readability, security]
text: |
  Review this {{#language}}{{language}} {{/language}}code.
  {{#focus}}
  Concentrate on {{focus}}.
  {{/focus}}
  List each problem with its line and a fix, the most serious first.

  {{code}}
