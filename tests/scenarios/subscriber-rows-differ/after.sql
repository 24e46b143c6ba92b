\connect :subscriber
UPDATE parcel SET status = 'mislaid' WHERE id = 2;
