CREATE TABLE item (id integer PRIMARY KEY, code text, amount integer);
INSERT INTO item VALUES (11, 'local', 0);
CREATE SUBSCRIPTION depot CONNECTION :'publisher' PUBLICATION stock;
