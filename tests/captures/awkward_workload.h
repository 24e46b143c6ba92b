#pragma once

// Names and values that each plugin has to escape.
namespace Tusk::Testing {

inline constexpr auto AwkwardSchema = R"sql(
CREATE SCHEMA "odd: ""s"".x";
CREATE TYPE "m""o]:d" AS ENUM ('sad', 'it''s ok');
CREATE TABLE "odd: ""s"".x"."a, b: INSERT: [c]" (id bigint PRIMARY KEY, "x]: y" text, "new
line" numeric, "Bytes" bytea, flag boolean, mood "m""o]:d", bits bit(3), list integer[], words text[], ratio float8,
  doc jsonb, at timestamptz, span interval, "🐘" varchar(20), big text);
ALTER TABLE "odd: ""s"".x"."a, b: INSERT: [c]" ALTER big SET STORAGE EXTERNAL, REPLICA IDENTITY FULL;
CREATE TABLE heap (n numeric, doc json, spot point, note text DEFAULT 'default');
ALTER TABLE heap REPLICA IDENTITY FULL;
CREATE TABLE keyed (a int GENERATED ALWAYS AS IDENTITY, b text, note text, PRIMARY KEY (a, b));
CREATE VIEW odd AS SELECT * FROM "odd: ""s"".x"."a, b: INSERT: [c]";
INSERT INTO heap VALUES (7, '{"was": "there"}', '(1,2)', NULL), (8, NULL, NULL, 'x');
)sql";

inline constexpr auto AwkwardWorkload = R"sql(
INSERT INTO odd VALUES
 (9007199254740993, E'it''s "q" \\ \n\r\t\x01 new-tuple: a[int]:1', 123456789012345678901234567890.100, '\x00ff27', true, 'it''s ok', '101',
  '{1,NULL}', '{"a b","c\"d",NULL,"NULL"}', 0.1, '{"k": ["é", 1.10, "\n"]}', '2027-01-02 14:02:11.2+01', '-1 day 2 hours', '🐘👩‍💻', repeat('toast', 900)),
 (2, 'null', -0.0000000000000000001, '', false, NULL, NULL, '{}', NULL, -1e300, 'null', 'infinity', NULL, '', 'unchanged-toast-datum'),
 (3, NULL, 'NaN', NULL, NULL, NULL, NULL, NULL, NULL, '-Infinity', NULL, NULL, NULL, '=1+1', NULL);
UPDATE odd SET flag = NOT flag, "x]: y" = NULL WHERE id <> 3;
UPDATE odd SET id = 4 WHERE id = 2;
DELETE FROM odd WHERE id = 4;
INSERT INTO heap VALUES (1.0, '{"a":  1}', '(0,0)', NULL), (1.00, '{"a":  1}', '(0,0)', NULL), (1.00, '{"a":  1}', '(0,0)', NULL), (NULL, NULL, NULL, NULL);
UPDATE heap SET note = 'one of two' WHERE ctid = (SELECT max(ctid::text)::tid FROM heap WHERE n::text = '1.00');
DELETE FROM heap WHERE n = 7 OR n IS NULL;
INSERT INTO keyed (b, note) VALUES ('x', 'first'), ('y', 'second'), ('z', 'third');
UPDATE keyed SET note = 'changed' WHERE b = 'x';
UPDATE keyed SET b = 'w' WHERE b = 'y';
DELETE FROM keyed WHERE b = 'z';
)sql";

} // namespace Tusk::Testing
