CREATE TABLE parcel (id integer PRIMARY KEY, status text NOT NULL);
CREATE SUBSCRIPTION shipping_sub CONNECTION :'publisher' PUBLICATION shipping;
