INSERT INTO item VALUES (1, 'small'), (2, 'large');
