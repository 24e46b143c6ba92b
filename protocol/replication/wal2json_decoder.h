#pragma once

#include "protocol/replication/text_decoder.h"
#include "protocol/replication/text_scanner.h"

namespace Tusk {

/// Decodes wal2json, formats 1 and 2. It reads the text itself because the plugin's output is not always JSON: it
/// writes quoted type names unescaped, a stray comma before a message outside a transaction, and pieces on request.
class Wal2JsonDecoder final : public TextDecoder
{
public:
    using TextDecoder::TextDecoder;

private:
    /// The members of an object, apart from those that go in m_row.
    struct Members
    {
        std::string_view action;
        quint32 xid = 0;
        Timestamp time;
        Lsn lsn;
        Lsn nextLsn;
        std::string_view origin;
        bool transactional = false;
        std::string_view prefix;
        std::string_view content;
    };

    bool parse(const Record &record) override;
    void readObject(Lsn lsn, bool isNested);
    void readMember(std::string_view key, Members &members);
    void readChanges(const Members &members, Lsn lsn);
    void addAction(const Members &members, Lsn lsn, std::string_view source);
    Event &begin(const Members &members, Lsn lsn);
    void readColumnObjects(std::vector<NamedCell> &cells);
    void readColumnArray(std::string_view key, std::vector<NamedCell> &cells);
    void readKey();
    void readCell(NamedCell &named);

    template <typename Read>
    void forEachMember(Read read);
    template <typename Read>
    void forEachElement(Read read);
    bool acceptToken(std::string_view token);
    std::string_view readString();
    std::string_view readTypeName();
    /// A string's text, or a number or word as written. An array or object is skipped.
    std::string_view readScalar();

    TextScanner m_in;
};

} // namespace Tusk
