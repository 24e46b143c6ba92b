\connect :subscriber
SELECT 'ALTER SUBSCRIPTION depot SET (password_required = false)'
WHERE current_setting('server_version_num')::int >= 160000 \gexec
CREATE ROLE keeper SUPERUSER LOGIN;
ALTER SUBSCRIPTION depot OWNER TO keeper;
ALTER TABLE item OWNER TO keeper;
REVOKE TRUNCATE ON item FROM keeper;
ALTER ROLE keeper NOSUPERUSER;
\connect :publisher
TRUNCATE item;
