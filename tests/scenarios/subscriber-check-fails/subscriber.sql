CREATE TABLE item (id integer PRIMARY KEY, code text, amount integer);
ALTER TABLE item ADD CONSTRAINT positive CHECK (amount > 0);
CREATE SUBSCRIPTION depot CONNECTION :'publisher' PUBLICATION stock;
