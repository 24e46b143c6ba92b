#pragma once

#include "protocol/base/text.h"
#include "protocol/replication/decoder.h"
#include "protocol/wire/byte_reader.h"

namespace Tusk {

/// Reads named fields, so that one parser serves both the stream and the pane that lists a message's fields.
class FieldReader : public ByteReader
{
public:
    FieldReader(std::string_view bytes, QList<MessageField> *trace) : ByteReader(bytes), m_trace(trace) {}

    template <typename Integer>
    Integer number(const char *name)
    {
        return traced(
            name, position(), [this] { return read<Integer>(); }, [](Integer value) { return QString::number(value); });
    }
    char letter(const char *name)
    {
        return traced(
            name, position(), [this] { return byte(); }, [](char value) { return QString(QChar::fromLatin1(value)); });
    }
    Lsn lsn(const char *name)
    {
        return traced(name, position(), [this] { return Lsn{uint64()}; }, std::mem_fn(&Lsn::toString));
    }
    Timestamp time(const char *name)
    {
        return traced(name, position(), [this] { return Timestamp{int64()}; }, std::mem_fn(&Timestamp::toString));
    }
    std::string_view cString(const char *name)
    {
        return traced(name, position(), [this] { return ByteReader::cString(); }, preview);
    }
    std::string_view bytes(const char *name, size_t count)
    {
        return traced(name, position(), [this, count] { return take(count); }, preview);
    }
    std::string_view rest(const char *name) { return bytes(name, remaining()); }

    /// Nests the fields that `readFields` reads under a heading.
    template <typename Read>
    void group(std::string_view name, Read readFields)
    {
        const qsizetype heading = m_trace ? openGroup(name) : 0;
        readFields();
        if (m_trace) [[unlikely]]
            closeGroup(heading);
    }

    /// Sets what the group last opened shows as its value.
    void describeGroup(std::string_view value)
    {
        if (m_trace) [[unlikely]]
            (*m_trace)[m_lastGroup].value = preview(value);
    }

private:
    template <typename Read, typename Describe>
    std::invoke_result_t<Read> traced(const char *name, size_t start, Read readValue, Describe describe)
    {
        const auto value = readValue();
        if (m_trace) [[unlikely]]
            note(name, describe(value), start);
        return value;
    }

    static QString preview(std::string_view text);
    void note(const char *name, const QString &value, size_t start);
    qsizetype openGroup(std::string_view name);
    void closeGroup(qsizetype heading);

    QList<MessageField> *m_trace;
    qsizetype m_lastGroup = 0;
    int m_depth = 0;
};

} // namespace Tusk
