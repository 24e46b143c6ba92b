CREATE TABLE item (id integer PRIMARY KEY, code text, amount integer) PARTITION BY RANGE (id);
CREATE TABLE item_low PARTITION OF item FOR VALUES FROM (0) TO (10);
CREATE SUBSCRIPTION depot CONNECTION :'publisher' PUBLICATION stock;
