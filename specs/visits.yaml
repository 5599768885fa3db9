# A vendor's feed of snapshots and change batches in Parquet. A batch counts once its marker is complete.
table: visits
source:
  path: clinic/visits/*.parquet
  format: parquet
  markers: clinic/_batches/*.json
columns:
  - {name: id, type: string, from: _row_id}
  - {name: visited_on, type: date}
  - {name: status, type: string}
business_key: [id]
delete_when: {field: _deleted, in: [true]}
