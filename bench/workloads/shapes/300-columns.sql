SELECT format('CREATE TABLE wide (id int PRIMARY KEY, %s)',
              string_agg(format('c%s %s DEFAULT %s', n, (ARRAY['int', 'text', 'numeric'])[n % 3 + 1], n * 37), ', '))
FROM generate_series(1, 299) AS n \gexec
SELECT format('INSERT INTO wide (id) SELECT generate_series(%s, %s)', n * 100, n * 100 + 99)
FROM generate_series(1, 30 * :scale) AS n \gexec
