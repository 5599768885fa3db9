# The awkward one: reserved words, quotes, and text that other tools would take for a template.
table: order
description: |
  It's $$ */ {{ x }} ${y} &z <% w %>
  ; DROP TABLE x; --
source:
  path: awkward/*.csv
  format: csv
  null_if: ["n'a", '\']
columns:
  - {name: select, type: integer}
  - {name: user, type: string, from: "Buyer's \"Name\""}
  - {name: offset, type: string, from: Größe (cm)}
  - {name: at, type: date}
  - {name: at_text, type: string, from: "{{ at }}"}
business_key: [select]
order_by: [at]
checksum_columns: [user, offset, at_text]
silence: [partial-checksum]
