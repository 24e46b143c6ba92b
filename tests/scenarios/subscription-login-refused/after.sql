ALTER ROLE depot NOREPLICATION;
SELECT pg_terminate_backend(pid) FROM pg_stat_replication;
INSERT INTO parcel VALUES (3, 'booked');
