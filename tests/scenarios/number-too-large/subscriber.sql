CREATE TABLE item (id integer PRIMARY KEY, code text, amount smallint);
CREATE SUBSCRIPTION depot CONNECTION :'publisher' PUBLICATION stock;
