# Written by Tuskscope for a sandbox, and replaced at each start.
pgsql:
  host: "127.0.0.1"
  dbname: "shop"
  user: "ada"
  password: "sample"
  port: 54321
