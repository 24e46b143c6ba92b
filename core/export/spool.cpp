#include "core/export/spool.h"

#include "protocol/base/text.h"
#include "protocol/wire/byte_reader.h"

namespace Tusk {

Status Spool::append(quint32 tag, std::string_view text)
{
    constexpr size_t PieceSize = 4 << 20;
    const quint32 head[] = {qToBigEndian(tag), qToBigEndian(quint32(text.size()))};
    m_tail.append(reinterpret_cast<const char *>(head), sizeof head).append(text);
    if (m_tail.size() < PieceSize)
        return {};
    if (!m_file) {
        TUSK_TRY(file, CaptureFile::create({}));
        m_file = std::move(file);
    }
    TUSK_TRY(piece, m_file->append(CaptureFile::Block, {}, m_tail));
    m_pieces.push_back(piece);
    m_tail.clear();
    return {};
}

Status Spool::visit(bool backwards, const Visitor &visitor) const
{
    QByteArray stored;
    std::vector<std::pair<quint32, std::string_view>> entries;
    for (size_t step = 0; step <= m_pieces.size(); ++step) {
        const size_t piece = backwards ? m_pieces.size() - step : step;
        if (piece < m_pieces.size())
            TUSK_CHECK(m_file->read(m_pieces[piece], stored));
        entries.clear();
        for (ByteReader in(piece < m_pieces.size() ? viewOf(stored) : std::string_view(m_tail)); in.remaining() > 0;) {
            const quint32 tag = in.uint32();
            entries.emplace_back(tag, in.take(in.uint32()));
        }
        if (backwards)
            std::ranges::reverse(entries);
        for (const auto &[tag, text] : entries)
            TUSK_CHECK(visitor(tag, text));
    }
    return {};
}

} // namespace Tusk
