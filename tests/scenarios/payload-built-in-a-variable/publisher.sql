CREATE TABLE item (id integer PRIMARY KEY, code text, amount integer);
INSERT INTO item VALUES (1, 'a', 0), (2, repeat('é', 4000), 0);
CREATE FUNCTION tell() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    data json;
    message text;
BEGIN
    data = row_to_json(NEW); -- pg_notify('not', 'this')
    message := json_build_object('table', TG_TABLE_NAME, 'action', TG_OP, 'data', data);
    PERFORM pg_notify(TG_ARGV[0], message);
    RETURN NULL;
END $$;
CREATE TRIGGER item_tell AFTER UPDATE ON item FOR EACH ROW EXECUTE PROCEDURE tell('items');
