# AWS DMS's full load and its changes. Only the changes have an Op field, and they win a tie.
table: staff
description: An employee, as the source database last had them.
columns:
  - {name: id, type: integer, identifies: employee}
  - {name: team, type: string}
  - {name: changed_at, type: timestamp, required: true}
business_key: [id]
order_by: [changed_at]
sources:
  - name: full_load
    path: staff/LOAD*.csv
  - name: changes
    path: staff/2*.csv
    delete_when: {field: op, in: [D]}
tests:
  - name: a change beats the full load of the same moment
    given:
      staff/LOAD00000001.csv: |
        changed_at,id,team
        2025-11-20 09:00:00,1,sales
      staff/20251120-090100000.csv: |
        Op,changed_at,id,team
        U,2025-11-20 09:00:00,1,support
    expect: |
      id,team
      1,support
