#pragma once

#include "protocol/replication/text_decoder.h"
#include "protocol/replication/text_scanner.h"

namespace Tusk {

class TestDecodingDecoder final : public TextDecoder
{
public:
    using TextDecoder::TextDecoder;

private:
    bool parse(const Record &record) override;
    void readChange(Lsn lsn);
    void readTruncate(Lsn lsn);
    void readTableName();
    void readCells(std::vector<NamedCell> &cells);
    std::string_view readType();
    Cell readValue(std::string_view type);
    void readMessage(Lsn lsn);
    void readEnd(EventKind kind, Lsn lsn);
    quint32 readXid();
    std::string_view readName();
    std::string_view readQuoted(char quote);
    std::string_view undoubled(std::string_view inside, char doubled);

    TextScanner m_in;
};

} // namespace Tusk
