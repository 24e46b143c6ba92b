CREATE TABLE parcel (id integer PRIMARY KEY, status text NOT NULL);
CREATE TABLE label (id integer PRIMARY KEY);
CREATE SUBSCRIPTION shipping_sub CONNECTION :'publisher' PUBLICATION shipping;
