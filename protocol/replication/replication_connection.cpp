#include "protocol/replication/replication_connection.h"

#include "protocol/base/quoting.h"
#include "protocol/wire/byte_reader.h"
#include "protocol/wire/byte_writer.h"

namespace Tusk {
namespace {

/// The replication grammar has no E'' strings, and never reads a backslash as an escape.
QString replicationLiteral(QString text)
{
    return '\'' + text.replace('\'', "''") + '\'';
}

// With a small window, what gathers between our reads costs the server no packets. Beyond loopback it would cap the
// rate at window / round trip.
constexpr int LoopbackWindow = 32 << 10;

} // namespace

Result<std::unique_ptr<ReplicationConnection>> ReplicationConnection::open(ConnectionConfig config,
                                                                           const Context &context)
{
    // Values are printed by the viewer's session, so pin every setting that shapes them.
    config.settings.insert({{"replication", "database"},
                            {"DateStyle", "ISO"},
                            {"TimeZone", "UTC"},
                            {"IntervalStyle", "postgres"},
                            {"bytea_output", "hex"},
                            {"extra_float_digits", "3"},
                            {"search_path", "pg_catalog"}});
    TUSK_TRY(connection, Connection::open(config, context));
    return std::unique_ptr<ReplicationConnection>(new ReplicationConnection(std::move(connection)));
}

ReplicationConnection::~ReplicationConnection()
{
    if (m_isCreatingSlot) // Merely hanging up would leave the backend waiting, with its slot.
        std::ignore = finishCreateSlot(Context().within(0ms));
}

Result<SystemIdentity> ReplicationConnection::identifySystem(const Context &context)
{
    TUSK_TRY(row, m_connection->queryRow("IDENTIFY_SYSTEM", context));
    return SystemIdentity{row.text("systemid"), row.integer("timeline").value_or(0)};
}

QString ReplicationConnection::createSlotCommand(const QString &name, const QString &plugin, bool temporary)
{
    return QString("CREATE_REPLICATION_SLOT %1 %2LOGICAL %3 NOEXPORT_SNAPSHOT")
        .arg(quoteIdentifier(name), temporary ? "TEMPORARY " : "", quoteIdentifier(plugin));
}

void ReplicationConnection::beginCreateSlot(const QString &name, const QString &plugin, bool temporary,
                                            const Context &context)
{
    // With this, a backend that waits for a transaction notices if we are killed, and drops its slot. Only SQL starts
    // its timer, hence the SELECT. A server on Windows refuses it, and does without.
    if (m_connection->serverVersion() >= 140000)
        std::ignore = m_connection->execute("SET client_connection_check_interval = '2s'; SELECT", context);
    m_isCreatingSlot = true;
    m_connection->beginQuery(createSlotCommand(name, plugin, temporary));
}

bool ReplicationConnection::hasAnswer()
{
    const Result<qsizetype> read = m_connection->transport().readMore({}, [] { return true; });
    return !read || *read > 0;
}

Result<Lsn> ReplicationConnection::finishCreateSlot(const Context &context)
{
    m_isCreatingSlot = false;
    ResultCollector collector;
    TUSK_CHECK(m_connection->finishQuery(collector, context));
    const QList<Row> rows = collector.results.value(0).rows;
    return Lsn::parse(rows.isEmpty() ? QString() : rows.first().text("consistent_point"));
}

QString ReplicationConnection::copySlotCommand(const QString &source, const QString &name, const QString &plugin)
{
    return QString("SELECT lsn FROM pg_copy_logical_replication_slot(%1, %2, true, %3)")
        .arg(quoteLiteral(source), quoteLiteral(name), quoteLiteral(plugin));
}

Result<Lsn> ReplicationConnection::copySlot(const QString &source, const QString &name, const QString &plugin,
                                            const Context &context)
{
    TUSK_TRY(row, m_connection->queryRow(copySlotCommand(source, name, plugin), context));
    return Lsn::parse(row.text("lsn"));
}

Status ReplicationConnection::dropSlot(const QString &name, const Context &context)
{
    return m_connection->execute("DROP_REPLICATION_SLOT " + quoteIdentifier(name), context);
}

QString ReplicationConnection::startCommand(const QString &slot, Lsn from, const QMap<QString, QString> &options)
{
    QStringList pairs;
    for (const auto &[name, value] : options.asKeyValueRange())
        pairs.append(quoteIdentifier(name) + ' ' + replicationLiteral(value));
    const QString list = pairs.isEmpty() ? QString() : " (" + pairs.join(", ") + ')';
    return QString("START_REPLICATION SLOT %1 LOGICAL %2%3").arg(quoteIdentifier(slot), from.toString(), list);
}

Status ReplicationConnection::start(const QString &slot, Lsn from, const QMap<QString, QString> &options,
                                    const Context &context)
{
    if (m_connection->transport().isLoopback())
        m_connection->transport().setReceiveWindow(LoopbackWindow);
    return m_connection->beginCopyBoth(startCommand(slot, from, options), context);
}

[[gnu::flatten]] Result<bool> ReplicationConnection::next(StreamMessage &message)
{
    while (const std::optional<Frame> frame = m_connection->transport().nextFrame()) {
        if (frame->tag != Backend::CopyDataTag) [[unlikely]] {
            TUSK_CHECK(handleOther(*frame));
            continue;
        }
        ByteReader in(frame->body);
        const char type = in.byte();
        message.record.lsn = {in.uint64()};
        message.isKeepalive = type == 'k';
        if (type == 'w') [[likely]] {
            in.uint64(); // The end of WAL, which for a logical stream only repeats the start.
            message.record.time = {in.int64()};
            message.record.payload = in.rest();
        } else if (type == 'k') {
            message.record.time = {in.int64()};
            message.wantsReply = in.byte() != 0;
        } else {
            return fail(Backend::unexpectedMessage(type, tr("streaming")));
        }
        TUSK_CHECK(in.finish(message.isKeepalive ? "keepalive" : "XLogData"));
        return true;
    }
    return false;
}

Status ReplicationConnection::handleOther(const Frame &frame)
{
    if (frame.tag == Backend::ErrorResponseTag) {
        TUSK_TRY(message, Backend::parseServerMessage(frame.body));
        return fail(Error::fromServer(message));
    }
    if (frame.tag == Backend::CommandCompleteTag || frame.tag == Backend::CopyDoneTag)
        return fail(Error::Kind::Connection, tr("The server ended the stream, as it does when it shuts down."));
    TUSK_TRY(handled, m_connection->handleAsynchronous(frame));
    return handled ? Status() : fail(Backend::unexpectedMessage(frame.tag, tr("streaming")));
}

Status ReplicationConnection::readMore(const Context &context, const std::function<bool()> &interrupted)
{
    // Through a Unix socket each message costs the server the same, however we read.
    if (m_connection->security().route != LinkSecurity::Route::UnixSocket)
        m_pacer.beforeRead(context.token);
    const Result<qsizetype> read = m_connection->transport().readMore(context, interrupted);
    m_pacer.afterRead(read.value_or(0));
    return read || read.error().kind == Error::Kind::TimedOut ? Status() : fail(read.error());
}

void ReplicationConnection::report(const StreamFeedback &feedback)
{
    ByteWriter update;
    update.byte('r').int64(feedback.written.value).int64(feedback.flushed.value).int64(feedback.flushed.value);
    m_connection->transport().send(Frontend::copyData(update.int64(Timestamp::now().micros).byte(0).body()));
}

Status ReplicationConnection::stop(const Context &context)
{
    m_connection->transport().send(Frontend::copyDone());
    for (;;) {
        TUSK_TRY(frame, m_connection->transport().receive(context));
        if (frame.tag == Backend::ReadyForQueryTag)
            return {};
        if (frame.tag == Backend::ErrorResponseTag)
            return handleOther(frame);
    }
}

} // namespace Tusk
