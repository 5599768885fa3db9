bench:
  target: duckdb
  outputs:
    duckdb: {type: duckdb, path: "{{ env_var('BENCH_DATABASE') }}"}
    postgres:
      type: postgres
      host: 127.0.0.1
      port: "{{ env_var('BENCH_PORT') | int }}"
      user: "{{ env_var('BENCH_USER') }}"
      password: "{{ env_var('BENCH_PASSWORD') }}"
      dbname: "{{ env_var('BENCH_DATABASE') }}"
      schema: public
