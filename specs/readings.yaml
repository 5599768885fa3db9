# Gateways send a reading again until it is acknowledged, so the same one comes in several files.
table: readings
source:
  path: readings/site=*/*.csv
  format: csv
  delimiter: ";"
  decimal: ","
  timezone: Europe/Berlin
columns:
  - {name: site, type: string, from_path: site}
  - {name: sensor, type: string}
  - {name: channel, type: integer, required: false} # NULL for a sensor with only one
  - {name: measured_at, type: timestamptz, format: "%d.%m.%Y %H:%M"}
  - {name: celsius, type: float, min: -90, max: 60}
business_key: [site, sensor, channel, measured_at]
cluster_by: [measured_at]
silence: [no-order-by]
