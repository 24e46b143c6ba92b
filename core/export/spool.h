#pragma once

#include "core/capture/capture_file.h"

namespace Tusk {

/// A list of texts that moves to a private file as it grows, and is read back in either direction.
class Spool
{
public:
    using Visitor = std::function<Status(quint32 tag, std::string_view text)>;

    Status append(quint32 tag, std::string_view text);
    Status visit(bool backwards, const Visitor &visitor) const;
    bool isEmpty() const { return m_tail.empty() && m_pieces.empty(); }

private:
    std::unique_ptr<CaptureFile> m_file;
    std::vector<CaptureFile::Extent> m_pieces;
    std::string m_tail;
};

} // namespace Tusk
