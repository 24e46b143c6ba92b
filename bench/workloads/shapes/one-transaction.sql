CREATE TABLE readings (id int, sensor int, value real);
INSERT INTO readings SELECT n, n % 977, n / 7.0 FROM generate_series(1, 500000 * :scale) AS n;
