INSERT INTO item VALUES (9, 'i', 0), (10, 'j', 0);
