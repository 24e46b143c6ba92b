#include "protocol/replication/field_reader.h"

namespace Tusk {

QString FieldReader::preview(std::string_view text)
{
    constexpr size_t Longest = 500;
    return text.size() > Longest ? toQString(text.substr(0, Longest)) + u'…' : toQString(text);
}

void FieldReader::note(const char *name, const QString &value, size_t start)
{
    m_trace->append({tr(name), value, qsizetype(start), qsizetype(position() - start), m_depth});
}

qsizetype FieldReader::openGroup(std::string_view name)
{
    m_trace->append({.name = toQString(name), .offset = qsizetype(position()), .depth = m_depth++});
    return m_lastGroup = m_trace->size() - 1;
}

void FieldReader::closeGroup(qsizetype heading)
{
    MessageField &field = (*m_trace)[heading];
    field.size = qsizetype(position()) - field.offset;
    --m_depth;
}

} // namespace Tusk
