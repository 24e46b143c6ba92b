INSERT INTO item VALUES (3, 'c', 30), (4, 'd', 40);
INSERT INTO item VALUES (5, 'e', 50);
