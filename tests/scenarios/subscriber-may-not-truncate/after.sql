\connect :subscriber
-- At once: a worker that restarts between two of these would keep its former owner.
BEGIN;
SELECT 'ALTER SUBSCRIPTION depot SET (password_required = false)'
WHERE current_setting('server_version_num')::int >= 160000 \gexec
CREATE ROLE keeper SUPERUSER LOGIN;
ALTER SUBSCRIPTION depot OWNER TO keeper;
ALTER TABLE item OWNER TO keeper;
REVOKE TRUNCATE ON item FROM keeper;
ALTER ROLE keeper NOSUPERUSER;
COMMIT;
\connect :publisher
TRUNCATE item;
