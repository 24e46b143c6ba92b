CREATE TABLE item (id integer PRIMARY KEY, code text, amount integer);
INSERT INTO item VALUES (7, 'local', 0);
CREATE SUBSCRIPTION depot CONNECTION :'publisher' PUBLICATION stock WITH (disable_on_error = true);
