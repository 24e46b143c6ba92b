CREATE TABLE item (id integer PRIMARY KEY, code text, amount integer);
CREATE SUBSCRIPTION depot CONNECTION :'publisher' PUBLICATION labels, stock;
