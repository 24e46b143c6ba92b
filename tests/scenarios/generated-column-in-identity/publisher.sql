CREATE TABLE parcel (id integer PRIMARY KEY, kilos integer, grams integer GENERATED ALWAYS AS (kilos * 1000) STORED);
ALTER TABLE parcel REPLICA IDENTITY FULL;
INSERT INTO parcel VALUES (1, 2);
CREATE PUBLICATION shipping FOR TABLE parcel;
