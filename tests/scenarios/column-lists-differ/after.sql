ALTER PUBLICATION labels SET TABLE item (id, code);
INSERT INTO item VALUES (3, 'c', 30);
