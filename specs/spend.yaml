# Each export restates a few days of spend, in parts. A day comes from the last export that has it.
table: spend
write: overwrite
snapshot: folder
partition_by: [day]
source:
  path: spend/*/*.csv
  format: csv
  ready_file: _SUCCESS
  thousands: ","
columns:
  - {name: day, type: date, required: true}
  - {name: campaign, type: string}
  - {name: cost, type: "decimal(12,2)", round: true}
