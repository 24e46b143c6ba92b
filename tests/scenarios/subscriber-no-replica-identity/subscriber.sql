CREATE TABLE item (id integer, code text, amount integer);
CREATE SUBSCRIPTION depot CONNECTION :'publisher' PUBLICATION stock;
