BEGIN;
INSERT INTO note VALUES ('held');
PREPARE TRANSACTION 'half done';
INSERT INTO item VALUES (11, 'x', 0); SELECT pg_switch_wal();
INSERT INTO item VALUES (12, 'x', 0); SELECT pg_switch_wal();
INSERT INTO item VALUES (13, 'x', 0); SELECT pg_switch_wal();
INSERT INTO item VALUES (14, 'x', 0); SELECT pg_switch_wal();
INSERT INTO item VALUES (15, 'x', 0);
CHECKPOINT;
