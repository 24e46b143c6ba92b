\connect :subscriber
-- At once: a worker that restarts between two of these would keep its former owner.
BEGIN;
SELECT 'ALTER SUBSCRIPTION depot SET (password_required = false)'
WHERE current_setting('server_version_num')::int >= 160000 \gexec
CREATE ROLE keeper SUPERUSER LOGIN;
ALTER SUBSCRIPTION depot OWNER TO keeper;
ALTER ROLE keeper NOSUPERUSER;
COMMIT;
\connect :publisher
INSERT INTO item VALUES (3, 'c', 30);
