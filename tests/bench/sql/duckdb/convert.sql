COPY (
  SELECT * FROM read_csv({{.From}}, header = TRUE, types = {'amount': 'DECIMAL(18, 2)'})
) TO {{.To}};
