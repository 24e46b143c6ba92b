CREATE TABLE item (id integer PRIMARY KEY, code text, amount integer);
CREATE UNIQUE INDEX item_code ON item (code);
CREATE SUBSCRIPTION depot CONNECTION :'publisher' PUBLICATION stock;
