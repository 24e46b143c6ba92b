SELECT format('CREATE TABLE t%s (id int, note text)', n) FROM generate_series(1, 500 * :scale) AS n \gexec
SELECT format($$INSERT INTO t%s SELECT n, md5(n::text) FROM generate_series(1, 50) AS n$$, n)
FROM generate_series(1, 2) AS round, generate_series(1, 500 * :scale) AS n \gexec
