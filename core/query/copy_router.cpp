#include "core/query/copy_router.h"

#include "core/text/whole_file.h"

#include <QBuffer>
#include <QDir>

namespace Tusk {
namespace {

constexpr qsizetype CopyPieceSize = 128 << 10;

std::unexpected<Error> cannotWrite(const QSaveFile &file)
{
    return fail(Error::Kind::File, tr("Cannot write %1: %2.").arg(file.fileName(), file.errorString()));
}

} // namespace

CopyRouter::CopyRouter(const Script &script, const ScriptOutline &outline, ScriptHandler &handler)
    : m_script(script), m_handler(handler), m_inboundSteps(outline.copies), m_sourcePaths(script.copyFrom),
      m_targetPaths(script.copyTo)
{
    m_inboundSteps.removeIf(std::not_fn(&CopyStep::isInbound));
}

Status CopyRouter::checkFiles() const
{
    for (const QString &path : m_sourcePaths) {
        const QFileInfo file(path);
        if (path != u"-" && !m_targetPaths.contains(path) && (!file.isReadable() || file.isDir()))
            return fail(Error::Kind::File, tr("There is no file to read at \"%1\".").arg(path));
    }
    for (const QString &path : m_targetPaths) {
        if (QSaveFile trial(path); !trial.open(QFile::WriteOnly))
            return cannotWrite(trial);
    }
    if (QSet<QString>(m_targetPaths.begin(), m_targetPaths.end()).size() < m_targetPaths.size())
        return fail(Error::Kind::Input, tr("Each COPY TO STDOUT needs a file of its own."));
    return {};
}

Status CopyRouter::openSource()
{
    if (m_inboundSteps.isEmpty())
        return ResultHandler::copyIn().transform([](const QByteArray &) {});
    if (const std::optional<SqlSpan> data = m_inboundSteps.takeFirst().inlineData) {
        auto buffer = std::make_unique<QBuffer>();
        buffer->setData(data->textIn(m_script.sql).toUtf8());
        buffer->open(QIODevice::ReadOnly);
        m_source = std::move(buffer);
        return {};
    }
    const QString path = m_sourcePaths.takeFirst();
    auto file = std::make_unique<QFile>(path);
    const auto mode = QFile::ReadOnly | QFile::Unbuffered;
    if (!(path == u"-" ? file->open(0, mode) : file->open(mode)))
        return fail(Error::Kind::File, tr("Cannot read %1: %2.").arg(path, file->errorString()));
    m_source = std::move(file);
    return {};
}

Result<QByteArray> CopyRouter::copyIn()
{
    if (!m_source)
        TUSK_CHECK(openSource());
    QByteArray piece(CopyPieceSize, Qt::Uninitialized);
    const qint64 count = m_source->read(piece.data(), piece.size());
    if (count < 0)
        return fail(Error::Kind::File, tr("Cannot read the data to copy: %1.").arg(m_source->errorString()));
    piece.truncate(count);
    if (m_copied == 0 && piece.startsWith("\xef\xbb\xbf")) // The server would take a byte order mark for data.
        piece.remove(0, 3);
    m_handler.copied(m_copied += count, m_source->isSequential() ? 0 : m_source->size());
    return piece;
}

Status CopyRouter::copyOutBegins(const Backend::CopyResponse &response)
{
    if (m_targetPaths.isEmpty())
        return m_handler.copyOutBegins(response);
    m_target = std::make_unique<QSaveFile>(m_targetPaths.takeFirst());
    return m_target->open(QFile::WriteOnly) ? Status() : cannotWrite(*m_target);
}

Status CopyRouter::copyOut(std::string_view data)
{
    m_pending.append(data.data(), qsizetype(data.size()));
    return m_pending.size() < CopyPieceSize ? Status() : writePending();
}

Status CopyRouter::writePending()
{
    if (m_pending.isEmpty())
        return {};
    if (!m_target)
        TUSK_CHECK(m_handler.copyOut({m_pending.constData(), size_t(m_pending.size())}));
    else if (m_target->write(m_pending) < 0)
        return cannotWrite(*m_target);
    m_handler.copied(m_copied += m_pending.size(), 0);
    m_pending.resize(0);
    return {};
}

Status CopyRouter::complete(const QString &tag)
{
    TUSK_CHECK(writePending());
    if (m_target && !commitWhole(*m_target))
        return cannotWrite(*m_target);
    m_target.reset();
    m_source.reset();
    m_copied = 0;
    ++m_completed;
    return m_handler.complete(tag);
}

} // namespace Tusk
