#include "tests/doctor/scenario_stage.h"

#include "protocol/base/quoting.h"

namespace Tusk::Testing {
namespace {

constexpr int Patience = 60'000;

QString contentOf(const QString &path)
{
    QFile file(path);
    return file.open(QFile::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
}

void require(bool holds, const QString &complaint)
{
    if (!holds)
        must(Status(fail(Error::Kind::Input, complaint)));
}

/// Scenarios log in as roles that have no password.
void trustEveryone(TestServer &server)
{
    QFile rules(server.sandbox().dataFolder() + "/pg_hba.conf");
    require(rules.open(QFile::WriteOnly) && rules.write("host all all 127.0.0.1/32 trust\n") > 0 && rules.flush(),
            rules.errorString());
    server.sql("SELECT pg_reload_conf()");
}

void runEach(TestServer &server, const QString &query)
{
    for (const QString &statement : server.sql(query).split('\n', Qt::SkipEmptyParts))
        server.sql(statement);
}

void wipe(TestServer &server)
{
    runEach(server, "SELECT format('ROLLBACK PREPARED %L', gid) FROM pg_prepared_xacts");
    require(QTest::qWaitFor(
                [&] {
                    server.sql("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname IS NOT NULL AND "
                               "pid <> pg_backend_pid()");
                    std::ignore = server.connect()->execute(
                        "SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots WHERE NOT active", {});
                    return server.sql("SELECT count(*) FROM pg_replication_slots") == "0";
                },
                Patience),
            "A slot stays in use");
    runEach(server, R"(SELECT format('DROP PUBLICATION %I', pubname) FROM pg_publication
        UNION ALL SELECT format('DROP SCHEMA %I CASCADE', nspname) FROM pg_namespace WHERE nspname !~ '^(pg_|information_)'
        UNION ALL SELECT format('DROP OWNED BY %I; DROP ROLE %1$I', rolname) FROM pg_roles WHERE oid >= 16384
        UNION ALL SELECT 'CREATE SCHEMA public; GRANT USAGE ON SCHEMA public TO public')");
}

} // namespace

ScenarioStage::ScenarioStage()
    : subscriber({.settings = {{"wal_retrieve_retry_interval", "500ms"}, {"wal_receiver_status_interval", "1s"}}})
{
    trustEveryone(publisher);
    trustEveryone(subscriber);
}

ScenarioStage::~ScenarioStage()
{
    if (m_holder) {
        m_holder->kill();
        m_holder->waitForFinished();
    }
}

QJsonObject ScenarioStage::expectationsOf(const QString &scenario)
{
    return QJsonDocument::fromJson(contentOf(sourcePath("tests/scenarios/" + scenario + "/expect.json")).toUtf8())
        .object();
}

void ScenarioStage::clear()
{
    if (const auto holder = std::move(m_holder)) {
        holder->kill();
        holder->waitForFinished();
    }
    pooler.reset();
    for (const char *statement :
         {"ALTER SUBSCRIPTION %I DISABLE", "ALTER SUBSCRIPTION %I SET (slot_name = NONE)", "DROP SUBSCRIPTION %I"})
        runEach(subscriber, QString("SELECT format('%1', subname) FROM pg_subscription").arg(statement));
    wipe(subscriber);
    wipe(publisher);
}

void ScenarioStage::configure(const QString &file)
{
    const QString settings = contentOf(file);
    if (!std::exchange(m_isConfigured, !settings.isEmpty()) && settings.isEmpty() &&
        publisher.sql("SELECT count(*) FROM pg_file_settings WHERE sourcefile LIKE '%auto.conf'") == "0")
        return;
    publisher.sql("ALTER SYSTEM RESET ALL");
    for (const QString &line : settings.split('\n', Qt::SkipEmptyParts))
        publisher.sql(QString("ALTER SYSTEM SET %1 = %2")
                          .arg(line.section('=', 0, 0), quoteLiteral(line.section('=', 1).trimmed().remove('\''))));
    publisher.sql("SELECT pg_stat_reset_shared('archiver')");
    publisher.restart();
}

std::unique_ptr<QProcess> ScenarioStage::startPsql(const QString &uri)
{
    auto psql = std::make_unique<QProcess>();
    psql->setProcessChannelMode(QProcess::MergedChannels);
    const auto plain = [](const ConnectionConfig &config) {
        return QString("postgresql://postgres@127.0.0.1:%1/postgres").arg(config.port());
    };
    psql->start(publisher.sandbox().installation().program("psql"),
                {"-Xq", "-v", "ON_ERROR_STOP=1", "-v", "publisher=" + plain(publisher.config()), "-v",
                 "subscriber=" + plain(subscriber.config()), "-d", uri.isEmpty() ? plain(publisher.config()) : uri});
    return psql;
}

void ScenarioStage::runScript(const QString &uri, const QString &file)
{
    if (!QFile::exists(file))
        return;
    const auto psql = startPsql(uri);
    psql->write("\\encoding UTF8\n" + contentOf(file).toUtf8());
    psql->closeWriteChannel();
    const bool succeeded = psql->waitForFinished(2 * Patience) && psql->exitCode() == 0;
    require(succeeded, file + ": " + psql->readAll());
}

void ScenarioStage::hold(const QString &uri, const QString &file)
{
    if (!QFile::exists(file))
        return;
    m_holder = startPsql(uri);
    m_holder->write(contentOf(file).toUtf8() + "\n\\echo held\n");
    QByteArray output;
    require(QTest::qWaitFor(
                [&] {
                    output += m_holder->readAll();
                    return output.contains("held") ||
                           publisher.sql("SELECT count(*) FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND "
                                         "application_name = 'psql'") == "1";
                },
                Patience),
            file + " does not end");
}

void ScenarioStage::play(const QString &scenario)
{
    const QDir folder(sourcePath("tests/scenarios/" + scenario));
    clear();
    configure(folder.filePath("server.conf"));
    runScript({}, folder.filePath("publisher.sql"));
    if (folder.exists("pooler.ini"))
        pooler =
            std::make_unique<Pooler>(publisher, contentOf(folder.filePath("pooler.ini")).section('=', 1).trimmed());
    m_hasSubscriber = folder.exists("subscriber.sql");
    runScript(QString("postgresql://postgres@127.0.0.1:%1/postgres").arg(subscriber.config().port()),
              folder.filePath("subscriber.sql"));
    const QString uri = pooler ? pooler->uri() : QString();
    if (!folder.exists("hold.sql") && !folder.exists("after.sql"))
        return;
    require(
        QTest::qWaitFor(
            [&] { return subscriber.sql("SELECT count(*) FROM pg_subscription_rel WHERE srsubstate <> 'r'") == "0"; },
            Patience),
        "The initial copy does not end");
    hold(uri, folder.filePath("hold.sql"));
    runScript(uri, folder.filePath("after.sql"));
}

Doctor::FixTargets ScenarioStage::targets() const
{
    return {pooler ? pooler->config() : publisher.config(),
            m_hasSubscriber ? std::optional(subscriber.config()) : std::nullopt};
}

Doctor::Diagnosis ScenarioStage::diagnose(Doctor::Options options)
{
    options.subscriber = options.subscriber ? options.subscriber : targets().subscriber;
    options.timeLimit = 20s;
    return must(Doctor::diagnose(*must(Connection::open(targets().publisher, {})), options, {}));
}

Doctor::Diagnosis ScenarioStage::diagnoseUntil(const std::function<bool(const Doctor::Diagnosis &)> &isWanted,
                                               const Doctor::Options &options)
{
    Doctor::Diagnosis diagnosis = diagnose(options);
    for (const QDeadlineTimer end(Patience / 2); !isWanted(diagnosis) && !end.hasExpired();)
        diagnosis = diagnose(options);
    return diagnosis;
}

Doctor::Diagnosis ScenarioStage::waitForFinding(const QString &id, const Doctor::Options &options)
{
    return diagnoseUntil([&](const Doctor::Diagnosis &seen) { return seen.findings.value(0).id == id; }, options);
}

bool ScenarioStage::becomesSame(const QString &table)
{
    const QString rows = QString("SELECT to_jsonb(t)::text FROM %1 AS t ORDER BY 1").arg(table);
    return QTest::qWaitFor([&] { return publisher.sql(rows) == subscriber.sql(rows); }, Patience);
}

SteadyLoad::SteadyLoad(const ConnectionConfig &config, const QString &sql)
    : m_thread(QThread::create([this, config, sql] {
          const Context context{m_token};
          const Result<ConnectionPtr> connection = Connection::open(config, context);
          while (connection && (*connection)->execute(sql, context) && m_token.sleepFor(2ms))
              ++m_rounds;
      }))
{
    m_thread->start();
}

SteadyLoad::~SteadyLoad()
{
    m_token.cancel();
    m_thread->wait();
}

} // namespace Tusk::Testing
