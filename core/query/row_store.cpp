#include "core/query/row_store.h"

#include "core/text/units.h"
#include "platform/io.h"
#include "protocol/base/text.h"

#include <QDir>
#include <QStorageInfo>
#include <QtEndian>

namespace Tusk {
namespace {

// A value is its length as a qint32, or -1 for NULL, then its bytes. A long one has its offset, then its start.
constexpr size_t BlockSize = 64 << 10;
constexpr size_t PreviewSize = 1 << 10;

template <typename Integer>
void appendInteger(std::string &out, Integer value)
{
    out.append(reinterpret_cast<const char *>(&value), sizeof value);
}

template <typename Integer>
Integer takeInteger(const char *&at)
{
    return qFromUnaligned<Integer>(std::exchange(at, at + sizeof(Integer)));
}

} // namespace

Result<RowStore::Extent> RowStore::write(std::string_view bytes)
{
    constexpr qint64 SpareDisk = 256 << 20;
    const Extent extent{m_fileSize, qint64(bytes.size())};
    if (!m_file.isOpen() && !m_file.open())
        return fail(Error::Kind::File,
                    tr("Cannot keep the rows in %1: %2.").arg(QDir::tempPath(), m_file.errorString()));
    const bool isTimeToCheck = extent.offset >> 26 != (extent.offset + extent.size) >> 26;
    if ((isTimeToCheck && QStorageInfo(QDir::tempPath()).bytesAvailable() < SpareDisk + extent.size) ||
        !Platform::writeAt(m_file.handle(), extent.offset, bytes))
        return fail(
            Error::Kind::File,
            tr("%1 has no room for more than %2 of rows.").arg(QDir::tempPath(), formatBytes(double(extent.offset))),
            tr("Set TMPDIR to a larger disk, or use COPY … TO STDOUT to write straight to a file."));
    m_fileSize += extent.size;
    return extent;
}

Result<QByteArray> RowStore::read(Extent extent) const
{
    QByteArray bytes(extent.size, Qt::Uninitialized);
    if (!Platform::readAt(m_file.handle(), extent.offset, bytes))
        return fail(Error::Kind::File, tr("Cannot read the rows back from %1.").arg(QDir::tempPath()));
    return bytes;
}

Status RowStore::append(Values values)
{
    m_row.assign(1, 0); // So that a row with no columns has a size.
    for (const Backend::RawValue &value : values) {
        appendInteger<qint32>(m_row, value ? qint32(value->size()) : -1);
        if (value && value->size() > LongestInlineValue) {
            TUSK_TRY(extent, write(*value));
            appendInteger(m_row, extent.offset);
            m_row += value->substr(0, PreviewSize);
        } else if (value) {
            m_row += *value;
        }
    }
    if (m_tail.size() >= BlockSize) {
        TUSK_TRY(extent, write(m_tail));
        const std::lock_guard lock(m_mutex);
        m_blocks.push_back({std::exchange(m_tailFirstRow, m_rowCount), extent});
        m_tail.clear();
    }
    const std::lock_guard lock(m_mutex);
    m_tail += m_row;
    ++m_rowCount;
    return {};
}

qint64 RowStore::byteCount() const
{
    const std::lock_guard lock(m_mutex);
    return m_fileSize + std::ssize(m_tail);
}

RowReader::RowReader(RowStorePtr store)
    : m_store(std::move(store)), m_values(m_store->columns().size()), m_extents(m_values.size())
{}

const char *RowReader::decode(const char *at)
{
    ++at;
    for (size_t column = 0; column < m_values.size(); ++column) {
        const auto size = takeInteger<qint32>(at);
        m_extents[column].size = std::max(size, 0);
        if (isCut(column))
            m_extents[column].offset = takeInteger<qint64>(at);
        const std::string_view held(at, isCut(column) ? PreviewSize : m_extents[column].size);
        m_values[column] = size < 0 ? Backend::RawValue() : held;
        at += held.size();
    }
    return at;
}

Status RowReader::load(qint64 row)
{
    const auto isLoaded = [&] {
        return row >= m_loaded.firstRow && row < m_loaded.firstRow + std::ssize(m_loaded.rowStarts);
    };
    if (isLoaded())
        return {};
    std::swap(m_loaded, m_previous);
    if (isLoaded())
        return {};

    std::unique_lock lock(m_store->m_mutex);
    if (row >= m_store->m_tailFirstRow) {
        m_loaded = {m_store->m_tailFirstRow, toBytes(m_store->m_tail)};
        lock.unlock();
    } else {
        const RowStore::Block block =
            *std::prev(std::ranges::upper_bound(m_store->m_blocks, row, {}, &RowStore::Block::firstRow));
        lock.unlock();
        TUSK_TRY(bytes, m_store->read(block.extent));
        m_loaded = {block.firstRow, std::move(bytes)};
    }
    for (const char *at = m_loaded.bytes.cbegin(); at != m_loaded.bytes.cend(); at = decode(at))
        m_loaded.rowStarts.push_back(at);
    return {};
}

Result<RowStore::Values> RowReader::preview(qint64 row)
{
    TUSK_CHECK(load(row));
    decode(m_loaded.rowStarts[row - m_loaded.firstRow]);
    return m_values;
}

Result<RowStore::Values> RowReader::whole(qint64 row)
{
    TUSK_CHECK(preview(row));
    m_longValues.clear();
    for (size_t column = 0; column < m_values.size(); ++column) {
        if (isCut(column)) {
            TUSK_TRY(bytes, m_store->read(m_extents[column]));
            m_values[column] = viewOf(m_longValues.emplace_back(std::move(bytes)));
        }
    }
    return m_values;
}

Result<std::optional<QByteArray>> RowReader::value(qint64 row, int column)
{
    TUSK_TRY(values, preview(row));
    if (isCut(column))
        return m_store->read(m_extents[column]);
    return values[column] ? std::optional(toBytes(*values[column])) : std::nullopt;
}

} // namespace Tusk
