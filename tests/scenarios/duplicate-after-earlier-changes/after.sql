INSERT INTO item VALUES (3, 'c', 30);
-- Only the last statement collides.
BEGIN;
DELETE FROM item WHERE id = 1;
INSERT INTO item VALUES (1, 'again', 11);
UPDATE item SET id = 5 WHERE id = 2;
INSERT INTO item VALUES (2, 'again', 21);
UPDATE item SET amount = 0 WHERE id IN (2, 5);
UPDATE item SET id = 7 WHERE id = 3;
COMMIT;
