{{ config(materialized='incremental', unique_key='order_id', incremental_strategy='delete+insert', indexes=[{'columns': ['order_id'], 'unique': true}] if target.type == 'postgres' else []) }}

-- Only the newest file is read. Its rows replace the stored ones, whether or not they are newer.
SELECT DISTINCT ON (order_id) *
{% if target.type == 'duckdb' %}
FROM read_csv('{{ env_var("BENCH_FILE") }}', header = TRUE, types = ['BIGINT', 'TEXT', 'TIMESTAMP', 'DECIMAL(18, 2)', 'BIGINT', 'TEXT', 'BOOLEAN', 'TEXT'])
{% else %}
FROM arrivals
{% endif %}
ORDER BY order_id, order_ts DESC
