CREATE TABLE parcel (id integer PRIMARY KEY, status text NOT NULL);
INSERT INTO parcel VALUES (1, 'booked'), (2, 'in transit');
CREATE PUBLICATION shipping FOR TABLE parcel;
