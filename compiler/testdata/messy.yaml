table: messy
source: {path: "in/**/*.csv"}
columns:
  - {name: id, type: binary}
  - {name: mail, type: string, clean: [trim, lower]}
  - {name: size, type: string, clean: [upper, {map: {S: small, X: null}}], accepted: [small], on_invalid: blank, default: small}
  - {name: amount, type: "decimal(10,2)", clean: [{strip: "$€"}, accounting], null_if: ["", n/a], on_invalid: blank}
  - {name: price, type: "decimal(10,2)", format: unscaled_base64}
  - {name: body, type: binary, format: base64}
  - {name: opens, type: time, format: "%I:%M %p"}
  - {name: born, type: date, format: "%d/%m/%y", first_year: 1930}
  - {name: seen, type: timestamp, concat: [day, clock]}
  - {name: sent, type: timestamptz, format: epoch_ns}
  - {name: due, type: date, format: excel_days}
  - {name: shop, type: string, from_path: shop}
business_key: id
order_by: seen
delete_when: {field: deleted_at, present: true}
