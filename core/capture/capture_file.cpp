#include "core/capture/capture_file.h"

#include "platform/io.h"
#include "protocol/base/text.h"
#include "protocol/wire/byte_reader.h"
#include "protocol/wire/byte_writer.h"

#include <QDir>
#include <QStandardPaths>
#include <QTemporaryFile>

namespace Tusk {
namespace {

constexpr std::string_view FileMagic = "\x89TUSK\r\n\x1a";
constexpr std::string_view ChunkMarker = "\xf7tck";
constexpr qint64 FileHeaderSize = 12;
constexpr qint64 ChecksummedFrom = 6;
constexpr qint64 ChunkHeaderSize = 15;
constexpr qint64 LargestHead = 64 << 20;

} // namespace

CaptureFile::CaptureFile(std::unique_ptr<QFile> file, QString path)
    : m_file(std::move(file)), m_path(std::move(path)), m_descriptor(m_file->handle())
{
    m_file->moveToThread(nullptr);
}

Result<std::unique_ptr<CaptureFile>> CaptureFile::create(const QString &path)
{
    std::unique_ptr<QFile> file;
    // Not the temporary folder, which is often held in memory.
    const QString cache = QStandardPaths::writableLocation(QStandardPaths::CacheLocation);
    bool isOpen = false;
    if (path.isEmpty()) {
        QDir().mkpath(cache);
        auto temporary = std::make_unique<QTemporaryFile>(cache + "/capture-XXXXXX");
        isOpen = temporary->open();
        file = std::move(temporary);
    } else {
        file = std::make_unique<QFile>(path);
        isOpen = file->open(QFile::ReadWrite | QFile::NewOnly, QFile::ReadOwner | QFile::WriteOwner);
    }
    if (!isOpen)
        return fail(Error::Kind::File,
                    tr("Cannot create a capture in %1: %2.").arg(path.isEmpty() ? cache : path, file->errorString()));

    std::unique_ptr<CaptureFile> capture(new CaptureFile(std::move(file), path));
    Platform::lockForWriting(capture->m_descriptor);
    if (!Platform::writeAt(capture->m_descriptor, 0, ByteWriter().bytes(FileMagic).int32(Version).body()) ||
        (!path.isEmpty() && !Platform::syncFolder(QFileInfo(path).path())))
        return fail(capture->writeError());
    capture->m_size = capture->m_position = FileHeaderSize;
    return capture;
}

Result<std::unique_ptr<CaptureFile>> CaptureFile::open(const QString &path, bool forWriting)
{
    auto file = std::make_unique<QFile>(path);
    if (!file->open(forWriting ? QFile::ReadWrite | QFile::ExistingOnly : QFile::ReadOnly))
        return fail(Error::Kind::File, tr("Cannot open %1: %2.").arg(path, file->errorString()));
    const QByteArray header = file->read(FileHeaderSize);
    ByteReader in(viewOf(header));
    if (in.take(FileMagic.size()) != FileMagic)
        return fail(Error::Kind::File, tr("%1 is not a Tuskscope capture.").arg(path));
    if (const quint32 version = in.uint32(); version > Version)
        return fail(Error::Kind::File,
                    tr("%1 has format version %2, and this Tuskscope reads up to %3.")
                        .arg(path, QString::number(version), QString::number(Version)),
                    tr("Open it with a newer Tuskscope."));
    if (forWriting && !Platform::lockForWriting(file->handle()))
        return fail(Error::Kind::File, tr("Another Tuskscope is writing to %1.").arg(path));
    return std::unique_ptr<CaptureFile>(new CaptureFile(std::move(file), path));
}

std::optional<CaptureFile::Chunk> CaptureFile::chunkAt(qint64 offset, qint64 fileSize, QByteArray &buffer) const
{
    constexpr qint64 UsualHeadSize = 128; // One read serves most chunks.
    if (!read({offset, std::min(ChunkHeaderSize + UsualHeadSize, fileSize - offset)}, buffer))
        return std::nullopt;
    ByteReader in(viewOf(buffer));
    const bool isMarked = in.take(ChunkMarker.size()) == ChunkMarker;
    const quint16 checksum = in.uint16();
    const char type = in.byte();
    const qint64 headEnd = ChunkHeaderSize + in.uint32();
    const Extent body{offset + headEnd, in.uint32()};
    if (!isMarked || headEnd > LargestHead || body.offset + body.size > fileSize ||
        (headEnd > buffer.size() && !read({offset, headEnd}, buffer)))
        return std::nullopt;
    const std::string_view bytes = viewOf(buffer).substr(0, headEnd);
    if (qChecksum(bytes.substr(ChecksummedFrom)) != checksum)
        return std::nullopt;
    return Chunk{type, bytes.substr(ChunkHeaderSize), body};
}

qint64 CaptureFile::nextMarker(qint64 from, qint64 fileSize) const
{
    constexpr qint64 Stride = 64 << 10;
    QByteArray buffer;
    for (; from < fileSize && read({from, std::min(Stride + qint64(ChunkMarker.size()), fileSize - from)}, buffer);
         from += Stride) {
        if (const qsizetype found = buffer.indexOf(ChunkMarker); found >= 0)
            return from + found;
    }
    return fileSize;
}

void CaptureFile::scan(const std::function<void(const Chunk &)> &visit)
{
    const qint64 fileSize = m_file->size();
    QByteArray buffer;
    m_size = std::max<qint64>(m_size, FileHeaderSize);
    for (qint64 offset = m_size; offset < fileSize;) {
        const std::optional<Chunk> chunk = chunkAt(offset, fileSize, buffer);
        if (!chunk) {
            offset = nextMarker(offset + 1, fileSize);
            continue;
        }
        if (offset > m_size)
            visit({.body = {m_size, offset - m_size}});
        visit(*chunk);
        m_size = offset = chunk->body.offset + chunk->body.size;
    }
    m_position = m_size;
    m_hasTornEnd = fileSize > m_size;
}

Result<CaptureFile::Extent> CaptureFile::append(ChunkType type, QByteArrayView head, QByteArrayView body)
{
    const QByteArray described = ByteWriter().byte(type).int32(head.size()).int32(body.size()).bytes(head).body();
    const QByteArray front = ByteWriter().bytes(ChunkMarker).int16(qChecksum(described)).bytes(described).body();
    const Extent extent{m_position + front.size(), body.size()};
    if (std::exchange(m_hasTornEnd, false))
        m_file->resize(m_size);
    if (!Platform::writeAt(m_descriptor, m_position, front) || !Platform::writeAt(m_descriptor, extent.offset, body)) {
        const Error error = writeError();
        m_file->resize(m_size);
        return fail(error);
    }
    m_position = extent.offset + extent.size;
    m_size = std::max<qint64>(m_size, m_position);
    return extent;
}

qint64 CaptureFile::chunkSize(QByteArrayView head, QByteArrayView body)
{
    return ChunkHeaderSize + head.size() + body.size();
}

void CaptureFile::cutAndContinueAt(qint64 offset)
{
    if (m_size > m_position)
        m_file->resize(m_size = m_position);
    m_position = offset;
}

void CaptureFile::unlock()
{
    Platform::unlockForWriting(m_descriptor);
}

bool CaptureFile::hasOtherWriter() const
{
    return Platform::isLockedForWriting(m_descriptor);
}

Status CaptureFile::read(Extent extent, QByteArray &into) const
{
    into.resize(extent.size);
    if (!Platform::readAt(m_descriptor, extent.offset, {into.data(), size_t(into.size())}))
        return fail(Error::Kind::File, tr("Cannot read the capture at byte %1.").arg(extent.offset));
    return {};
}

Status CaptureFile::sync()
{
    return Platform::syncFile(m_descriptor) ? Status() : fail(writeError());
}

Error CaptureFile::writeError() const
{
    const QString cause = qt_error_string(errno);
    return {.kind = Error::Kind::File,
            .message = tr("Cannot write %1: %2.").arg(m_path.isEmpty() ? tr("the capture") : m_path, cause)};
}

} // namespace Tusk
