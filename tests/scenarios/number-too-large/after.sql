INSERT INTO item SELECT n, 'x', n * 100 FROM generate_series(3, 400) n;
