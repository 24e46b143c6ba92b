#pragma once

#include "protocol/wire/backend.h"

#include <QTemporaryFile>

#include <atomic>
#include <mutex>
#include <span>

namespace Tusk {

/// The rows of one result, however many, in a private temporary file. One thread appends while others read.
class RowStore
{
public:
    using Values = std::span<const Backend::RawValue>;

    /// Of a longer value the row holds only the start, so that showing a row never costs much.
    static constexpr size_t LongestInlineValue = 8 << 10;

    explicit RowStore(QList<Backend::ColumnDescription> columns) : m_columns(std::move(columns)) {}

    Status append(Values values);

    const QList<Backend::ColumnDescription> &columns() const { return m_columns; }
    qint64 rowCount() const { return m_rowCount; }
    qint64 byteCount() const;

private:
    friend class RowReader;

    struct Extent
    {
        qint64 offset = 0;
        qint64 size = 0;
    };
    struct Block
    {
        qint64 firstRow = 0;
        Extent extent;
    };

    Result<Extent> write(std::string_view bytes);
    Result<QByteArray> read(Extent extent) const;

    QList<Backend::ColumnDescription> m_columns;
    QTemporaryFile m_file;
    std::atomic<qint64> m_fileSize = 0;
    std::atomic<qint64> m_rowCount = 0;
    std::string m_row;

    mutable std::mutex m_mutex;
    std::vector<Block> m_blocks;
    std::string m_tail; ///< The rows after the last block.
    qint64 m_tailFirstRow = 0;
};

using RowStorePtr = std::shared_ptr<const RowStore>;

/// One thread's way into a RowStore. The values that it returns live until its next call.
class RowReader
{
public:
    explicit RowReader(RowStorePtr store);

    /// With long values cut to their first kilobyte.
    Result<RowStore::Values> preview(qint64 row);
    Result<RowStore::Values> whole(qint64 row);
    /// One value, whole; empty for NULL.
    Result<std::optional<QByteArray>> value(qint64 row, int column);
    /// The full size of a value in the row last read.
    qint64 sizeOf(int column) const { return m_extents[column].size; }

private:
    struct Loaded
    {
        qint64 firstRow = 0;
        QByteArray bytes;
        std::vector<const char *> rowStarts;
    };

    Status load(qint64 row);
    const char *decode(const char *at);
    bool isCut(size_t column) const { return m_extents[column].size > qint64(RowStore::LongestInlineValue); }

    RowStorePtr m_store;
    Loaded m_loaded;
    Loaded m_previous; ///< A screen of rows often spans two blocks.
    std::vector<Backend::RawValue> m_values;
    std::vector<RowStore::Extent> m_extents;
    QByteArrayList m_longValues;
};

} // namespace Tusk
