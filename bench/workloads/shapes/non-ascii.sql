CREATE TABLE posts (id int, title text, body text);
SELECT format($$INSERT INTO posts SELECT n, 'Größe № ' || n, repeat('論理レプリケーション 🐘 Привет, ', 4)
                FROM generate_series(%s, %s) AS n$$, n * 1000, n * 1000 + 999)
FROM generate_series(1, 60 * :scale) AS n \gexec
