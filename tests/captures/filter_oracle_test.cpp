#include "protocol/base/quoting.h"
#include "tests/captures/recording.h"

#include <QRandomGenerator>

using namespace Tusk;
using namespace Tusk::Testing;

namespace {

/// One condition, as a filter and as SQL over an event `e` in JSON.
struct Predicate
{
    QString filter;
    QString sql;
};

class PredicateMaker
{
public:
    Predicate make(int depth)
    {
        const int choice = depth == 0 ? 9 : m_random.bounded(7);
        if (choice > 4)
            return leaf();
        const Predicate one = make(depth - 1);
        if (choice == 0)
            return {"not (" + one.filter + ')', "NOT (" + one.sql + ')'};
        const Predicate other = make(depth - 1);
        const QString joint = choice % 2 ? ") and (" : ") or (";
        return {'(' + one.filter + joint + other.filter + ')', '(' + one.sql + joint + other.sql + ')'};
    }

private:
    QString pick(const QStringList &choices) { return choices[m_random.bounded(int(choices.size()))]; }

    /// The same test on a field, and on an expression that is cast to `type`.
    Predicate comparison(const QString &field, const QString &expression, const QString &type,
                         const QStringList &values)
    {
        const QString cast = QString("(%1)::%2").arg(expression, type) + (type == "text" ? " COLLATE \"C\"" : "");
        const QString one = quoteLiteral(pick(values));
        const QString other = quoteLiteral(pick(values));
        QString test = pick({"= %1", "!= %1", "< %1", "<= %1", "> %1", ">= %1", "in (%1, %2)", "not in (%1, %2)"});
        test.replace("%2", other).replace("%1", one);
        return {field + ' ' + test, cast + ' ' + test};
    }

    Predicate onColumn(const QString &side, const QString &column)
    {
        static const QMap<QString, std::pair<QString, QStringList>> columns = {
            {"id", {"bigint", {"1", "17", "300", "2999"}}},
            {"amount", {"numeric", {"0", "-3.50", "12.5", "1e1", "NaN", "100000000000000000000.01"}}},
            {"note", {"text", {"", "it's", "note 12", "Note", "é", "null"}}},
            {"big", {"text", {"", "x"}}},
            {"flag", {"boolean", {"true", "f"}}},
            {"at", {"timestamptz", {"2027-01-01", "2027-01-02 14:00:00+02", "2027-01-03T00:00:00.000001Z"}}}};
        const QString field = side + '.' + column;
        const QString value = QString("e->'%1'->>'%2'").arg(side, column);
        switch (m_random.bounded(6)) {
        case 0: return {field + " is null", QString("e->'%1'->'%2' = 'null'").arg(side, column)};
        case 1: {
            const QString part = quoteLiteral(pick({"1", "'", "te 2", "é", "xx"}));
            return {field + " contains " + part, QString("strpos(%1, %2) > 0").arg(value, part)};
        }
        case 2: return {field + " ~ '^[n1].*[0-4]$'", value + " ~ '^[n1].*[0-4]$'"};
        default: return comparison(field, value, columns[column].first, columns[column].second);
        }
    }

    Predicate leaf()
    {
        const QString column = pick({"id", "amount", "note", "big", "flag", "at"});
        switch (m_random.bounded(11)) {
        case 0: return comparison("kind", "e->>'kind'", "text", {"insert", "update", "delete", "commit"});
        case 1: return comparison("table", "e->>'table'", "text", {"whole", "plain", "other"});
        case 2: return comparison("xid", "e->>'xid'", "bigint", xids);
        case 3: return comparison("lsn", "e->>'lsn'", "pg_lsn", lsns);
        case 4:
            return comparison("after.doc.n.v", "(e->'after'->>'doc')::jsonb #>> '{n,v}'", "numeric", {"1", "2.0", "4"});
        case 5: {
            const QString text = quoteLiteral(pick({"note 77", "it's", "12.5", "absent"}));
            return {text,
                    QString("EXISTS (SELECT FROM (SELECT * FROM jsonb_each_text(e->'after') UNION ALL SELECT * FROM "
                            "jsonb_each_text(e->'before')) AS v WHERE strpos(value, %1) > 0)")
                        .arg(text)};
        }
        case 6:
            return {QString("changed(%1)").arg(column),
                    QString("CASE WHEN e->>'kind' IN ('insert', 'delete') OR e->'unchanged' ? '%1' THEN false "
                            "ELSE e->'before'->'%1' <> e->'after'->'%1' END")
                        .arg(column)};
        case 7: {
            PredicateMaker twin = *this;
            const Predicate before = twin.onColumn("before", column);
            const Predicate after = onColumn("after", column);
            return {"row" + after.filter.mid(5), QString("CASE WHEN e->'before'->'%1' IS NULL THEN %3 WHEN "
                                                         "e->'after'->'%1' IS NULL THEN %2 ELSE %2 OR %3 END")
                                                     .arg(column, before.sql, after.sql)};
        }
        default: return onColumn(pick({"before", "after", "after"}), column);
        }
    }

    QRandomGenerator m_random{2027};

public:
    QStringList xids;
    QStringList lsns;
};

} // namespace

class FilterOracleTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void randomFiltersAgreeWithPostgres()
    {
        TestServer server;
        server.sql(
            R"(CREATE TABLE plain (id bigint PRIMARY KEY, amount numeric, note text, flag boolean, at timestamptz, doc jsonb, big text);
ALTER TABLE plain ALTER big SET STORAGE EXTERNAL;
CREATE TABLE whole (LIKE plain INCLUDING ALL);
ALTER TABLE whole REPLICA IDENTITY FULL;
CREATE PUBLICATION two FOR TABLE plain, whole)");
        server.sql("SELECT pg_create_logical_replication_slot('oracle', 'pgoutput')");
        for (const QString table : {"plain", "whole"}) {
            server.sql(
                QString(
                    R"(INSERT INTO %1 SELECT g, (ARRAY[0, -3.5, 12.50, 10, 'NaN', 100000000000000000000.02, NULL])[g % 7 + 1],
  (ARRAY['', 'it''s', 'note ' || g, 'Note', 'é', 'null', NULL, 'note 12'])[g % 8 + 1], (ARRAY[true, false, NULL])[g % 3 + 1],
  timestamptz '2026-12-31 00:00+00' + g % 9 * interval '12 hours', CASE WHEN g % 6 > 0 THEN jsonb_build_object('n', jsonb_build_object('v', g % 5)) END,
  CASE WHEN g % 4 = 0 THEN repeat('x', 2500) END FROM generate_series(1, 160) AS g)")
                    .arg(table));
            server.sql(QString("UPDATE %1 SET note = 'note 77', flag = NOT flag WHERE id % 3 = 1").arg(table));
            server.sql(QString("UPDATE %1 SET id = id + 2900, amount = amount + 1 WHERE id % 11 = 0").arg(table));
            server.sql(QString("DELETE FROM %1 WHERE id % 5 = 2").arg(table));
        }
        const QTemporaryDir folder;
        const CapturePtr capture =
            consumeInto(folder.filePath("oracle.tusk"), server, "oracle", {{"publication_names", "two"}});
        QVERIFY(capture->blockCount() > 1);

        // A relation's line leaves out its position.
        const QString lines = must(exported(capture, "jsonl")).trimmed();
        server.sql(QString("SET TimeZone = 'UTC'; CREATE TABLE events AS SELECT n - 1 AS n, e::jsonb FROM "
                           "unnest(string_to_array(%1, E'\\n')) "
                           "WITH ORDINALITY AS t (e, n) WHERE e::jsonb->>'kind' <> 'relation'")
                       .arg(quoteLiteral(lines)));
        PredicateMaker maker;
        maker.xids = server.sql("SELECT DISTINCT e->>'xid' FROM events ORDER BY 1").split('\n');
        maker.lsns = server.sql("SELECT e->>'lsn' FROM events WHERE n % 50 = 0 ORDER BY n").split('\n');
        int selective = 0;
        for (int round = 0; round < 600; ++round) {
            const Predicate predicate = maker.make(round % 4);
            QStringList ours;
            for (const qint64 number :
                 listedEvents(capture, matcherFor("kind != relation and (" + predicate.filter + ')')))
                ours.append(QString::number(number));
            const QString theirs = server.sql("SELECT n FROM events WHERE " + predicate.sql + " ORDER BY n");
            QVERIFY2(ours.join('\n') == theirs, qPrintable(predicate.filter + "\n" + predicate.sql));
            selective += !ours.isEmpty() && ours.size() < capture->eventCount() / 2 ? 1 : 0;
        }
        QVERIFY(selective > 200);
    }
};

TUSK_TEST(FilterOracleTest)
#include "filter_oracle_test.moc"
