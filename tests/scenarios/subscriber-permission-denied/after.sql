\connect :subscriber
CREATE ROLE keeper SUPERUSER LOGIN;
ALTER SUBSCRIPTION depot OWNER TO keeper;
ALTER ROLE keeper NOSUPERUSER;
\connect :publisher
INSERT INTO item VALUES (3, 'c', 30);
