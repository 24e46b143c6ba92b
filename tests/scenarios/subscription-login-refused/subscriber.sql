CREATE TABLE parcel (id integer PRIMARY KEY, status text NOT NULL);
\set as_depot :publisher '?user=depot'
CREATE SUBSCRIPTION shipping_sub CONNECTION :'as_depot' PUBLICATION shipping;
