--liquibase formatted sql

--changeset shop:create-parcel context:base
CREATE TABLE parcel (id int PRIMARY KEY, status text);

--changeset shop:add-weight context:weights
ALTER TABLE parcel ADD COLUMN weight numeric;
INSERT INTO parcel VALUES (100, 'weighed', 2.5);

--changeset shop:drop-status context:cleanup
ALTER TABLE parcel DROP COLUMN status;

--changeset shop:broken context:broken
ALTER TABLE no_such_table ADD COLUMN n int;
