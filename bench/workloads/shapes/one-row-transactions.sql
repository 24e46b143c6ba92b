CREATE TABLE clicks (id int, page text);
CREATE PROCEDURE click(times int) LANGUAGE plpgsql AS $$
BEGIN
    FOR n IN 1..times LOOP
        INSERT INTO clicks VALUES (n, '/page/' || n % 100);
        COMMIT;
    END LOOP;
END $$;
CALL click(200000 * :scale);
