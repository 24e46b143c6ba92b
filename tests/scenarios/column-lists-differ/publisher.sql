CREATE TABLE item (id integer PRIMARY KEY, code text, amount integer);
INSERT INTO item VALUES (1, 'a', 10), (2, 'b', 20);
CREATE PUBLICATION labels FOR TABLE item;
CREATE PUBLICATION stock FOR TABLE item;
