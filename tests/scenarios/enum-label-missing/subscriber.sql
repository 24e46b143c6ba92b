CREATE TYPE size AS ENUM ('small');
CREATE TABLE item (id integer PRIMARY KEY, size size);
CREATE SUBSCRIPTION depot CONNECTION :'publisher' PUBLICATION stock;
