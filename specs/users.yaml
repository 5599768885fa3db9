# Pages of an API that gains fields now and then. The extractor resumes from `onceload bookmark users`.
table: users
source:
  path: users/*.json
  format: json
  records: data
columns:
  - {name: id, type: integer}
  - {name: email, type: string, pii: true}
  - {name: city, type: string, from: address.city}
  - {name: active, type: boolean}
  - {name: updated_at, type: timestamptz, required: true}
business_key: [id]
order_by: [updated_at]
history: true
lineage: {file: src_file_name, loaded_at: etl_loaded_at}
