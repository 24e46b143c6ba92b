#pragma once

#include "protocol/base/result.h"

#include <QFile>

#include <functional>
#include <memory>

namespace Tusk {

/// The container of a .tusk file: a version, then checksummed chunks, each a small head and a body.
/// One thread may append while others read. docs/capture-format.md has the layout.
class CaptureFile
{
public:
    static constexpr quint32 Version = 1;

    /// Stored: never renumber. A reader skips the types that it does not know.
    enum ChunkType : char { Source = 'I', Block = 'B', Samples = 'S', Bookmarks = 'M', End = 'E', Damaged = '?' };

    struct Extent
    {
        qint64 offset = 0;
        qint64 size = 0;
    };

    struct Chunk
    {
        char type = Damaged;
        std::string_view head;
        Extent body;
    };

    /// Refuses a path that exists. With no path the file is private, and vanishes with the process.
    static Result<std::unique_ptr<CaptureFile>> create(const QString &path);
    static Result<std::unique_ptr<CaptureFile>> open(const QString &path, bool forWriting);

    /// Visits each whole chunk, and each unreadable stretch between two as a Damaged one. Afterwards size() is the end
    /// of the last whole chunk.
    void scan(const std::function<void(const Chunk &)> &visit);
    /// Writes at position(). After a failure the file has no more than it had before.
    Result<Extent> append(ChunkType type, QByteArrayView head, QByteArrayView body);
    Status read(Extent extent, QByteArray &into) const;
    Status sync();
    /// Discards all that lies beyond position(), and then moves that to `offset`.
    void cutAndContinueAt(qint64 offset);
    void unlock();
    bool hasOtherWriter() const;

    static qint64 chunkSize(QByteArrayView head, QByteArrayView body);

    /// Empty for a private file.
    const QString &path() const { return m_path; }
    qint64 size() const { return m_size; }
    /// It is size(), except in a file that has wrapped around.
    qint64 position() const { return m_position; }

private:
    CaptureFile(std::unique_ptr<QFile> file, QString path);
    std::optional<Chunk> chunkAt(qint64 offset, qint64 fileSize, QByteArray &buffer) const;
    qint64 nextMarker(qint64 from, qint64 fileSize) const;
    Error writeError() const;

    std::unique_ptr<QFile> m_file;
    QString m_path;
    int m_descriptor;
    std::atomic<qint64> m_size = 0;
    qint64 m_position = 0;
    bool m_hasTornEnd = false;
};

} // namespace Tusk
