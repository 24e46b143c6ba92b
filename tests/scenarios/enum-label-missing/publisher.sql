CREATE TYPE size AS ENUM ('small', 'large');
CREATE TABLE item (id integer PRIMARY KEY, size size);
CREATE PUBLICATION stock FOR TABLE item;
