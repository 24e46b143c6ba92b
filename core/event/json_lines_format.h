#pragma once

#include "core/event/event_format.h"

namespace Tusk {

class JsonLinesFormat final : public EventFormat
{
public:
    Status write(const Record &record, const Event &event, TextBuffer &out) override;

private:
    /// A relation's names, escaped once.
    struct Names
    {
        std::string table;                ///< `"schema":"public","table":"t"`
        std::vector<std::string> columns; ///< `"id":`
    };

    const Names &namesOf(const Relation &relation);
    void writeRow(const Event &event, TextBuffer &out);
    void writeRelation(const Relation &relation, TextBuffer &out);
    void writeTruncate(const Event &event, TextBuffer &out);
    void writeTime(std::string_view key, Timestamp time, TextBuffer &out);

    std::unordered_map<quint64, Names> m_names;
    Timestamp m_lastTime;
    TextBuffer m_lastTimeText;
};

} // namespace Tusk
