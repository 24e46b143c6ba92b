-- What restoring the publisher from a backup leaves behind.
\connect :subscriber
ALTER SUBSCRIPTION shipping_sub DISABLE;
DO $$ BEGIN
    FOR attempt IN 1..100 LOOP
        BEGIN
            PERFORM pg_replication_origin_advance('pg_' || oid, 'FF/0') FROM pg_subscription;
            EXIT;
        EXCEPTION WHEN object_in_use THEN
            PERFORM pg_sleep(0.1);
        END;
    END LOOP;
END $$;
ALTER SUBSCRIPTION shipping_sub ENABLE;
\connect :publisher
INSERT INTO parcel VALUES (3, 'booked');
