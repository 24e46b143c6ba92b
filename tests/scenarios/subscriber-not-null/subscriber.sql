CREATE TABLE item (id integer PRIMARY KEY, code text, amount integer);
ALTER TABLE item ALTER code SET NOT NULL;
CREATE SUBSCRIPTION depot CONNECTION :'publisher' PUBLICATION stock;
