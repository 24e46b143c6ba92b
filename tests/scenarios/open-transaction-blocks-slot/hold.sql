SET application_name = 'courier_import';
BEGIN;
INSERT INTO parcel VALUES (3, 'booked');
