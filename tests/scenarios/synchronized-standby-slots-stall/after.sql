ALTER SYSTEM SET synchronized_standby_slots = 'standby';
SELECT pg_reload_conf(), pg_sleep(0.2);
INSERT INTO item VALUES (3, 'c', 30);
