# A CRM's webhook, which sends only the fields that changed.
table: contacts
description: A contact, filled in from all its updates.
source: {path: contacts/*.jsonl}
columns:
  - {name: id, type: integer}
  - {name: seq, type: integer, required: true}
  - {name: stage, type: string, default: lead}
  - {name: city, type: string}
business_key: [id]
order_by: [seq]
updates: partial
delete_when: {field: event, in: [deleted]}
skip_when: {field: event, in: [ping]}
