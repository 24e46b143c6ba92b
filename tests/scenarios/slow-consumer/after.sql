-- More than the sockets' buffers hold.
INSERT INTO item SELECT n, repeat(md5(n::text), 30), 0 FROM generate_series(100, 30000) n;
INSERT INTO item VALUES (11, 'x', 0); SELECT pg_switch_wal();
INSERT INTO item VALUES (12, 'x', 0); SELECT pg_switch_wal();
INSERT INTO item VALUES (13, 'x', 0); SELECT pg_switch_wal();
INSERT INTO item VALUES (14, 'x', 0); SELECT pg_switch_wal();
INSERT INTO item VALUES (15, 'x', 0);
