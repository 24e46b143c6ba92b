CREATE TABLE item (id integer PRIMARY KEY, code text, amount integer);
CREATE TABLE sale (id integer PRIMARY KEY);
CREATE SUBSCRIPTION depot CONNECTION :'publisher' PUBLICATION stock;
