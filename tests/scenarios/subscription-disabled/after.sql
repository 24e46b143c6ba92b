\connect :subscriber
ALTER SUBSCRIPTION depot DISABLE;
\connect :publisher
INSERT INTO item VALUES (3, 'c', 30);
