\connect :subscriber
ALTER SUBSCRIPTION shipping_sub SET PUBLICATION shipping, billing WITH (refresh = false);
\connect :publisher
INSERT INTO parcel VALUES (3, 'booked');
