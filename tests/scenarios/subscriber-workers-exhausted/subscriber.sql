ALTER SYSTEM SET max_sync_workers_per_subscription = 0;
SELECT pg_reload_conf(), pg_sleep(0.5);
CREATE TABLE parcel (id integer PRIMARY KEY, status text NOT NULL);
CREATE SUBSCRIPTION shipping_sub CONNECTION :'publisher' PUBLICATION shipping;
