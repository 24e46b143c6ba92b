CREATE TABLE documents (id int PRIMARY KEY, body text);
SELECT format($$INSERT INTO documents VALUES (%s, repeat(md5('%1$s') || E' "line"\n', 26215))$$, n)
FROM generate_series(1, 30 * :scale) AS n \gexec
